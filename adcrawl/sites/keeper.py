"""The keeping side of a site's crawl: its store, and the machine that learns from what is in it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import datetime

from filelock import FileLock, Timeout

from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.machine import Machine
from adcrawl.extract import schema_of
from adcrawl.frontier.aliases import Aliases
from adcrawl.frontier.scope import Scope
from adcrawl.sites.plan import Job
from adcrawl.sites.reading import read
from adcrawl.sites.records import make_records
from adcrawl.sites.report import Report
from adcrawl.sites.summary import Summary
from adcrawl.store import Fetched, SiteStore
from adcrawl.store.lines import Line, feed_lines, stamp

COLLAPSE = 0.3
"""An item whose page has become this much less like one has been replaced."""


class Keeper:
    """Any method may raise one of STORE_ERRORS."""

    def __init__(
        self,
        job: Job,
        scope: Scope,
        machine: Machine,
        report: Report,
        clock: Callable[[], datetime],
    ) -> None:
        self._job, self._machine, self._report, self._clock = job, machine, report, clock
        self._store = SiteStore(job.path, lambda url: not scope.excludes(url))
        self._resources = ExitStack()
        self._resources.callback(self._store.close)
        self._names: set[tuple[str, str]] = set()
        self._fetched: set[str] = set()
        self._lost: dict[str, str | None] = {}
        self._is_recalled = self._shows_items = False

    def lock(self) -> bool:
        """One lock covers all of a site's files; the jobs of one run share it."""
        lock = FileLock(self._job.path.with_name("lock"), timeout=0, is_singleton=True)
        try:
            self._resources.enter_context(lock)
        except Timeout:
            return False
        return True

    def close(self) -> None:
        self._resources.close()

    def recall(self) -> Iterator[tuple[str, int]]:
        """Tell the machine what earlier runs saw, once. Gives those pages' addresses and depths."""
        if self._is_recalled:
            return
        self._is_recalled, judge = True, self._job.judge
        self._store.reread(judge.edition, lambda url, html: read(url, html, judge).seen)
        for url, depth, key, referral in self._store.live():
            self._machine.refer(referral, [key])
            yield url, depth
        self._machine.replay(self._store.observations())

    def is_stand_in(self, page: Summary) -> bool:
        """A notice, of maintenance or of a sale, in place of a stored page: it has a new name,
        and either shares that with another page or shows no item where there was one."""
        name = page.content.name
        is_repeat = name in self._names
        self._names.add(name)
        before = self._store.past(page.seen.key)
        if before is None:
            return False
        has_collapsed = before.is_item and page.seen.opinion.detail < before.detail * COLLAPSE
        if before.name == name:
            self._shows_items |= before.is_item and not has_collapsed
            return False
        return is_repeat or has_collapsed

    def keep(self, seen: Observation, page: Fetched) -> None:
        """Store a page, held or labelled, and learn from it."""
        machine, report = self._machine, self._report
        was_held = machine.model is None
        machine.observe(seen)
        verdict = machine.label(seen)
        self._store.put(page, seen, self._job.judge.edition, verdict)
        self._fetched.add(seen.key)
        report.fetched = len(self._fetched)
        report.pages = max(report.pages, report.fetched)
        report.details += bool(verdict and verdict.label == "detail")
        if machine.learn() and was_held:
            self._label()
        report.state = machine.state

    def lose(self, key: str, moved_to: str | None) -> None:
        """An address no longer gives its page. What that means is decided when the site ends."""
        if (before := self._store.past(key)) and not before.is_gone:
            self._lost[key] = moved_to

    def conclude(self, aliases: Aliases) -> Iterator[None]:
        """Label every page with the last model, and make the records. It pauses as it goes."""
        machine, store = self._machine, self._store
        if self._report.fetched or store.needs_labels(self._job.judge.edition):
            list(self.recall())
            self._lose_aliases(aliases)
            self._settle_losses()
            machine.finish()
            self._label()
            store.join_translations()
            yield from make_records(store.records, self._job.judge, machine.vertical)
            store.records.drop_repeats()
            self._report.state = machine.state
            store.note(site=self._job.site, state=machine.state, clusters=machine.clusters)

    def count(self) -> None:
        tally, report = self._store.tally(), self._report
        report.pages = tally.total()
        report.details, report.srps = tally["detail", False], tally["srp", False]
        report.noindex = sum(count for (_, noindex), count in tally.items() if noindex)
        report.hidden_details = tally["detail", True]

    def count_fields(self) -> None:
        schema = schema_of(self._job.judge.catalogue, self._machine.vertical)
        filled = self._store.records.filled()
        self._report.filled = {name: filled[name] for name in schema.fields}

    def keep_report(self) -> None:
        job, report = self._job, self._report
        self._store.note(
            report={
                "site": job.site,
                "name": job.name,
                "vertical": self._machine.vertical or job.judge.vertical,
                "verdict": report.verdict,
                "cause": report.cause or None,
                "stated": report.stated,
                "found": report.details + report.hidden_details,
                "pages": report.pages,
                "requests": report.requests,
                "moved_to": report.moved_to or None,
                "filled": report.filled,
                "note": report.note,
                "ended_at": stamp(self._clock()),
            }
        )

    def lines(self) -> Iterator[Line]:
        job = self._job
        bias = job.judge.brief.form_bias
        return feed_lines(self._store, job.site, job.seed.ref, self._clock(), bias)

    def _lose_aliases(self, aliases: Aliases) -> None:
        """Pages that differ only by a session's token, from this run or an earlier one."""
        if not aliases.idle:
            return
        stored = [(key, aliases.key(url)) for url, _, key, _ in self._store.live()]
        kept: dict[str, str] = {}
        for key, page in stored:
            if key in self._fetched:
                kept.setdefault(page, key)
        self._lost |= {key: kept[page] for key, page in stored if kept.get(page, key) != key}

    def _settle_losses(self) -> None:
        """An outage can look like removal, so a loss of most pages takes a second run to confirm,
        and none counts while the site shows no more than one page."""
        store, report = self._store, self._report
        moved = {key for key, target in self._lost.items() if target and store.merge(key, target)}
        lost = self._lost.keys() - moved
        is_sudden = len(lost) > max(store.tally().total() / 2, 2)
        if len(self._names) < 2 and not self._shows_items:
            report.is_one_notice = bool(lost)
            removed = set()
        else:
            removed = store.missed_before(lost) if is_sudden else lost
            store.mark_missed(lost)
        report.unconfirmed = len(lost - removed)
        store.remove(removed, stamp(self._clock()))
        for key in removed | moved:
            self._machine.forget(key)

    def _label(self) -> None:
        machine = self._machine
        labels = (
            (seen.key, verdict, machine.referral(seen.key))
            for seen in self._store.observations()
            if (verdict := machine.label(seen))
        )
        self._store.label(labels, machine.model)
        self.count()


def mark_reported(job: Job) -> None:
    """The site's lines are safely in the feeds, so the next run's `change` is against them."""
    with closing(SiteStore(job.path)) as store:
        store.mark_reported()
