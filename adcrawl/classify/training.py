"""Fit the general models on a labelled corpus."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape

import numpy as np

from adcrawl.classify.blend import Blend, fit_blend
from adcrawl.classify.corpus import Example
from adcrawl.classify.features import fit_table, group_features, kind_features, topic_features
from adcrawl.classify.general import KINDS, GeneralModels
from adcrawl.classify.measures import Measures
from adcrawl.page import read_page
from adcrawl.verticals import Catalogue
from adcrawl.verticals.heuristics import Floats
from adcrawl.verticals.ontology import Frame, ObjectSet

Sample = tuple[Floats, int, float]
"""Features, class and weight."""
THIN_SHARE = 0.3
"""Each page is also read with this share of the vocabulary, as one in a rarer language would be."""


@dataclass(frozen=True)
class Lesson:
    """An example, read with one catalogue."""

    example: Example
    measures: Measures
    weight: float
    is_thin: bool

    @cached_property
    def table(self) -> Floats:
        return fit_table(self.measures)

    @property
    def ontology(self) -> int:
        return self.measures.catalogue.names.index(self.example.vertical)


def prepare(examples: Sequence[Example], catalogue: Catalogue) -> list[Lesson]:
    # An address alone is no item: sites answer with empty shells and bot walls at any address.
    blanks = [
        replace(example, page=read_page(example.page.url, ""), kind="other", site="", weight=1)
        for example in examples[::40]
    ]
    chance = random.Random(0)
    bare = [_bare(example, chance) for example in examples[::2] if example.kind != "srp"]
    examples = [*examples, *blanks]
    sizes = Counter((example.site, example.kind) for example in examples)
    thin = [_thinned(catalogue, random.Random(seed)) for seed in range(8)]
    lessons = []
    for number, example in enumerate(examples):
        weight = sizes[example.site, example.kind] ** -0.5 * example.weight
        lessons += [
            Lesson(example, Measures(example.page, catalogue), weight, is_thin=False),
            Lesson(example, Measures(example.page, thin[number % len(thin)]), weight / 2, True),
        ]
    for example in bare:
        weight = sizes[example.site, example.kind] ** -0.5 * example.weight
        lessons.append(Lesson(example, Measures(example.page, catalogue), weight / 2, True))
    return lessons


def _bare(example: Example, chance: random.Random) -> Example:
    """The start of its text in a blank template, so that no page is an item for being short."""
    page, left, pieces = example.page, chance.randint(300, 2000), []
    for start, stop in page.own_pieces:
        if start >= page.heading[1] and left > 0:
            pieces.append(f"<p>{escape(page.text[start:stop][:left])}")
            left -= stop - start
    title = escape(page.heading_text or page.title)
    html = (
        f"<title>{title}</title><h1>{title}</h1>{'<img>' * chance.randint(0, 4)}{''.join(pieces)}"
    )
    path = chance.choice(["p/10482", "view?id=7", "a-b-c-d", "x/a-b-c.html"])
    return replace(example, page=read_page(f"http://site.test/{path}", html))


def train(lessons: Sequence[Lesson]) -> GeneralModels:
    topic = _fit((s for lesson in lessons for s in _topic_samples(lesson)), trees=50)
    views = [(lesson, *view) for lesson in lessons for view in _views(lesson, topic)]
    group = _fit((s for view in views for s in _group_samples(*view)), trees=80)
    srps = [view for view in views if view[0].example.kind == "srp"]
    results = _fit((s for view in srps for s in _group_samples(*view)), trees=60)
    kind = _fit((_kind_sample(*view, group) for view in views), trees=100)
    return GeneralModels(topic, group, results, kind)


def _fit(samples: Iterable[Sample], trees: int) -> Blend:
    rows, labels, weights = map(np.array, zip(*samples, strict=True))
    return fit_blend(rows, labels, weights, trees)


def _topic_samples(lesson: Lesson) -> Iterator[Sample]:
    if lesson.example.kind == "other":
        return
    catalogue = lesson.measures.catalogue
    wider = catalogue.ontologies[lesson.ontology].kind_of
    for ontology, row in enumerate(topic_features(lesson.measures, lesson.table)):
        if catalogue.names[ontology] not in wider:
            yield row, ontology == lesson.ontology, lesson.weight


def _views(lesson: Lesson, topic: Blend) -> Iterator[tuple[int, float]]:
    """Each ontology that a crawl might read the page with, and its weight."""
    yield lesson.ontology, lesson.weight
    if lesson.is_thin:
        return
    yield lesson.measures.catalogue.any_item, lesson.weight / 2
    if lesson.example.kind == "other":
        fits = topic.predict(topic_features(lesson.measures, lesson.table))[:, 1]
        if fits.max() >= 0.5 and fits.argmax() != lesson.ontology:
            yield int(fits.argmax()), lesson.weight / 2


def _group_samples(lesson: Lesson, ontology: int, weight: float) -> Iterator[Sample]:
    groups, example = lesson.measures.groups, lesson.example
    rows = group_features(lesson.measures, lesson.table, ontology)
    for place, (group, row) in enumerate(zip(groups, rows, strict=True)):
        known = [v for card in group.cards if (v := example.is_item(card.url)) is not None]
        pictured = sum(card.pictures > 0 for card in group.cards)
        if not known and example.kind == "srp" and place == 0 and pictured > 4:
            known = [True]  # the weightiest pictured cards of a result page are its results
        if known:
            yield row, sum(known) * 2 > len(known), weight * min(len(group.cards), 16) ** 0.5


def _kind_sample(lesson: Lesson, ontology: int, weight: float, group: Blend) -> Sample:
    scores = group.predict(group_features(lesson.measures, lesson.table, ontology))[:, 1]
    row = kind_features(lesson.measures, lesson.table, ontology, scores)
    return row, KINDS.index(lesson.example.kind), weight


def _thinned(catalogue: Catalogue, chance: random.Random) -> Catalogue:
    def some(terms: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(term for term in terms if chance.random() < THIN_SHARE)

    def thin(object_set: ObjectSet) -> ObjectSet:
        own = object_set.own
        return replace(object_set, own=Frame(some(own.values), own.patterns, some(own.keywords)))

    return Catalogue(
        [
            replace(
                ontology, names=thin(ontology.names), objects=tuple(map(thin, ontology.objects))
            )
            for ontology in catalogue.ontologies
        ]
    )
