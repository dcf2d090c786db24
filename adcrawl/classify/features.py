"""What the general models see. Nothing here depends on a language, a site or a vertical."""

import re
from collections import Counter
from itertools import chain

import numpy as np

from adcrawl.classify.measures import (
    CARDS,
    FACTS,
    FOLDERS,
    LEAD,
    NAME,
    OWN,
    SECTION,
    WHOLE,
    Measures,
)
from adcrawl.page.urls import address
from adcrawl.verticals.heuristics import Floats

_DIGIT = re.compile(r"\d")
_FACET = re.compile(r"\(\d[\d,. ]*\) $")
_DATED = re.compile(r"/20[0-3]\d[/-][01]\d")
FULL_PAGE = 25
"""More cards than this say no more: the longest groups are indexes of places or makes."""
LIST_LENGTH = 7
"""A detail page seldom shows more other items than this."""
BLANK = 100
"""A page with less text of its own is a shell, an error or a bare list."""
PROSE_LENGTH = 160


def fit_table(measures: Measures) -> Floats:
    """The ontology measures on comparable scales, by measure, part of the page and ontology."""
    fit = measures.fit
    counts = np.log1p([fit.density * 30, fit.variety, fit.mass, fit.names])
    return np.concatenate([counts, [fit.expected_values, fit.coverage]])


def topic_features(measures: Measures, table: Floats) -> Floats:
    """A row for each vertical: how well the page fits it, and how much better than any other."""
    verticals = measures.catalogue.verticals
    own = table[:, [OWN, FACTS, LEAD, NAME, FOLDERS, CARDS, WHOLE], :verticals].reshape(
        -1, verticals
    )
    own = np.vstack([own, measures.declared[:verticals] > 0])
    second, best = np.sort(own)[:, -2:].T[:, :, None]
    return np.vstack([own, own - np.where(own == best, second, best)]).T


