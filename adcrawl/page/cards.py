"""Group a page's links by where they sit, and find the repeated card around each."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from adcrawl.page.outline import Outline, Span, step
from adcrawl.page.urls import address

MAX_CARD_TEXT = 2500
"""Anything longer is a part of the page, not a summary of another."""
MAX_CARD_LEVELS = 10


class Anchor(NamedTuple):
    node: int
    url: str


class Card(NamedTuple):
    """A link and the largest box around it that holds no other link of its group."""

    url: str
    node: int
    span: Span
    label: int
    """The length of the longest text that links to `url` from the card."""
    anchors: int
    """How many times the card links to `url`."""
    other_links: int
    pictures: int
    elements: int
    link_has_picture: bool
    link_has_heading: bool


@dataclass(frozen=True, slots=True)
class LinkGroup:
    """Links that have the same place in a repeated structure."""

    place: str
    """The last steps of their path in the tree, such as ``ul.results>li>h2>a``."""
    cards: tuple[Card, ...]
    in_aside: bool


def group_links(outline: Outline, anchors: list[Anchor]) -> list[LinkGroup]:
    """Every link is in a group, be it alone. A card's further links to its page are folded in."""
    finder = _CardFinder(outline, anchors)
    asides = outline.mask(outline.all("aside"))
    groups = []
    for members in sorted(_by_place(outline, anchors), key=_distinct, reverse=True):
        if cards := finder.cards(members):
            first = members[0].node
            place = _place(outline, first)
            groups.append(LinkGroup(place, cards, bool(asides[first])))
    return groups


def _distinct(anchors: list[Anchor]) -> int:
    return len({anchor.url for anchor in anchors})


def _place(outline: Outline, node: int, steps: int = 6) -> str:
    path: list[str] = []
    while node and len(path) < steps:
        path.append(step(outline.tags[node], outline.classes[node]))
        node = outline.parents[node]
    return ">".join(reversed(path))


def _by_place(outline: Outline, anchors: list[Anchor]) -> list[list[Anchor]]:
    """Links with one path of tags belong together, unless both classes and addresses differ."""
    paths = {0: (0, 0)}  # node: the hashes of its path of tags, and of tags with classes
    tags, classes, parents = outline.tags, outline.classes, outline.parents
    places: defaultdict[tuple[int, int], list[Anchor]] = defaultdict(list)
    for anchor in anchors:
        node, unknown = anchor.node, []
        while node not in paths:
            unknown.append(node)
            node = parents[node]
        plain, styled = paths[node]
        for node in reversed(unknown):
            plain = hash((plain, tags[node]))
            styled = hash((styled, step(tags[node], classes[node])))
            paths[node] = plain, styled
        places[plain, styled].append(anchor)
    merged: defaultdict[tuple[int, str], list[Anchor]] = defaultdict(list)
    for (plain, styled), members in places.items():
        for column in _columns(members):
            pattern = address(column[len(column) // 2].url).pattern
            says_nothing = pattern in ("/", "/*") and len(column) > 1
            merged[styled if says_nothing else plain, pattern] += column
    return [sorted(members) for members in merged.values()]


def _columns(anchors: list[Anchor]) -> list[list[Anchor]]:
    """Part links that take turns, as a job and its employer do in the rows of a table."""
    if len(anchors) < 4:
        return [anchors]
    patterns = [address(anchor.url).pattern for anchor in anchors]
    kinds = set(patterns)
    turns = sum(one != other for one, other in pairwise(patterns))
    if len(kinds) * 2 > len(anchors) or len(kinds) > 5 or turns < 0.6 * len(anchors):
        return [anchors]
    pairs = list(zip(anchors, patterns, strict=True))
    return [[anchor for anchor, its in pairs if its == kind] for kind in sorted(kinds)]


class _CardFinder:
    def __init__(self, outline: Outline, anchors: list[Anchor]) -> None:
        self.outline = outline
        self.links = [anchor.node for anchor in anchors]
        self.pictures = outline.all("img")
        self.headings = outline.all("h1", "h2", "h3", "h4", "h5", "h6")
        self.by_url: defaultdict[str, list[int]] = defaultdict(list)
        for anchor in anchors:
            self.by_url[anchor.url].append(anchor.node)
        self.taken: set[int] = set()

    def cards(self, members: list[Anchor]) -> tuple[Card, ...]:
        members = [anchor for anchor in members if anchor.node not in self.taken]
        runs = members[:1] + [a for before, a in pairwise(members) if before.url != a.url]
        cards: dict[str, Card] = {}
        fences = [-1, *(anchor.node for anchor in runs), len(self.outline.nodes)]
        for anchor, before, after in zip(runs, fences, fences[2:], strict=False):
            if anchor.url not in cards:
                box = self._box(anchor, before, after, alone=len(runs) == 1)
                cards[anchor.url] = self._card(anchor.url, box)
        return tuple(cards.values())

    def _box(self, anchor: Anchor, before: int, after: int, *, alone: bool) -> int:
        outline, box = self.outline, anchor.node
        end, offsets = outline.end, outline.offsets
        for _ in range(MAX_CARD_LEVELS):
            parent = outline.parents[box]
            if parent <= max(before, 0) or end[parent] > after:
                break
            if offsets[end[parent]] - offsets[parent] > MAX_CARD_TEXT:
                break
            # A lone link has no neighbour to stop at, so it stops at any other link.
            if alone and outline.count(self.links, parent) > outline.count(
                self.by_url[anchor.url], parent
            ):
                break
            box = parent
        return box

    def _card(self, url: str, box: int) -> Card:
        outline = self.outline
        end, offsets, stop = outline.end, outline.offsets, outline.end[box]
        own = self.by_url[url]
        own = own[bisect_left(own, box) : bisect_left(own, stop)]
        self.taken.update(own)
        pictures = outline.count(self.pictures, box)
        headings = self.headings[bisect_left(self.headings, box) : bisect_left(self.headings, stop)]
        return Card(
            url,
            box,
            (offsets[box], offsets[stop]),
            max([offsets[end[node]] - offsets[node] for node in own]),
            len(own),
            outline.count(self.links, box) - len(own),
            pictures,
            stop - box,
            bool(pictures) and any(outline.count(self.pictures, node) for node in own),
            any(outline.count(own, h) or outline.count(headings, own[0]) for h in headings[:3]),
        )
