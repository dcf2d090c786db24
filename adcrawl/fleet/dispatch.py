"""Hand a run's sites out in batches, and bring their files home."""

import json
import secrets
import tempfile
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from math import ceil
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, as_completed

from adcrawl.errors import InputError
from adcrawl.fleet.batch import Batch, crawl_batch
from adcrawl.fleet.checkpoints import Checkpoints, Superseded
from adcrawl.fleet.shelf import Shelf
from adcrawl.sites.archive import StoredSite
from adcrawl.sites.corrections import inbox
from adcrawl.sites.ownership import TAKEN, delivery_note, take_lock
from adcrawl.sites.passes import last_pass, stalest_first
from adcrawl.sites.plan import Job, Plan
from adcrawl.sites.report import STOPPED, Outcome
from adcrawl.store import STORE_ERRORS
from adcrawl.store.file import File
from adcrawl.store.lines import Line, stamp

BATCHES_A_SLOT, SPLIT, LIVES = 2, 4, 2
"""A batch that fails is split in so many, and a site is given up when it has failed so often
alone."""
Site = list[Job]
"""Its jobs stay together, so that it has one owner."""


class Fleet:
    def __init__(
        self,
        client: Client,
        shelf: Shelf,
        plan: Plan,
        model: Batch,
        size: int,
        tell: Callable[[int], None],
    ) -> None:
        """Batches are like `model`, with at most `size` sites. It will `tell` how many have
        ended."""
        self._client, self._shelf, self._plan, self._model = client, shelf, plan, model
        self._size, self._tell = size, tell
        self.reports: list[dict[str, Any]] = []
        self._note = f"runs/{plan.command}.fleet"
        self._failures: Counter[str] = Counter()

    def begin(self, resume_hours: float) -> bool:
        """Returns whether it resumes an earlier run."""
        run, touched = json.loads(self._shelf.read(self._note) or '["", 0]')
        is_resumed = time.time() - touched < resume_hours * 3600
        self._model = self._model._replace(run=run if is_resumed else secrets.token_hex(8))
        return bool(is_resumed)

    def finish(self) -> None:
        """The feed has been written."""
        if not any(it["cause"] == STOPPED for it in self.reports):
            self._shelf.write(delivery_note(self._model.run), "")
            self._shelf.remove(self._note)

    def crawl(self) -> Iterator[tuple[Job, Line]]:
        try:
            yield from self._crawl()
        except OSError as error:
            raise InputError(
                f"lost the store or the cluster: {error}; the same command carries on"
            ) from None

    def _crawl(self) -> Iterator[tuple[Job, Line]]:
        _allow_many_files()
        queue, running = deque(self._batches()), as_completed()
        sent: dict[Any, tuple[list[Site], Batch, ExitStack]] = {}
        while queue or sent:
            # Only batches under way hold their sites' locks.
            while queue and len(sent) <= self._slots and not self._is_late:
                locks, sites = ExitStack(), []
                for site in queue.popleft():
                    if self._lock(site, locks):
                        sites.append(site)
                    else:
                        yield from self._refused(site)
                batch = self._batch(sites)
                future = self._client.submit(crawl_batch, batch, pure=False)
                sent[future] = sites, batch, locks
                running.add(future)
            self._shelf.write(self._note, json.dumps([self._model.run, time.time()]))
            if not sent:
                break
            sites, batch, locks = sent.pop(future := next(running))
            with locks:
                try:
                    failure = future.result()
                except KilledWorker:
                    failure = "the worker died"
                if failure and (parts := self._to_try_again(sites)):
                    queue.extendleft(parts)
                    continue
                for job in (job for site in sites for job in site):
                    yield from self._bring_home(job, batch, failure)
            self._tell(len(self.reports))
        for job in (job for sites in queue for site in sites for job in site):
            yield from self._lines(job, job.path, "")

    @property
    def _slots(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def _batches(self) -> list[list[Site]]:
        by_site: defaultdict[str, Site] = defaultdict(list)
        if not self._shelf.folder and self._model.deadline:  # only then does the order matter
            self._shelf.update_mirror()
        for job in stalest_first(self._plan.jobs)[0]:
            by_site[job.site].append(job)
        sites = list(by_site.values())
        size = max(min(self._size, ceil(len(sites) / self._slots / BATCHES_A_SLOT)), 1)
        return [sites[start : start + size] for start in range(0, len(sites), size)]

    def _lock(self, site: Site, locks: ExitStack) -> bool:
        if not self._shelf.folder:
            return True
        if not take_lock(site[0].path, locks):
            return False
        for job in (job for job in site if Path(f"{job.path}-wal").exists()):
            with suppress(*STORE_ERRORS):  # a killed crawl has left a part of it there
                File(job.path).fold()
        return True

    def _name(self, job: Job) -> str:
        return job.path.relative_to(self._plan.store).as_posix()

    def _batch(self, sites: list[Site]) -> Batch:
        jobs = [job for site in sites for job in site]
        names = list(map(self._name, jobs))
        inboxes = (self._shelf.names(inbox(Path(name)).as_posix()) for name in names)
        return self._model._replace(
            seeds=[seed for job in jobs for seed in job.seeds],
            editions={name: self._shelf.edition(name) for name in names},
            corrections=[name for its in inboxes for name in its if name.endswith(".json")],
        )

    def _to_try_again(self, sites: list[Site]) -> list[list[Site]]:
        if len(sites) > 1:
            return [sites[n::SPLIT] for n in range(min(SPLIT, len(sites)))]
        self._failures.update(site[0].site for site in sites)
        return [[site] for site in sites if self._failures[site[0].site] < LIVES]

    def _refused(self, site: Site) -> Iterator[tuple[Job, Line]]:
        for job in site:
            yield from self._lines(job, job.path, TAKEN)

    def _bring_home(self, job: Job, batch: Batch, failure: str) -> Iterator[tuple[Job, Line]]:
        name = self._name(job)
        checkpoints = Checkpoints(self._shelf, name, batch.editions[name])
        with tempfile.TemporaryDirectory() as folder:
            path, trouble = Path(folder, name), ""
            try:
                checkpoints.fetch(path)
                with closing(File(path)) as file:  # one that cannot be opened is not published
                    if failure:
                        report = _failed(job, f"it keeps killing workers: {failure}")
                        file.note(
                            report=(file.fact("report") or {}) | report, origin=job.origin._asdict()
                        )
                        file.commit()
                checkpoints.publish(path)
                for correction in () if failure else batch.corrections:
                    if Path(correction).parent == inbox(Path(name)):
                        self._shelf.remove(correction)
            except Superseded:
                trouble = TAKEN
            except STORE_ERRORS as error:
                trouble = f"cannot use {name}: {error}"
            yield from self._lines(job, path, trouble)

    def _lines(self, job: Job, path: Path, trouble: str) -> Iterator[tuple[Job, Line]]:
        site = StoredSite(path)
        try:
            if path.exists():
                yield from ((job, it) for it in site.lines(job.judge.brief, datetime.now(UTC)))
        except STORE_ERRORS as error:
            trouble = trouble or f"cannot use {self._name(job)}: {error}"
        if not trouble and last_pass(path).run != self._model.run and self._is_late:
            self.reports.append(_failed(job, STOPPED) | {"flags": []})
        else:
            self.reports.append(_failed(job, trouble) if trouble else site.report)

    @property
    def _is_late(self) -> bool:
        return self._model.deadline is not None and time.time() > self._model.deadline


def _allow_many_files() -> None:
    """There is a lock for each site under way."""
    with suppress(ImportError, ValueError):
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _failed(job: Job, why: str) -> dict[str, Any]:
    return {
        "site": job.site,
        "name": job.name,
        "vertical": job.judge.vertical,
        "verdict": Outcome.PARTIAL,
        "cause": why,
        "note": why,
        "state": "failed",
        "flags": ["failed"],
        "ended_at": stamp(datetime.now(UTC)),
    }
