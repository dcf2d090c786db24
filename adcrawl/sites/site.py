"""One site's crawl. The spider tells it what came back; the pipeline has it keep and label that."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import NamedTuple

from adcrawl.classify.general import OFF_TOPIC
from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.machine import Machine
from adcrawl.frontier.identity import site_of, url_key
from adcrawl.frontier.link import Kind, Link, Rank
from adcrawl.page.listed import Listing
from adcrawl.page.markup import robots_directives
from adcrawl.sites.explorer import Explorer, Limits
from adcrawl.sites.keeper import Keeper
from adcrawl.sites.leads import Leads, listed
from adcrawl.sites.plan import Job
from adcrawl.sites.report import Miss, Report
from adcrawl.sites.summary import Summary
from adcrawl.sites.verdict import verdict_of
from adcrawl.store import STORE_ERRORS, Fetched
from adcrawl.store.lines import Line, stamp

logger = logging.getLogger(__name__)
_LOSSES = (Miss.DEAD, Miss.OUT_OF_SCOPE, Miss.DUPLICATE)
_LEADS = (Rank.ITEM, Rank.PAGER)
VAIN_RENDERS = 5
"""After so many in a row that show nothing, a site's pages are not rendered any more."""


class Visit(NamedTuple):
    """What one request came to: a page to keep, the reason for none, or only links."""

    link: Link
    miss: Miss | None = None
    page: tuple[Observation, Fetched] | None = None


