"""The fetching side of a site's crawl: what to ask for next, within its scope and budget."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from adcrawl.discovery.links import LIKELY
from adcrawl.discovery.machine import Machine
from adcrawl.frontier.identity import origin_of, url_key
from adcrawl.frontier.link import Kind, Link, Rank
from adcrawl.frontier.order import ORDERS
from adcrawl.frontier.queue import Frontier
from adcrawl.frontier.scope import Scope
from adcrawl.frontier.sitemaps import Entries
from adcrawl.page.urls import resolve
from adcrawl.sites.guests import Guests
from adcrawl.sites.leads import Leads, Mark
from adcrawl.sites.plan import Job
from adcrawl.sites.reserves import Reserves
from adcrawl.sites.revisits import Revisits
from adcrawl.sites.setbacks import Setbacks
from adcrawl.sites.summary import MAY_BE_ITEM

LINKS_A_PAGE = 30
"""The frontier holds this many links for each page of the budget, and beyond that only items."""
UNLIMITED = 1 << 62
NEARLY_ALL = 0.95
"""Of a stated count, which is seldom exact."""
DRY_A_GUESS = 8
"""For each so many requests in a row that find no item, one more guess may be under way."""
READ_AHEAD = 3
"""Fetching may be so many windows ahead of reading."""
MAX_SITEMAPS = 200
USUAL_SITEMAPS = ("/sitemap.xml", "/sitemap_index.xml", "/sitemap.xml.gz")
_PAGE_NUMBER = re.compile(r"(?<=[?&])(page|p|pg|paged|offset|start|skip|from)=(\d{1,6})", re.I)


class Limits(NamedTuple):
    budget: int
    window: int
    """How many requests may be under way."""
    order: str
    no_browser: str
    """Why no page can be rendered, if none can."""
    refresh_passes: int
    staleness: float
    due_only: bool


class Explorer:
    def __init__(self, job: Job, machine: Machine, limits: Limits) -> None:
        self.scope = Scope(
            [url for urls in job.starts for url in urls], job.scope, job.seed.exclude
        )
        self.budget = limits.budget or UNLIMITED
        capacity = max(self.budget * LINKS_A_PAGE, 10_000)
        self.frontier = Frontier(self.scope, capacity, ORDERS[limits.order](), self._holds)
        self.revisits, self.setbacks = Revisits(self.frontier), Setbacks()
        self.reserves = Reserves(self.frontier, all_forms=job.judge.brief.form_bias == "recall")
        self.in_flight = self.spent = self.found = 0
        self.being_read = 0
        """Those in flight that have arrived, and so leave room for another request."""
        self.buttons: set[Link] = set()
        """The lists that go on only at a click."""
        self.stated: int | None = None
        self.guests = Guests(self.frontier, self.revisits.is_item)
        self._machine, self._limits = machine, limits
        self._sitemaps = self._dry = 0
        self._refreshed: set[Link] = set()
        self._again: list[Link] = []
        self._ways: list[Link] = []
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
        self._refill()
        return not self.in_flight and (self.spent >= self.budget or not self.has_more)

    @property
    def is_cut(self) -> bool:
        """Links that are worth fetching are left."""
        return (
            self.has_more
            or self.setbacks.is_closed
            or any(map(self.revisits.is_lead, self.setbacks.left))
        )

    @property
    def _is_wary(self) -> bool:
        """While pages keep turning up items, a guess waits for what those under way will show."""
        return self.in_flight > self._dry // DRY_A_GUESS

    def take(self, answered: deque[str]) -> Iterator[Link]:
        """A few at a time, so that what the next page shows can still change the order.

        A resumed pass first takes the links with the keys that have been `answered`.
        """
        window = self._limits.window + min(self.being_read, READ_AHEAD * self._limits.window)
        while self.in_flight < min(window, self.budget - self.spent):
            if (link := self._retake(answered)) is None and not answered:
                self._refill()
                link = (
                    self._again.pop()
                    if self._again
                    else self.frontier.pop(items_only=self._is_wary)
                )
            if link is None:
                return
            self.in_flight += 1
            yield link

    def _retake(self, answered: deque[str]) -> Link | None:
        while answered:
            link = self.frontier.find(answered[0])
            if link is None and self.in_flight:  # the page that has it may be among them
                return None
            answered.popleft()
            if link and not link.taken:
                return self.frontier.seize(link)
        return None

    def retrace(self, link: Link, asked: str, url: str, moved_to: str | None) -> None:
        """Do what the request of an answer in the journal did."""
        guesses = self._guesses.get(link, [])
        del guesses[: guesses.index(asked) + 1 if asked in guesses else 0]
        link.url = asked
        if url and link.rank is Rank.SEED:
            self.scope.move(asked, url)
        if url and moved_to:
            self.frontier.claim(url, link)
        link.moved_to = moved_to

    def _holds(self, link: Link) -> bool:
        return self.revisits.holds(link) or self.setbacks.holds(link)

    def _refill(self) -> None:
        """When the links have run out: other ways to the items, then stored pages that waited."""
        while not self.in_flight and not self.has_more:
            if not self.revisits.is_catching_up:
                found = self.found + self.revisits.listed_items
                known = max(found, self.frontier.items if found else 0)
                is_short = None if self.stated is None else known < self.stated * NEARLY_ALL
                self.reserves.release(
                    has_items=found > 1, is_short=is_short, can_render=not self._limits.no_browser
                )
            if self.has_more or not self.revisits.release():
                return

    def is_guess(self, link: Link) -> bool:
        return link in self._guesses

    def guess_again(self, link: Link) -> bool:
        """A bare domain did not answer; try it with www, or without TLS. So too for a sitemap."""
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
        else:
            if link.rank is Rank.SEED:
                self.scope.move(link.url, target)
            if moved := self.frontier.add(target, link.depth, link.rank, link.parent):
                self._machine.hand_on(link.key, moved.key)
        self.spent += 1  # so that no chain of them is endless
        return True

    def look_for_sitemaps(self, url: str, named: Iterable[str]) -> None:
        """Those that the robots.txt of a seed's `url` names, else at the usual addresses."""
        if not self.add_sitemaps(named):
            first, *others = (origin_of(url) + path for path in USUAL_SITEMAPS)
            self._guesses |= dict.fromkeys(self.add_sitemaps([first]), others)

    def add_sitemaps(self, urls: Iterable[str]) -> list[Link]:
        links = []
        for url in filter(None, (resolve(it, "") for it in urls)):
            if self._sitemaps < MAX_SITEMAPS and (link := self.frontier.add(url, 0, Rank.PAGER)):
                link.kind, link.rank = Kind.SITEMAP, Rank.OTHER
                self._sitemaps += 1
                links.append(link)
        return links

    def map(self, sitemap: Link, entries: Entries) -> None:
        self.add_sitemaps(entries.sitemaps)
        sitemap.is_fruitful = True
        for given, modified in entries.pages.items():
            url = resolve(given, "")
            if url and self.frontier.add(url, 1, Rank.MAPPED, sitemap) and modified:
                self._see(url, Mark.of_sitemap(modified))
        self.settle(sitemap, 0)

    def follow(self, link: Link, leads: Leads, is_item: float) -> None:
        """`is_item` is how surely the link's own page is a new item's."""
        frontier, known = self.frontier, self.frontier.items
        link.is_item = is_item > 0.5
        self.found += link.is_item
        self.spent += 1
        has_new_cards = link.explore and self._follow_clusters(link, leads)
        has_items = frontier.items > known or has_new_cards
        way = link if has_items or link.is_item else None
        while way and not way.is_way:
            way.is_way = True
            self._ways.append(way)
            way = way.parent
        (link.head or link).has_items |= has_items
        link.is_fruitful = (
            has_items or is_item > MAY_BE_ITEM or frontier.traps.is_news(link, leads.words)
        )
        if link.explore:
            self._follow_rest(link, leads, has_items=has_items)
        self.settle(link, is_item)

    def drain_ways(self) -> list[str]:
        """The keys of the stored pages that have newly led to items."""
        ways = [it.moved_to or it.key for it in self._ways if it.is_settled and not it.is_item]
        self._ways = [it for it in self._ways if not it.is_settled]
        return ways

    def settle(self, link: Link, is_item: float | None) -> None:
        """With None, the link gave no page."""
        self.guests.settle(link, is_item=None if is_item is None else is_item > 0.5)
        self._dry = 0 if (is_item or 0) > 0.5 else self._dry + 1
        self.frontier.settle(link, is_item)

    def _follow_clusters(self, link: Link, leads: Leads) -> bool:
        """Returns whether it lists an item that at most another item has led to so far."""
        add, depth, has_new_cards = self.frontier.add, link.depth + 1, False
        for referral, urls in leads.clusters:
            verdict, first = self._machine.clusters.get(referral.cluster), leads.items
            if verdict and verdict.is_settled:
                first = frozenset(urls if verdict.accepted else ())
            links = [
                add(url, depth, Rank.ITEM if url in first else Rank.OTHER, link, referral.cluster)
                for url in urls
            ]
            keys = [one.key for one in links if one]
            for url, one in () if link.is_item else zip(urls, links, strict=True):
                if one and url in first and not one.has_card and not one.is_echo:
                    has_new_cards = one.has_card = True
            if referral.score >= LIKELY and len(keys) < len(urls):
                away = [url for url in urls if not self.scope.has(url)]
                keys += map(url_key, away)
                self.guests.offer(referral.cluster, away, link)
            self._machine.refer(referral, keys)
        for url, mark in () if link.is_item else leads.marks.items():
            self._see(url, mark)
        return has_new_cards

    def _see(self, url: str, mark: Mark) -> None:
        key = self.frontier.aliases.key(url)
        if link := self.frontier.find(key):
            self.revisits.see(link, key, mark)

    def _follow_rest(self, link: Link, leads: Leads, *, has_items: bool) -> None:
        add, pager = self.frontier.add, leads.pager
        if link.kind is Kind.DATA and has_items and not pager:
            pager = (_following(link.url, len(leads.items)),)
        for url in pager:
            rank = Rank.PAGER if leads.items or link.is_guest else Rank.OTHER
            is_invited = link.is_guest and origin_of(url) == origin_of(link.url)
            page = add(url, link.depth, rank, link, "pager", invite=is_invited)
            if page and link.kind is Kind.DATA:
                page.kind, page.templates = Kind.DATA, link.templates
        for post in leads.pager_posts if leads.items else ():
            self.reserves.queue(post, link, Rank.PAGER)
        self.buttons.discard(link)
        if leads.has_button:
            self.buttons.add(link)
            self.reserves.keep_shell(link)
        if leads.stated:
            self.stated = max(self.stated or 0, leads.stated)
        if not link.is_guest:
            for url, looks in leads.links.items():
                add(url, link.depth + 1, Rank.OTHER, link, looks)
            self.reserves.keep(link, leads)


def _following(url: str, size: int) -> str:
    """The address of the next page of data, for data that does not give it."""

    def turned(number: re.Match[str]) -> str:
        return f"{number[1]}={int(number[2]) + (1 if number[1][0] in 'pP' else size)}"

    following, found = _PAGE_NUMBER.subn(turned, url, count=1)
    return following if found else f"{url}{'&' if '?' in url else '?'}page=2"
