"""One site's crawl. The spider tells it what came back; the pipeline has it keep and label that."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime
from typing import NamedTuple

from filelock import FileLock, Timeout

from adcrawl.discovery.evidence import OFF_TOPIC, Observation, Referral
from adcrawl.discovery.machine import Machine
from adcrawl.frontier.identity import site_of
from adcrawl.frontier.queue import Link, Rank
from adcrawl.page.markup import robots_directives
from adcrawl.sites.explorer import Explorer
from adcrawl.sites.plan import Job
from adcrawl.sites.reading import read
from adcrawl.sites.report import Miss, Report
from adcrawl.sites.summary import Summary
from adcrawl.store import Fetched, SiteStore, StoreError
from adcrawl.store.lines import Line, feed_lines, stamp

STORE_ERRORS = (StoreError, sqlite3.Error, OSError)


class Visit(NamedTuple):
    """What one request came to: a page, or the reason for none."""

    link: Link
    miss: Miss | None = None
    seen: Observation | None = None
    fetched: Fetched | None = None
    moved: bool = False
    """The address that was asked for redirects to another page."""


class Site:
    def __init__(
        self, job: Job, *, budget: int, window: int, clock: Callable[[], datetime]
    ) -> None:
        self.job, self._clock = job, clock
        self.machine = Machine(job.judge.vertical)
        self.explorer = Explorer(job, self.machine, budget, window)
        self.report = Report(job.name, self.machine.state)
        self._resources = ExitStack()
        self._store: SiteStore | None = None
        self._unsettled = 0
        self._recalled = self._stopped = False
        self._seed_failure = self._other_vertical = ""
        try:
            self._open()
        except STORE_ERRORS as error:
            self._break(error)

    def _open(self) -> None:
        self._store = SiteStore(self.job.path)
        self._resources.callback(self._store.close)
        # One lock for all of a site's files, which the jobs of one run share.
        lock = FileLock(self.job.path.with_name("lock"), timeout=0, is_singleton=True)
        try:
            self._resources.enter_context(lock)
        except Timeout:
            self.report.failure, self._stopped = "another run is crawling it", True

    def _break(self, error: Exception) -> None:
        self.report.failure, self._stopped = f"cannot use {self.job.path}: {error}", True

    @property
    def is_done(self) -> bool:
        is_idle = not self._unsettled and not self.explorer.in_flight
        return is_idle and (self._stopped or self.explorer.is_done)

    def take(self) -> Iterator[Link]:
        return iter(()) if self._stopped else self.explorer.take()

    def arrived(self, link: Link, page: Summary, robots_headers: list[str]) -> Visit:
        """Queue a page's links."""
        key = page.seen.key
        if page.refresh:
            self.explorer.refresh(link, page.refresh)
            return self.missed(
                link, Miss.DUPLICATE, f"it redirects to {site_of(page.refresh)}", moved=True
            )
        try:
            if self._stopped or (
                self._store and self._store.has_copy(key, page.content.body_digest)
            ):
                return self.missed(link, Miss.DUPLICATE)
            self._recall()
        except STORE_ERRORS as error:
            self._break(error)
            return self.missed(link, Miss.ERROR)
        robots = page.robots.union(*map(robots_directives, robots_headers))
        if "nofollow" not in robots:
            self.explorer.follow(link, page)
        elif link.rank is Rank.SEED:
            self.report.limit = "its start page says nofollow"
        self.explorer.spent += 1
        fetched = Fetched(page.content, link.depth, "noindex" in robots, stamp(self._clock()))
        return self._visit(Visit(link, None, page.seen, fetched, moved=key != link.key))

    def missed(self, link: Link, miss: Miss, why: str = "", *, moved: bool = False) -> Visit:
        link.too_deep = miss is Miss.TOO_DEEP
        if link.rank is Rank.SEED:
            self._seed_failure = self._seed_failure or why
            if miss in (Miss.ERROR, Miss.DEAD):
                self.explorer.guess_again(link)
        return self._visit(Visit(link, miss, moved=moved))

    def _visit(self, visit: Visit) -> Visit:
        self.explorer.in_flight -= 1
        self._unsettled += 1
        return visit

    def keep(self, visit: Visit) -> None:
        """Store a visit's page, held or labelled, and learn from it."""
        self._unsettled -= 1
        if visit.miss:
            self.report.misses[visit.miss] += 1
        if self._stopped or not self._store:
            return
        try:
            if visit.seen and visit.fetched:
                self._keep_page(self._store, visit, visit.seen, visit.fetched)
            # While no page answers, a 404 is more likely an outage than a removal.
            if self._recalled and (visit.miss is Miss.DEAD or visit.moved):
                self._store.remove(visit.link.key, stamp(self._clock()))
                self.machine.forget(visit.link.key)
        except STORE_ERRORS as error:
            self._break(error)

    def _keep_page(self, store: SiteStore, visit: Visit, seen: Observation, page: Fetched) -> None:
        machine, report = self.machine, self.report
        if visit.moved:
            store.move(visit.link.key, seen.key, page.content.title)
            machine.refer(machine.referrals.get(visit.link.key, Referral()), [seen.key])
        was_held = machine.model is None
        machine.observe(seen)
        verdict = machine.label(seen)
        store.put(page, seen, self.job.judge.edition, verdict)
        report.fetched += 1
        report.pages = max(report.pages, report.fetched)
        report.details += bool(verdict and verdict.label == "detail")
        if machine.learn() and was_held:
            self._label(store)
        if seen.opinion.topic < OFF_TOPIC and max(seen.opinion.detail, seen.opinion.srp) > 0.5:
            self._other_vertical = seen.opinion.vertical or self._other_vertical
        report.state = machine.state

    def _recall(self) -> None:
        """Once the site answers, bring back what earlier runs saw of it."""
        if self._recalled or not self._store:
            return
        self._recalled, judge = True, self.job.judge
        self._store.reread(judge.edition, lambda url, html: read(url, html, judge).seen)
        for url, depth, key, referral in self._store.live():
            self.machine.refer(referral, [key])
            self.explorer.frontier.add(url, depth, Rank.RECHECK)
        self.machine.replay(self._store.observations())

    def _label(self, store: SiteStore) -> None:
        machine = self.machine
        labels = (
            (seen.key, verdict, machine.referrals.get(seen.key, Referral()))
            for seen in store.observations()
            if (verdict := machine.label(seen))
        )
        store.label(labels, machine.model)
        self._count(store)

    def _count(self, store: SiteStore) -> None:
        tally, report = store.tally(), self.report
        report.pages = tally.total()
        report.details, report.srps = tally["detail", False], tally["srp", False]
        report.noindex = sum(count for (_, noindex), count in tally.items() if noindex)

    def finish(self) -> Iterator[Line]:
        """Label every page with the last model, give the site's lines, and let go of its file."""
        is_whole = self.is_done and not self._stopped
        try:
            with self._resources:
                if store := self._store:
                    self._conclude(store, is_whole=is_whole)
                    yield from feed_lines(store, self.job.site, self.job.seed.ref, self._clock())
                    if is_whole and self.report.fetched:
                        store.mark_reported()
        except STORE_ERRORS as error:
            self._break(error)
        if self.report.failure:
            self.report.state = "failed"
        self._stopped = True

    def _conclude(self, store: SiteStore, *, is_whole: bool) -> None:
        machine, report = self.machine, self.report
        tally = store.tally()
        if not self._stopped and (report.fetched or tally[None, False] or tally[None, True]):
            self._recall()
            machine.finish()
            self._label(store)
            report.state = machine.state
            store.note(site=self.job.site, state=machine.state, clusters=machine.clusters)
        self._count(store)
        if not report.fetched and is_whole:
            report.failure = self._seed_failure or "its start page is excluded"
        elif not report.fetched:
            report.state = "not reached"
        elif not is_whole:
            report.limit = "the run stopped before its end"
        elif self.explorer.has_more:
            report.limit = f"page budget of {self.explorer.budget} hit"
        if report.fetched and not report.details:
            report.no_details = self._why_no_details(store)

    def _why_no_details(self, store: SiteStore) -> str:
        if store.tally()["detail", True]:
            return "its detail pages are marked noindex"
        if self._other_vertical:
            return f"it seems to list {self._other_vertical}, not {self.job.judge.vertical}"
        if self.report.srps:
            return "result pages were found, but none of their links led to an item"
        if self.report.pages == 1 and not self.explorer.has_more and not self.report.misses:
            return "its start page has no links to follow; it may need JavaScript"
        return "no result page and no page of a single item was found"