class Site:
    def __init__(self, job: Job, limits: Limits, clock: Callable[[], datetime]) -> None:
        self.job, self._clock = job, clock
        self.machine = Machine(job.judge.vertical, job.judge.familiar)
        self.explorer = Explorer(job, self.machine, limits)
        self.report = Report(job.name, self.machine.state)
        self.is_whole = False
        """It was crawled to its end, or to that of its budget."""
        self.browser_trouble = limits.no_browser
        self._keeper: Keeper | None = None
        self._unsettled = self._vain_renders = 0
        self._is_scripted = False
        self._seed_failure = ""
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

    def wants_rendered(self, link: Link, page: Summary) -> bool:
        """A shell is rendered at once if it should be an item's, or if others had more to show."""
        is_likely = self._is_scripted or link.rank in (Rank.ITEM, Rank.RECHECK)
        is_due = (link.render or (page.is_shell and is_likely)) and not page.is_wall
        return is_due and not self.browser_trouble and self._vain_renders < VAIN_RENDERS

    def rendered(self, link: Link, was: Summary, page: Summary) -> None:
        link.render = True
        self._is_scripted |= was.is_shell and not page.is_shell
        self._vain_renders = self._vain_renders + 1 if page.is_shell else 0

    def arrived(
        self, link: Link, page: Summary, robots_headers: list[str], sitemaps: Iterable[str]
    ) -> Visit:
        """Queue a page's links. `sitemaps` are those that its robots.txt names."""
        explorer = self.explorer
        if page.is_wall:
            return self.missed(link, Miss.BLOCKED, "its start page turns robots away")
        if page.refresh and explorer.refresh(link, page.refresh):
            link.moved_to = url_key(page.refresh)
            return self.missed(link, Miss.DUPLICATE, f"it redirects to {site_of(page.refresh)}")
        if link.rank is Rank.SEED and not explorer.scope.adopt(link.url, page.content.url):
            why = f"it redirects out of its section, to {page.content.url}"
            return self.missed(link, Miss.OUT_OF_SCOPE, why)
        robots = page.robots.union(*map(robots_directives, robots_headers))
        leads = Leads() if "nofollow" in robots else page.leads
        is_stray = explorer.guests.is_on_trial(link) and self._as_item(page) <= 0.5
        if is_stray or (link.kind is Kind.FRAME and not leads.items):
            return self.missed(link, Miss.OUT_OF_SCOPE)
        if (
            link.body is not None and not link.moved_to
        ):  # these results have no address of their own
            return self._led(link, leads)
        if miss := self._check(link, page):
            return self.missed(link, miss)
        with self._guard():
            explorer.follow(link, leads, self._as_item(page))
            if link.rank is Rank.SEED and "nofollow" not in robots:
                explorer.look_for_sitemaps(page.content.url, sitemaps)
        if link.rank is Rank.SEED and "nofollow" in robots:
            self.report.limit = "its start page says nofollow"
        if page.is_shell and not link.render:
            explorer.reserves.keep_shell(link)
            self.report.shells += bool(self.browser_trouble)
            self.report.item_shells += bool(self.browser_trouble) and link.rank is Rank.ITEM
        explorer.spent += 1
        fetched = Fetched(
            content=page.content,
            depth=link.depth,
            noindex="noindex" in robots,
            fetched_at=stamp(self._clock()),
            search=explorer.reserves.search_of(leads),
        )
        return self._visit(Visit(link, page=(page.seen, fetched)))

    def listed(self, link: Link, listing: Listing) -> Visit:
        """A link gave data."""
        return self._led(link, listed(listing))

    def mapped(self, link: Link, pages: list[str], sitemaps: list[str]) -> Visit:
        if not pages and not sitemaps:
            return self.missed(link, Miss.DEAD)
        with self._guard():
            self.explorer.add_sitemaps(sitemaps)
            self.explorer.add_mapped(link, pages)
            self.explorer.settle(link, 0)
        return self._visit(Visit(link))

    def missed(self, link: Link, miss: Miss, why: str = "") -> Visit:
        if miss is Miss.TOO_DEEP:
            self.explorer.frontier.refuse(link)
        if link.rank is Rank.SEED and not self._seed_failure:
            self._seed_failure, self.report.seed_miss = why, miss
        may_guess = miss in (Miss.ERROR, Miss.DEAD) or link.kind is Kind.SITEMAP
        if may_guess and self.explorer.guess_again(link):
            return self._visit(Visit(link))
        # A copy is a page that gave nothing; a failure of another site's says nothing for it.
        is_answer = miss is Miss.DUPLICATE or (link.is_guest and miss is not Miss.DEAD)
        self.explorer.settle(link, 0 if is_answer else None)
        return self._visit(Visit(link, miss if link.kind is Kind.PAGE else None))

    def _led(self, link: Link, leads: Leads) -> Visit:
        with self._guard():
            self.explorer.follow(link, leads, 0)
        self.explorer.spent += 1
        return self._visit(Visit(link))

    def _as_item(self, page: Summary) -> float:
        opinion = page.seen.opinion
        verdict = self.machine.label(page.seen) if self.machine.model else None
        if verdict and verdict.label == "detail":
            return 1
        return opinion.detail * opinion.on_topic * (opinion.detail > opinion.srp)

    def _check(self, link: Link, page: Summary) -> Miss | None:
        """Hold a page against the store, whose pages are all asked for again once one answers."""
        frontier, key = self.explorer.frontier, page.seen.key
        with self._guard():
            if keeper := self._working:
                if keeper.is_stand_in(page) and link.rank is not Rank.SEED:
                    return Miss.DUPLICATE
                twin = frontier.twin(page.content.url, page.prints, page.likeness)
                if twin and (page.content.clues or twin.partition("?")[0] == key.partition("?")[0]):
                    link.moved_to = twin
                    return Miss.DUPLICATE
                for url, depth in keeper.recall():
                    frontier.add(url, depth, Rank.RECHECK, invite=True)
                return None
        return Miss.ERROR

    def _visit(self, visit: Visit) -> Visit:
        self.explorer.in_flight -= 1
        self._unsettled += 1
        self.report.requests += 1
        return visit

    def keep(self, visit: Visit) -> None:
        self._unsettled -= 1
        link, miss, page = visit
        if miss:
            self.report.misses[miss] += 1
            self.report.lost[miss] += link.rank in _LEADS
        if not (keeper := self._working):
            return
        with self._guard():
            if page:
                seen, opinion = page[0], page[0].opinion
                if seen.key != link.key:
                    self.machine.hand_on(link.key, seen.key)
                    keeper.lose(link.key, seen.key)
                if opinion.topic < OFF_TOPIC and opinion.detail + opinion.srp > 0.5:
                    self.report.other_vertical = opinion.vertical or self.report.other_vertical
                keeper.keep(*page)
            elif miss in _LOSSES and link.moved_to != link.key:
                keeper.lose(link.key, link.moved_to)

    def finish(self) -> Iterator[Line | None]:
        """Label every page with the last model, give the site's lines, and let go of its file.

        None is a pause in long work, in which other sites can go on.
        """
        is_done, working = self.is_done, self._working
        if self._keeper:
            with self._guard(), closing(self._keeper) as keeper:
                if working:
                    with self._guard():
                        yield from keeper.conclude(self.explorer.frontier.aliases)
                keeper.count()
                keeper.count_fields()
                self._judge(is_done=is_done)
                if working and self.report.requests:
                    keeper.keep_report()
                yield from keeper.lines()
        if self.report.failure:
            self._judge(is_done=is_done)
        self.is_whole = is_done and not self.report.failure

    def _judge(self, *, is_done: bool) -> None:
        report, explorer = self.report, self.explorer
        report.stated, report.left = explorer.stated, explorer.frontier.traps.left
        too_deep = explorer.frontier.too_deep
        report.misses[Miss.TOO_DEEP] = len(too_deep)
        report.lost[Miss.TOO_DEEP] = sum(link.rank in _LEADS for link in too_deep)
        report.buttons = len(explorer.buttons)
        report.moved_to = ", ".join(explorer.scope.moved_to)
        if report.failure:
            pass
        elif not report.fetched and is_done:
            report.failure = self._seed_failure or "its start page is excluded"
        elif report.is_one_notice:
            report.failure = "one page stands in for all; it may be under maintenance"
        elif not is_done:
            report.limit = "the run stopped before its end"
            report.state = report.state if report.fetched else "not reached"
        elif explorer.has_more:
            report.limit = f"page budget of {explorer.budget} hit"
        if report.failure:
            report.state = "failed"
        report.verdict, report.cause = verdict_of(
            report, self.job.judge.vertical, self.browser_trouble
        )
