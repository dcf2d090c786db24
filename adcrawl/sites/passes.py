"""Runs and passes. A pass is one crawl of a site; a run makes one of each, or resumes them."""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from adcrawl.sites.plan import Job, Plan
from adcrawl.store import STORE_ERRORS
from adcrawl.store.file import read_facts
from adcrawl.store.lines import stamp


class Pass(NamedTuple):
    number: int = 0
    run: str = ""
    began_at: str = ""
    touched_at: str = ""
    """When the site last answered, or failed to."""
    is_ended: bool = True
    is_cut: bool = False
    """It has left links that are worth fetching."""
    round: int = 1
    """The first of the passes that together are to cover the site once."""
    design: int = 1
    """Pages from earlier passes than this are out of date."""
    not_before: str = ""
    """The site has asked to be left alone until then."""

    @classmethod
    def of(cls, fact: dict[str, Any] | None) -> "Pass":
        return cls(**fact or {})

    def next(self, run: str, now: str) -> "Pass":
        number = self.number + 1
        first = self.round if self.is_cut else number
        return Pass(number, run, now, self.touched_at, False, True, first, self.design)


class Run:
    """While it is unfinished, a file holds its name, so that the same command can take it up."""

    def __init__(self, plan: Plan, now: datetime, window: timedelta, name: str = "") -> None:
        """With a `name`, it is a part of a fleet's run, which keeps that file itself."""
        self._since = stamp(now - window) if window else "never"
        self.jobs, touched_at = stalest_first(plan.jobs)
        self.name, self.is_resumed = name or secrets.token_hex(8), False
        self._resources = ExitStack()
        self._file: Path | None = None
        if not name:
            self._take_up(plan.store / "runs" / plan.command, touched_at)

    def _take_up(self, path: Path, touched_at: str) -> None:
        with suppress(
            Timeout, OSError
        ):  # it is running, or the disk is full, as each site will say
            self._resources.enter_context(FileLock(path.with_suffix(".lock"), timeout=0))
            earlier = path.read_text() if path.exists() else ""
            self.is_resumed = bool(earlier) and touched_at >= self._since
            if self.is_resumed:
                self.name = earlier
            else:
                path.write_text(self.name)
            self._file = path

    def resumes(self, last: Pass) -> bool:
        return last.run == self.name or (not last.is_ended and last.touched_at >= self._since)

    def finish(self) -> None:
        if self._file:
            self._file.unlink(missing_ok=True)
        self._resources.close()


def stalest_first(jobs: Sequence[Job]) -> tuple[list[Job], str]:
    """And when the last of them was touched."""
    touched = {job.path: last_pass(job.path).touched_at for job in jobs}
    return sorted(jobs, key=lambda job: touched[job.path]), max(touched.values(), default="")


def last_pass(path: Path) -> Pass:
    with suppress(*STORE_ERRORS):
        return Pass.of(read_facts(path, "last_pass")[0])
    return Pass()
