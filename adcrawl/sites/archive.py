"""The sites in a store, for the commands that need no network."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from adcrawl.classify.judge import Brief, Judge, judge_of
from adcrawl.errors import InputError
from adcrawl.frontier.identity import site_of
from adcrawl.frontier.scope import Exclusions
from adcrawl.seeds.addresses import to_url
from adcrawl.sites import corrections
from adcrawl.sites.health import FAILED
from adcrawl.sites.labeller import Labeller
from adcrawl.sites.ownership import TAKEN, is_delivered, take_lock
from adcrawl.sites.passes import Pass
from adcrawl.sites.plan import folder_name
from adcrawl.sites.reading import machine_for
from adcrawl.sites.report import Outcome
from adcrawl.store import STORE_ERRORS, SiteStore
from adcrawl.store.file import StoreError, copy_file, read_facts
from adcrawl.store.lines import GONE_FOR, Line, Origin, feed_lines, stamp


class Busy(StoreError):
    """A crawl owns the site."""


class StoredSite:
    """Any method but `origin`, `report` and `progress` may raise one of STORE_ERRORS."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def _facts(self) -> tuple[Any, Any, str]:
        try:
            origin, report = read_facts(self.path, "origin", "report")
        except STORE_ERRORS as error:
            return None, None, f"cannot use {self.path}: {error}"
        return origin, report, ""

    @cached_property
    def origin(self) -> Origin:
        origin, report, _ = self._facts
        if origin:
            return Origin(**origin)
        site = report["site"] if report else re.sub(r"_(\d+)$", r":\1", self.path.parent.name)
        return Origin(site, report["name"] if report else site, self.path.name.rsplit(".", 2)[0])

    @property
    def report(self) -> dict[str, Any]:
        _, report, trouble = self._facts
        why = trouble or "no crawl of it has ended with a verdict yet"
        bare = {
            "site": self.origin.site,
            "vertical": self.origin.vertical,
            "verdict": Outcome.PARTIAL,
        }
        entry: dict[str, Any] = report or bare | {"cause": why, "note": why}
        return entry | {
            "flags": entry.get("flags", ["failed"] * bool(trouble or entry["verdict"] in FAILED))
        }

    @property
    def progress(self) -> Any:
        with suppress(*STORE_ERRORS):
            return read_facts(self.path, "progress")[0]
        return None

    def judge(self, brief: Brief) -> Judge:
        origin = self.origin
        return judge_of(brief._replace(vertical=origin.vertical, form_bias=origin.form_bias))

    def open(self, path: Path | None = None) -> closing[SiteStore]:
        excludes = Exclusions(self.origin.exclude)
        return closing(SiteStore(path or self.path, lambda url: not excludes(url)))

    @contextmanager
    def owned(self) -> Iterator[SiteStore]:
        with ExitStack() as resources:
            if not take_lock(self.path, resources):
                raise Busy(TAKEN)
            yield resources.enter_context(self.open())

    def lines(self, brief: Brief, now: datetime, since: str = "") -> Iterator[Line]:
        """Pages that a crawl has yet to label are labelled in a copy, which disturbs no crawl."""
        with ExitStack() as resources:
            store = resources.enter_context(self.open())
            if store.is_unfinished():
                copy = Path(resources.enter_context(tempfile.TemporaryDirectory()), self.path.name)
                copy_file(self.path, copy)
                store = resources.enter_context(self.open(copy))
                conclude(store, self.judge(brief), now)
            yield from feed_lines(store, self.origin, now, since)

    def links(self) -> dict[str, bytes]:
        with self.open() as store:
            return store.review.links()

    def relabel(
        self, brief: Brief, now: datetime, *, read_again: bool = False, workers: int = 0
    ) -> None:
        """With the corrections that wait."""
        judge = self.judge(brief)
        with self.owned() as store:
            corrections.take_in(self.path, store)
            if is_delivered(store, self.path):
                store.mark_delivered_labels()
            conclude(store, judge, now, every_page=read_again, workers=workers)
            if (report := store.fact("report")) and "filled" in report:
                filled = store.records.filled()
                report["found"] = len(store.records.items())
                report["filled"] = {name: filled[name] for name in report["filled"]}
                store.note(report=report)
                store.commit()

    def prune(self, now: datetime) -> None:
        with self.owned() as store:
            store.prune(stamp(now - GONE_FOR))

    def delete_if_unused(self, since: datetime) -> bool:
        with self.owned() as store:
            report = store.fact("report") or {}
            last = Pass.of(store.fact("last_pass"))
            used_at = max(last.began_at, last.touched_at, report.get("ended_at", ""))
            if is_unused := "" < used_at < stamp(since):
                store.close()
                self.path.unlink()
        return is_unused


def conclude(
    store: SiteStore, judge: Judge, now: datetime, *, every_page: bool = False, workers: int = 0
) -> None:
    """Learn the site from its stored pages, label them, and make their records."""
    labeller = Labeller(store, judge, machine_for(judge))
    last = Pass.of(store.fact("last_pass"))
    list(labeller.reread(every_page=every_page, workers=workers))
    list(labeller.conclude(last.number, stamp(now), is_settled=not last.is_cut))
    store.commit()


def site_files(store: Path) -> list[Path]:
    return sorted(store.glob("adc/*/*.sqlite"))


def stored_sites(store: Path, names: Sequence[str] = ()) -> list[StoredSite]:
    """All, or those named: by site, by an address on it, or by the name of a section."""
    sites = [StoredSite(path) for path in site_files(store)]
    if not sites:
        raise InputError(f"no site has been crawled into {store}")
    named = {name: list(_named(sites, name)) for name in names}
    for name in (name for name, found in named.items() if not found):
        raise InputError(f"no site {name} in {store}")
    return list(dict.fromkeys(site for its in named.values() for site in its)) or sites


def _named(sites: list[StoredSite], name: str) -> Iterable[StoredSite]:
    try:
        url = to_url(name)
    except ValueError:
        return ()
    its = [it for it in sites if it.path.parent.name == folder_name(site_of(url))]
    section = url.partition("://")[2].removeprefix("www.").rstrip("/")
    return [it for it in its if it.origin.name == section != it.origin.site] or its
