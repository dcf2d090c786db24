"""Run the recogniser over a page once, and measure each part of it against every ontology."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from adcrawl.page import LinkGroup, Page
from adcrawl.page.outline import Span
from adcrawl.verticals import Catalogue

PARTS = 8
OWN, FACTS, LEAD, NAME, FOLDERS, SECTION, CARDS, WHOLE = range(PARTS)
"""The parts of a page: its own content, the short pieces of that, what follows its heading, its
title and the end of its address, the rest of its address, its breadcrumbs, its cards, and all its
text. Then come each link group's cards, then the folders that each links to.
"""
FACT_LENGTH = 45
"""Facts come in short pieces of text, and prose in long ones."""
LEAD_LENGTH = 500
MAX_GROUPS = 14
_NOT_WORDS = re.compile(r"\d+|(?:index)?\.\w{3,4}$")


class Measures:
    def __init__(self, page: Page, catalogue: Catalogue) -> None:
        self.page, self.catalogue = page, catalogue
        self.groups = _candidates(page)
        folders, last = _address_words(page.url)
        targets = [_address_words(group.cards[0].url)[0] for group in self.groups]
        texts = [page.text, f"{page.markup.title} | {last}", folders, page.section, *targets]
        self.matches = catalogue.recogniser.find("".join(f"{text} | " for text in texts))
        whole, name, *places = pairwise(accumulate((len(text) + 3 for text in texts), initial=0))
        self.priced = self.matches.values[:, catalogue.any_item] == catalogue.price
        self.facts = [span for span in page.own_pieces if span[1] - span[0] <= FACT_LENGTH]
        cards = [[card.span for card in group.cards] for group in self.groups]
        parts: list[Sequence[Span]] = [
            page.own,
            self.facts,
            _lead(page),
            [page.heading, name],
            [places[0]],
            [places[1]],
            [span for spans in cards if len(spans) > 1 for span in spans],
            [whole],
            *cards,
            *([span] for span in places[2:]),
        ]
        self.cards = slice(PARTS, PARTS + len(cards))
        self.targets = slice(self.cards.stop, None)
        self.inside, self.lengths = _locate(self.matches.starts, parts)
        self.fit = catalogue.heuristics.fit(self.matches, self.inside, self.lengths)
        types = page.markup.types
        self.declared = np.array(
            [sum(map(ontology.schema.__contains__, types)) for ontology in catalogue.ontologies]
        )

    def of_part(self, part: int, ontology: int) -> dict[str, float]:
        heuristics = self.catalogue.heuristics
        return heuristics.measure(self.matches, self.inside[part], self.lengths[part], ontology)

    def of_span(self, span: Span, ontology: int) -> dict[str, float]:
        inside = (self.matches.starts >= span[0]) & (self.matches.starts < span[1])
        return self.catalogue.heuristics.measure(self.matches, inside, span[1] - span[0], ontology)

    def told(self, part: int, ontology: int) -> list[str]:
        """The object sets that a part of the page tells of."""
        found = set(self.matches.telling[self.inside[part], ontology].tolist())
        names = self.catalogue.heuristics.object_sets[ontology]
        return [name for number, name in names.items() if number in found]

    def grouping(self, part: int, ontology: int) -> float:
        values = self.matches.values[self.inside[part], ontology]
        return self.catalogue.heuristics.grouping(values, ontology)


def _address_words(url: str) -> tuple[str, str]:
    """The words of an address' folders, and those of the rest. A short name is a folder too."""
    path, _, query = unquote(url.split("/", 3)[3]).partition("?")
    steps = [step for step in _NOT_WORDS.sub(" ", path).split("/") if step.strip()]
    last = steps.pop() if steps and steps[-1].count("-") > 1 else ""
    return " | ".join(steps), f"{last} {_NOT_WORDS.sub(' ', query[:100])}"


def _candidates(page: Page) -> list[LinkGroup]:
    """The groups that could lead to items, weightiest first."""

    def weight(group: LinkGroup) -> int:
        return sum(min(c.span[1] - c.span[0], 300) + 40 * bool(c.pictures) for c in group.cards)

    weighed = [(weight(group), group) for group in page.groups]
    weighed.sort(key=lambda pair: -pair[0])
    return [group for heft, group in weighed[:MAX_GROUPS] if heft > 30 or len(group.cards) > 2]


def _lead(page: Page) -> list[Span]:
    spans, left = [], LEAD_LENGTH
    for start, stop in page.own:
        if stop > page.heading[0] and left > 0:
            first = max(start, page.heading[0])
            spans.append((first, min(stop, first + left)))
            left -= stop - first
    return spans


def _locate(
    starts: NDArray[np.intp], parts: list[Sequence[Span]]
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """For each part, which of the positions lie in it, and how long it is."""
    spans = np.fromiter(chain.from_iterable(chain.from_iterable(parts)), np.intp).reshape(-1, 2)
    owner = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    width = len(starts) + 1
    edges = np.searchsorted(starts, spans) + owner[:, None] * width
    opened, closed = (np.bincount(edge, minlength=len(parts) * width) for edge in edges.T)
    inside = np.cumsum(opened - closed).reshape(-1, width)[:, :-1] > 0
    lengths = np.bincount(owner, spans[:, 1] - spans[:, 0], len(parts))
    return inside, lengths.astype(np.float64)
