"""The fetching side of a site's crawl: what to ask for next, within its scope and budget."""

from collections.abc import Iterator

from adcrawl.discovery.machine import Machine
from adcrawl.frontier.identity import url_key
from adcrawl.frontier.queue import Frontier, Link, Rank
from adcrawl.frontier.scope import Scope
from adcrawl.page.urls import address
from adcrawl.sites.plan import Job
from adcrawl.sites.summary import Summary
from adcrawl.store import Search

LINKS_A_PAGE = 30
"""The frontier holds this many links for each page of the budget, and beyond that only items."""
MAX_SEARCHES = 10
"""A form that sends to whatever page it is on would be another form on each."""
UNLIMITED = 1 << 62


class Explorer:
    def __init__(self, job: Job, machine: Machine, budget: int, window: int) -> None:
        self.scope = Scope(
            [url for urls in job.starts for url in urls], job.scope, job.seed.exclude
        )
        self.budget = budget or UNLIMITED
        self.frontier = Frontier(self.scope, max(self.budget * LINKS_A_PAGE, 10_000))
        self.in_flight = 0
        self.spent = 0
        self._machine, self._window = machine, window
        self._searches: dict[tuple[str, tuple[str, ...]], str] = {}
        self._refreshed: set[Link] = set()
        self._again: list[Link] = []
        self._guesses = {
            link: list(urls[1:])
            for urls in job.starts
            if (link := self.frontier.add(urls[0], 0, Rank.SEED))
        }

    @property
    def has_more(self) -> bool:
        return bool(self._again or self.frontier)

    @property
    def is_done(self) -> bool:
        return not self.in_flight and (self.spent >= self.budget or not self.has_more)

    def take(self) -> Iterator[Link]:
        """A few at a time, so that what the next page shows can still change the order."""
        while self.in_flight < min(self._window, self.budget - self.spent):
            link = self._again.pop() if self._again else self.frontier.pop()
            if link is None:
                return
            self.in_flight += 1
            yield link

    def guess_again(self, link: Link) -> bool:
        """A bare domain did not answer; try it with www, or without TLS."""
        if not (guesses := self._guesses.get(link)):
            return False
        link.url = guesses.pop(0)
        self._again.append(link)
        return True

    def refresh(self, link: Link, target: str) -> bool:
        """A page redirects by a meta tag. False if it only reloads, or goes round in a circle."""
        if url_key(target) == link.key:
            if target == link.url or link in self._refreshed:
                return False
            self._refreshed.add(link)
            link.url = target
            self._again.append(link)
        elif moved := self.frontier.add(target, link.depth, link.rank):
            self._machine.hand_on(link.key, moved.key)
        self.spent += 1  # so that no chain of them is endless
        return True

    def follow(self, link: Link, page: Summary) -> None:
        if not link.explore:
            return
        add, depth = self.frontier.add, link.depth + 1
        if page.seen.opinion.detail < 0.5:  # on a detail page, "next" is the next item
            for url in page.pager:
                add(url, link.depth, Rank.PAGER if page.detail_links else Rank.OTHER)
        items = set(page.detail_links)
        for referral, urls in page.clusters:
            verdict = self._machine.clusters.get(referral.cluster)
            first = items
            if verdict and verdict.is_settled:
                first = set(urls if verdict.accepted else ())
            links = [add(url, depth, Rank.ITEM if url in first else Rank.OTHER) for url in urls]
            self._machine.refer(referral, [one.key for one in links if one])
        for url in page.links:
            add(url, depth)
        for results, _ in page.searches:
            if results:
                self._send(results, depth)

    def _send(self, url: str, depth: int) -> None:
        """Each form is sent once, whatever its hidden fields hold on each page."""
        form = _form_of(url)
        if form not in self._searches and len(self._searches) < MAX_SEARCHES:
            self._searches[form] = url_key(url)
            self.frontier.add(url, depth)

    def search_of(self, page: Summary) -> Search | None:
        """The page's likeliest search form."""
        if not page.searches:
            return None
        url, looks_relevant = max(page.searches, key=lambda search: (search[1], bool(search[0])))
        return Search(looks_relevant, self._searches.get(_form_of(url)) if url else None)


def _form_of(url: str) -> tuple[str, tuple[str, ...]]:
    return url.partition("?")[0], address(url).parameters
