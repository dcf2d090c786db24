"""The order in which links are fetched: breadth first, by fixed priorities, or by learned value."""

import heapq
import math
from collections import Counter, defaultdict, deque
from itertools import count
from typing import Protocol

from adcrawl.frontier.link import Link, Rank
from adcrawl.page.urls import address


class Order(Protocol):
    def push(self, link: Link) -> None:
        """Again if its rank has changed."""

    def best(self) -> Link | None:
        """It may be a link that has been taken since it was pushed."""

    def pop(self) -> None:
        """Drop the link that `best` gave."""

    def learn(self, link: Link, reward: float) -> None:
        """A link was fetched, and the new links of its page have been pushed."""


class BreadthFirst:
    def __init__(self) -> None:
        self._heap: list[tuple[tuple[float, float], int, Link]] = []
        self._serial = count()

    def push(self, link: Link) -> None:
        heapq.heappush(self._heap, (self._priority(link), next(self._serial), link))

    def best(self) -> Link | None:
        return self._heap[0][-1] if self._heap else None

    def pop(self) -> None:
        heapq.heappop(self._heap)

    def learn(self, link: Link, reward: float) -> None:
        pass

    def _priority(self, link: Link) -> tuple[float, float]:
        return link.rank is Rank.RECHECK, 0


class FixedPriorities(BreadthFirst):
    def __init__(self) -> None:
        super().__init__()
        self._patterns: Counter[str] = Counter()

    def _priority(self, link: Link) -> tuple[float, float]:
        if link.rank is not Rank.OTHER:
            return link.rank, 0
        # Patterns take turns, so that a thousand blog posts do not hide one list of homes.
        pattern = address(link.url).pattern
        self._patterns[pattern] += 1
        return link.rank, self._patterns[pattern].bit_length() + link.depth


Features = tuple[str, ...]
PRIORS = {
    Rank.SEED: 9,
    Rank.ITEM: 0.9,
    Rank.PAGER: 0.45,
    Rank.OTHER: 0.1,
    Rank.MAPPED: -0.1,
    Rank.RECHECK: -9,
}
NAMES_VERTICAL = "!"
"""Leads the text of a link that has a word for the vertical's items."""
NAMED_PRIOR = 0.15
DISCOUNT, RATE, CURIOSITY = 0.5, 0.5, 0.15
RESCORINGS = 20


class Learned:
    """Q-learning (Ahmed, 2.5.2). A link's value is linear in its rank, place, URL pattern and
    words. It moves towards its reward plus the discounted value of the best new link on its page.

    It explores by a bonus for patterns that it has seldom tried. Links with the same features wait
    in one queue, so a change of weights costs the same however many there are.
    """

    def __init__(self) -> None:
        self._weights: defaultdict[str, float] = defaultdict(float)
        self._weights |= {rank.name: prior for rank, prior in PRIORS.items()}
        self._weights[NAMES_VERTICAL] = NAMED_PRIOR
        self._queues: dict[Features, deque[Link]] = {}
        self._heap: list[tuple[float, int, Features]] = []
        self._tries: Counter[str] = Counter()
        self._opened: set[Features] = set()
        self._serial = count()
        self._lessons = 0

    def push(self, link: Link) -> None:
        features = _features(link)
        self._opened.add(features)
        if features not in self._queues:
            self._queues[features] = deque()
            heapq.heappush(self._heap, (-self._appeal(features), next(self._serial), features))
        self._queues[features].append(link)

    def best(self) -> Link | None:
        heap = self._heap
        if not heap:
            return None
        for _ in range(RESCORINGS):
            _, serial, features = heap[0]
            heapq.heapreplace(heap, (-self._appeal(features), serial, features))
            if heap[0][2] is features:
                break
        return self._queues[heap[0][2]][0]

    def pop(self) -> None:
        features = self._heap[0][2]
        link = self._queues[features].popleft()
        self._tries[features[1]] += not link.taken
        if not self._queues[features]:
            del self._queues[features]
            heapq.heappop(self._heap)

    def learn(self, link: Link, reward: float) -> None:
        opened, self._opened = self._opened, set()
        if link.rank in (Rank.SEED, Rank.RECHECK):
            return
        features = _features(link)
        future = min(max([0, *map(self._value, opened)]), 1)
        error = reward + DISCOUNT * future * (1 - reward) - self._value(features)
        for feature in features[1:]:  # a rank's worth is the general models' to say
            self._weights[feature] += RATE * self._weight(link) * error / (len(features) - 1)
        # A queue whose value has fallen is found out when it comes up; one that has risen is not.
        self._lessons += 1
        if error > 0.1 and self._lessons * 50 > len(self._heap):
            self._heap = [(-self._appeal(it), serial, it) for _, serial, it in self._heap]
            heapq.heapify(self._heap)
            self._lessons = 0

    def _weight(self, link: Link) -> float:
        """Of the lesson that a link gives."""
        return 1

    def _value(self, features: Features) -> float:
        return sum(map(self._weights.__getitem__, features))

    def _appeal(self, features: Features) -> float:
        return self._value(features) + CURIOSITY / math.sqrt(1 + self._tries[features[1]])


def _features(link: Link) -> Features:
    place, _, text = link.looks.partition("\t")
    rank, pattern = link.rank.name, address(link.url).pattern
    folder = pattern[: pattern.find("/", 1) + 1] or pattern
    return (
        rank,
        f"at {pattern}",
        f"{rank} under {folder}",
        f"{rank} {pattern} in {place}",
        *text.split()[:3],
    )


ORDERS: dict[str, type[Order]] = {
    "learned": Learned,
    "fixed": FixedPriorities,
    "breadth": BreadthFirst,
}
