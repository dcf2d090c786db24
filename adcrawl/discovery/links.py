"""Cluster a page's links, and pick out those that lead to its items."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from math import log
from statistics import median
from typing import NamedTuple

from adcrawl.classify.general import ScoredGroup
from adcrawl.page import Card
from adcrawl.page.urls import address

LIKELY = 0.5
PLAUSIBLE = 0.1
"""A result page has results somewhere, so its best group needs only this."""


class Cluster(NamedTuple):
    """The cards of one place and URL pattern. On each page that has it, it has the same name."""

    place: str
    pattern: str
    score: float
    """How surely, by the look of the cards, they lead to items."""
    cards: tuple[Card, ...]

    @property
    def name(self) -> str:
        return f"{self.pattern} at {self.place}"


def cluster_links(groups: list[ScoredGroup]) -> list[Cluster]:
    """Best first. A card belongs to its best link, not also to its agent's or print view's."""
    clusters = []
    claimed = _Claims()
    for group, score in sorted(groups, key=lambda scored: -scored.score):
        patterns = Counter([address(card.url).pattern for card in group.cards[:30]])
        pattern = patterns.most_common(1)[0][0]
        if score < PLAUSIBLE:
            clusters.append(Cluster(group.place, pattern, score, group.cards))
        elif cards := tuple(claimed.unclaimed(group.cards)):
            clusters.append(Cluster(group.place, pattern, score, cards))
    return clusters


def main_cluster(clusters: list[Cluster], *, is_srp: bool) -> Cluster | None:
    """The one that holds the page's results."""
    main = max((c for c in clusters if c.score >= PLAUSIBLE), key=_weight, default=None)
    return main if main and (is_srp or main.score >= LIKELY) else None


def item_cards(clusters: list[Cluster], main: Cluster) -> list[Card]:
    """One card an item, in the page's order."""
    # Promoted items have cards of their own, but addresses like the others'.
    chosen = [
        cluster
        for cluster in clusters
        if cluster is main
        or (cluster.pattern == main.pattern and cluster.score >= max(main.score / 4, PLAUSIBLE))
        or (cluster.score >= LIKELY and _richness(cluster) >= _richness(main) / 4)
    ]
    cards = sorted({card for cluster in chosen for card in cluster.cards}, key=lambda c: c.node)
    first: dict[str, Card] = {}
    return [card for card in cards if first.setdefault(card.url, card) is card]


def _richness(cluster: Cluster) -> float:
    return median(card.elements for card in cluster.cards)


def _weight(cluster: Cluster) -> float:
    return cluster.score * log(1 + min(len(cluster.cards), 20) * _richness(cluster))


class _Claims:
    """The boxes that are some link's card already."""

    def __init__(self) -> None:
        self._boxes: list[tuple[int, int]] = []

    def unclaimed(self, cards: tuple[Card, ...]) -> Iterator[Card]:
        boxes = self._boxes
        for card in cards:
            start, stop = card.node, card.node + card.elements
            place = bisect(boxes, (start, stop))
            free_before = not place or boxes[place - 1][1] <= start
            if free_before and (place == len(boxes) or boxes[place][0] >= stop):
                boxes.insert(place, (start, stop))
                yield card
