"""Run the recogniser over a page once, and measure each part of it against every ontology."""

import re
from collections.abc import Sequence
from itertools import chain
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from adcrawl.page import LinkGroup, Page
from adcrawl.page.outline import Span
from adcrawl.verticals import Catalogue

PARTS = 7
OWN, FACTS, LEAD, NAME, CARDS, WHOLE, FORMS = range(PARTS)
"""The parts of a page: its own content, the short pieces of that, what follows its heading, its
title and address, its cards, all its text, and its search forms. The link groups follow."""
FACT_LENGTH = 45
"""Facts come in short pieces of text, and prose in long ones."""
LEAD_LENGTH = 500
MAX_GROUPS = 24


class Measures:
    def __init__(self, page: Page, catalogue: Catalogue) -> None:
        self.page, self.catalogue = page, catalogue
        self.groups = _candidates(page)
        path = unquote(page.url.partition("://")[2].partition("/")[2])
        text = f"{page.text}| {page.markup.title} | {re.sub('[0-9]+', ' ', path)}"
        self.matches = catalogue.recogniser.find(text)
        self.priced = self.matches.values[:, catalogue.any_item] == catalogue.price
        self.facts = [span for span in page.own_pieces if span[1] - span[0] <= FACT_LENGTH]
        cards = [[card.span for card in group.cards] for group in self.groups]
        parts: list[Sequence[Span]] = [
            page.own,
            self.facts,
            _lead(page),
            [page.heading, (len(page.text), len(text))],
            [span for spans in cards if len(spans) > 1 for span in spans],
            [(0, len(page.text))],
            [form.span for form in page.forms if form.type == "search"],
            *cards,
        ]
        self.inside, self.lengths = _locate(self.matches.starts, parts)
        self.fit = catalogue.heuristics.fit(self.matches, self.inside, self.lengths)
        types = page.markup.types
        self.declared = np.array(
            [sum(map(ontology.schema.__contains__, types)) for ontology in catalogue.ontologies]
        )

    def grouping(self, part: int, ontology: int) -> float:
        values = self.matches.values[self.inside[part], ontology]
        return self.catalogue.heuristics.grouping(values, ontology)


def _candidates(page: Page) -> list[LinkGroup]:
    """The groups that could lead to items, weightiest first."""

    def weight(group: LinkGroup) -> int:
        return sum(min(c.span[1] - c.span[0], 300) + 40 * bool(c.pictures) for c in group.cards)

    weighed = [(weight(group), group) for group in page.groups if not group.in_menu]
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
