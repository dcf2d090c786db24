"""One site's crawl. The spider tells it what came back; the pipeline has it keep and label that."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import NamedTuple

from adcrawl.classify.general import OFF_TOPIC
from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.machine import Machine
from adcrawl.frontier.identity import site_of, url_key
from adcrawl.frontier.queue import Link, Rank
from adcrawl.page.markup import robots_directives
from adcrawl.sites.explorer import Explorer
from adcrawl.sites.keeper import Keeper
from adcrawl.sites.plan import Job
from adcrawl.sites.report import Miss, Report
from adcrawl.sites.summary import Summary
from adcrawl.store import STORE_ERRORS, Fetched
from adcrawl.store.lines import Line, stamp

logger = logging.getLogger(__name__)
_LOSSES = (Miss.DEAD, Miss.OUT_OF_SCOPE, Miss.DUPLICATE)


class Visit(NamedTuple):
    """What one request came to: a page, or the reason for none."""

    link: Link
    miss: Miss | None = None
    page: tuple[Observation, Fetched] | None = None


class Site:
    def __init__(
        self, job: Job, *, budget: int, window: int, clock: Callable[[], datetime]
    ) -> None:
        self.job, self._clock = job, clock
        self.machine = Machine(job.judge.vertical, job.judge.familiar)
        self.explorer = Explorer(job, self.machine, budget, window)
        self.report = Report(job.name, self.machine.state)
        self.is_whole = False
        """It was crawled to its end, or to that of its budget."""
        self._keeper: Keeper | None = None
        self._unsettled = 0
        self._seed_failure = self._other_vertical = ""
        with self._guard():
            self._keeper = Keeper(job, self.explorer.scope, self.machine, self.report, clock)
            if not self._keeper.lock():
                self.report.failure = "another run is crawling it"

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """A full disk, a damaged file or a bug stops this site alone; its stored lines stand."""
        try:
            yield
        except STORE_ERRORS as error:
            self.report.failure = f"cannot use {self.job.path}: {error}"
        except Exception as error:
            logger.exception("The crawl of %s broke", self.job.name)
            self.report.failure = f"an error in adcrawl: {error!r}"

    @property
    def _working(self) -> Keeper | None:
        return None if self.report.failure else self._keeper

    @property
    def is_done(self) -> bool:
        is_idle = not self._unsettled and not self.explorer.in_flight
        return is_idle and (not self._working or self.explorer.is_done)

    def take(self) -> Iterator[Link]:
        return self.explorer.take() if self._working else iter(())

    def arrived(self, link: Link, page: Summary, robots_headers: list[str]) -> Visit:
        """Queue a page's links."""
        explorer = self.explorer
        if page.refresh and explorer.refresh(link, page.refresh):
            link.moved_to = url_key(page.refresh)
            return self.missed(link, Miss.DUPLICATE, f"it redirects to {site_of(page.refresh)}")
        if link.rank is Rank.SEED and not explorer.scope.adopt(link.url, page.content.url):
            why = f"it redirects out of its section, to {page.content.url}"
            return self.missed(link, Miss.OUT_OF_SCOPE, why)
        if miss := self._check(link, page):
            return self.missed(link, miss)
        robots = page.robots.union(*map(robots_directives, robots_headers))
        if "nofollow" not in robots:
            with self._guard():
                explorer.follow(link, page)
        elif link.rank is Rank.SEED:
            self.report.limit = "its start page says nofollow"
        explorer.spent += 1
        fetched = Fetched(
            content=page.content,
            depth=link.depth,
            noindex="noindex" in robots,
            fetched_at=stamp(self._clock()),
            search=explorer.search_of(page),
        )
        return self._visit(Visit(link, page=(page.seen, fetched)))

    def _check(self, link: Link, page: Summary) -> Miss | None:
        """Hold a page against the store, whose pages are all asked for again once one answers."""
        with self._guard():
            if keeper := self._working:
                if keeper.is_copy(page) or (
                    keeper.is_stand_in(page) and link.rank is not Rank.SEED
                ):
                    return Miss.DUPLICATE
                for url, depth in keeper.recall():
                    self.explorer.frontier.add(url, depth, Rank.RECHECK)
                return None
        return Miss.ERROR

    def missed(self, link: Link, miss: Miss, why: str = "") -> Visit:
        link.too_deep = miss is Miss.TOO_DEEP
        if link.rank is Rank.SEED:
            self._seed_failure = self._seed_failure or why
            if miss in (Miss.ERROR, Miss.DEAD) and self.explorer.guess_again(link):
                return self._visit(Visit(link))
        return self._visit(Visit(link, miss))

    def _visit(self, visit: Visit) -> Visit:
        self.explorer.in_flight -= 1
        self._unsettled += 1
        return visit

    def keep(self, visit: Visit) -> None:
        self._unsettled -= 1
        link, miss, page = visit
        if miss:
            self.report.misses[miss] += 1
        if not (keeper := self._working):
            return
        with self._guard():
            if page:
                seen, opinion = page[0], page[0].opinion
                if seen.key != link.key:
                    self.machine.hand_on(link.key, seen.key)
                    keeper.lose(link.key, seen.key)
                if opinion.topic < OFF_TOPIC and opinion.detail + opinion.srp > 0.5:
                    self._other_vertical = opinion.vertical or self._other_vertical
                keeper.keep(*page)
            elif miss in _LOSSES and link.moved_to != link.key:
                keeper.lose(link.key, link.moved_to)

    def finish(self) -> Iterator[Line]:
        """Label every page with the last model, give the site's lines, and let go of its file."""
        is_done, working = self.is_done, self._working
        if self._keeper:
            with self._guard(), closing(self._keeper) as keeper:
                if working:
                    with self._guard():
                        keeper.conclude()
                keeper.count()
                keeper.count_fields()
                yield from keeper.lines()
        if not self.report.failure:
            self._explain(is_done=is_done)
        self.is_whole = is_done and not self.report.failure
        if self.report.failure:
            self.report.state = "failed"

    def _explain(self, *, is_done: bool) -> None:
        report = self.report
        if not report.fetched and is_done:
            report.failure = self._seed_failure or "its start page is excluded"
        elif not report.fetched:
            report.state = "not reached"
        elif report.is_one_notice:
            report.failure = "one page stands in for all; it may be under maintenance"
        elif not is_done:
            report.limit = "the run stopped before its end"
        elif self.explorer.has_more:
            report.limit = f"page budget of {self.explorer.budget} hit"
        if report.fetched and not report.details:
            report.no_details = self._why_no_details()

    def _why_no_details(self) -> str:
        report = self.report
        if report.hidden_details:
            return "its detail pages are marked noindex"
        if self._other_vertical:
            return f"it seems to list {self._other_vertical}, not {self.job.judge.vertical}"
        if report.srps:
            return "result pages were found, but none of their links led to an item"
        if report.pages == 1 and not self.explorer.has_more and not report.misses:
            return "its start page has no links to follow; it may need JavaScript"
        return "no result page and no page of a single item was found"
