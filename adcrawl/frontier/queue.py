"""A site's known links, and the order in which they are fetched."""

import heapq
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from itertools import count

from adcrawl.frontier.identity import url_key
from adcrawl.frontier.scope import Scope
from adcrawl.page.urls import address


class Rank(IntEnum):
    """Lower goes first."""

    SEED = 0
    ITEM = 1
    PAGER = 2
    OTHER = 3
    RECHECK = 4
    """A stored page that nothing has linked to in this run."""


@dataclass(slots=True, eq=False)
class Link:
    url: str
    key: str
    depth: int
    rank: Rank
    explore: bool
    """Its own links are followed."""
    taken: bool = False
    too_deep: bool = False
    moved_to: str | None = None
    """The key of the address that it redirects to."""


class Frontier:
    def __init__(self, scope: Scope, capacity: int) -> None:
        self._scope, self._capacity = scope, capacity
        self._by_key: dict[str, Link] = {}
        self._by_url: dict[str, Link | None] = {}
        self._heap: list[tuple[Rank, int, int, Link]] = []
        self._patterns: Counter[str] = Counter()
        self._order = count()

    def add(self, url: str, depth: int, rank: Rank = Rank.OTHER) -> Link | None:
        """Queue a link, or move it up. None where it is out of scope."""
        link = self._by_url.get(url) or self._first_sight(url, depth, rank)
        if link is None:
            return None
        if depth < link.depth:
            link.depth = depth
            if link.too_deep:
                link.taken = link.too_deep = False
                self._push(link)
        if rank < link.rank and not link.taken:
            link.rank = rank
            link.explore |= rank is Rank.PAGER
            self._push(link)
        return link

    def pop(self) -> Link | None:
        if not self:
            return None
        link = heapq.heappop(self._heap)[-1]
        link.taken = True
        return link

    def __bool__(self) -> bool:
        while self._heap and self._heap[0][-1].taken:
            heapq.heappop(self._heap)
        return bool(self._heap)

    def claim(self, url: str, via: Link) -> bool:
        """`via` redirects here. False where the address has been fetched for its own sake."""
        key = url_key(url)
        via.moved_to = key if key != via.key else None
        known = self._by_key.setdefault(key, via)
        if known is via:
            return True
        if known.taken:
            return False
        known.taken, self._by_key[key] = True, via
        return True

    def _first_sight(self, url: str, depth: int, rank: Rank) -> Link | None:
        if url in self._by_url or (rank is Rank.OTHER and len(self._by_url) >= self._capacity):
            return None
        if not self._scope.allows(url):
            self._by_url[url] = None
            return None
        explore = rank in (Rank.SEED, Rank.PAGER) or self._scope.explores(url)
        if not explore and rank is Rank.OTHER:
            return None
        key = url_key(url)
        link = self._by_key.get(key)
        if link is None:
            link = self._by_key[key] = Link(url, key, depth, rank, explore)
            self._push(link)
        self._by_url[url] = link
        return link

    def _push(self, link: Link) -> None:
        crowding = 0
        if link.rank is Rank.OTHER:
            # Patterns take turns, so that a thousand blog posts do not hide one list of homes.
            pattern = address(link.url).pattern
            self._patterns[pattern] += 1
            crowding = self._patterns[pattern].bit_length() + link.depth
        heapq.heappush(self._heap, (link.rank, crowding, next(self._order), link))