def group_features(measures: Measures, table: Floats, ontology: int) -> Floats:
    """A row for each link group."""
    page, groups = measures.page, measures.groups
    if not groups:
        return np.zeros((0, 0))
    here = address(page.url)
    rows, patterns, looks = [], [], []
    for group in groups:
        cards = group.cards[:: len(group.cards) // 8 + 1]
        links = [address(card.url) for card in cards]
        pattern, same = Counter([link.pattern for link in links]).most_common(1)[0]
        patterns.append(pattern)
        looks.append((group.in_aside, same / len(cards), pattern == here.pattern))
        rows.append(
            [
                (
                    card.span[1] - card.span[0],
                    card.label,
                    card.anchors,
                    card.other_links,
                    card.pictures,
                    card.elements,
                    link.words,
                    len(link.segments),
                    len(link.parameters),
                    card.pictures > 0,
                    card.link_has_picture,
                    card.link_has_heading,
                    link.has_id,
                    link.host == here.host,
                    link.segments == here.segments,
                    card.url in page.pager.pages,
                )
                for card, link in zip(cards, links, strict=True)
            ]
        )
    sampled = np.array(list(map(len, rows)))
    cells = np.fromiter(chain.from_iterable(chain.from_iterable(rows)), float)
    cells = np.log1p(cells.reshape(sampled.sum(), -1))
    firsts = np.cumsum(sampled) - sampled
    means = np.add.reduceat(cells, firsts) / sampled[:, None]
    spread = np.add.reduceat(np.abs(cells - np.repeat(means, sampled, axis=0))[:, [0, 5]], firsts)

    sizes = np.array([len(group.cards) for group in groups])
    values = measures.matches.values[:, ontology] > 0
    telling = measures.matches.telling[:, ontology] > 0
    found = (
        measures.inside[measures.cards].astype(float)
        @ np.array([values, telling, measures.priced], float).T
    )
    each = np.log1p(found / sizes[:, None])
    totals = np.column_stack(
        [sizes, measures.lengths[measures.cards], np.expm1(means[:, 5]) * sizes, found]
    )
    weights = totals * np.minimum(FULL_PAGE / sizes, 1)[:, None]
    alike = np.equal.outer(patterns, patterns)
    kin = alike @ weights
    named = _named(measures, ontology)
    starts, stops = np.array([group.cards[0].span for group in groups]).T
    share_a_card = (starts[:, None] <= stops - 1) & (stops[:, None] - 1 >= starts)
    prominence = means[:, [1, 2, 10, 11]]
    return np.column_stack(
        [
            means,
            spread / sampled[:, None],
            looks,
            np.log(np.minimum(sizes, FULL_PAGE)),
            np.log(np.minimum(kin[:, 0], FULL_PAGE)),
            means[:, 0] - means[:, 1],
            means[:, [0, 1, 5]] - (means[:, [0, 1, 5]] * (sizes > 2)[:, None]).max(axis=0),
            measures.lengths[measures.cards] / max(len(page.text), 1),
            each,
            prominence
            - np.maximum((share_a_card[:, :, None] * prominence).max(axis=1), prominence),
            weights / (weights.max(axis=0) + 1),
            kin / (kin.max(axis=0) + 1),
            table[:, measures.cards, ontology].T,
            table[:3, measures.cards, measures.catalogue.editorial].T,
            named[measures.targets],
            np.tile(named[[NAME, FOLDERS, SECTION]].ravel(), (len(groups), 1)),
            np.full(len(groups), ontology == measures.catalogue.any_item),
        ]
    )


def kind_features(measures: Measures, table: Floats, ontology: int, scores: Floats) -> Floats:
    """One row. `scores` says of each link group how surely it leads to items."""
    catalogue = measures.catalogue
    declared = measures.declared[
        [ontology, catalogue.any_item, catalogue.editorial, catalogue.results]
    ]
    parts = [OWN, LEAD, NAME]
    return np.concatenate(
        [
            np.log1p(_layout(measures)),
            np.log1p(_listing(measures, scores)),
            table[:, [*parts, FACTS, CARDS], ontology].ravel(),
            table[:, parts, catalogue.editorial].ravel(),
            table[:2, parts, catalogue.any_item].ravel(),
            table[[1, 5]][:, [OWN, LEAD, WHOLE], catalogue.results].ravel(),
            _named(measures, ontology)[[NAME, FOLDERS, SECTION]].ravel(),
            np.log1p(np.minimum(declared, 8)),
            declared > 0,
            np.log1p(measures.fit.lookalikes[[OWN, LEAD], ontology]),
            np.log1p(measures.inside[[OWN, FACTS, LEAD, CARDS]].astype(float) @ measures.priced),
            [measures.grouping(OWN, ontology), ontology == catalogue.any_item],
        ]
    )


def _named(measures: Measures, ontology: int) -> Floats:
    """For each part: does it name the vertical's items, or pages that list nothing, or results?"""
    catalogue, fit = measures.catalogue, measures.fit
    named = fit.names[:, [ontology, catalogue.editorial, catalogue.results]]
    named[:, 1] += fit.lookalikes[:, ontology]
    return np.minimum(named, 1)


def _layout(measures: Measures) -> list[float]:
    page = measures.page
    here, tags, types = address(page.url), page.own_tags, page.markup.types
    lengths = [stop - start for start, stop in page.own_pieces]
    own = sum(lengths) + 1
    short = [page.text[start:stop] for start, stop in measures.facts]
    heading = page.heading_text
    pictured = max((sum(c.pictures > 0 for c in g.cards) for g in measures.groups), default=0)
    forms = Counter(form.type for form in page.forms)
    return [
        own,
        own < BLANK,
        own / (len(page.text) + 1),
        len(short),
        sum(map(bool, map(_DIGIT.search, short))),
        sum(piece.endswith(": ") for piece in short),
        sum(length for length in lengths if length > PROSE_LENGTH) / own,
        sum(length > PROSE_LENGTH for length in lengths),
        *(tags[tag] for tag in ("img", "a", "p", "li", "h1", "h2", "iframe", "time", "button")),
        tags["h3"] + tags["h4"],
        tags["dt"] + tags["tr"],
        page.picture_links,
        len(heading),
        bool(_DIGIT.search(heading)),
        heading[:1].isdigit(),
        "?" in heading,
        _is_a_name(heading),
        _is_a_name(re.split(r" [-|] |'s ", page.markup.title)[0]),
        len(page.markup.title),
        len(here.segments),
        not here.segments and not here.parameters,
        len(here.parameters),
        here.words,
        here.has_id,
        here.pattern.endswith("#") and not page.pager.pages,
        here.pattern.endswith("#") and bool(page.pager.pages),
        bool(_DATED.search(page.url)),
        page.pager.next_page is not None,
        len(page.pager.pages) > 1,
        *(forms[kind] > 0 for kind in ("search", "contact", "basket")),
        "og:article" in types,
        page.markup.embedded_prices,
        page.markup.embedded_prices > LIST_LENGTH,
        pictured,
        pictured > LIST_LENGTH,
        int(measures.priced.sum()),
        len(page.links),
        page.repeated_text / own,
        page.repeated_text // 200,
        sum(map(bool, map(_FACET.search, short))) // 3,
        len(page.text),
    ]


def _is_a_name(text: str) -> bool:
    """A few capitalised words, as of a person, a book or a house."""
    words = text.split()
    return 2 <= len(words) <= 4 and all(
        word[0].isupper() and word[-1] not in "0123456789:" for word in words
    )


def _listing(measures: Measures, scores: Floats) -> list[float]:
    """How much of the page is a list of items, and how much comes before that list."""
    if not len(scores):
        return [0] * 9
    page = measures.page
    sizes = np.array([len(group.cards) for group in measures.groups])
    best = int(np.argmax(scores * np.log1p(sizes)))
    first = measures.groups[best].cards[0]
    top, bottom = page.heading[0], first.span[0]
    before = sum(max(min(stop, bottom) - max(start, top), 0) for start, stop in page.own)
    listed = float(scores @ measures.lengths[measures.cards])
    return [
        scores[best],
        scores @ sizes,
        scores[best] * sizes[best],
        listed / (listed + measures.lengths[OWN] + 1),
        scores[best] * np.log1p(before),
        scores[best] * (before < 300),
        scores[best] * (address(first.url).pattern == address(page.url).pattern),
        float((1 - scores) @ measures.lengths[measures.cards]) / (len(page.text) + 1),
        len(scores),
    ]
