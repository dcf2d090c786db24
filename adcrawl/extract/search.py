"""Find every mention of a vertical's fields on a page, and rank each field's values."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from adcrawl.extract.amounts import Amounts
from adcrawl.extract.comparison import Page, compared
from adcrawl.extract.locale import Locale
from adcrawl.extract.mention import Mention, Setting, squeezed
from adcrawl.extract.schema import Schema
from adcrawl.extract.words import Words
from adcrawl.page.clues import Clue, Source, Trait

MAX_MENTIONS = 150
"""Of one field on one page."""
Mentions = dict[str, list[Mention]]


class Choice(NamedTuple):
    """A field's likeliest value."""

    mentions: list[Mention]
    """Of that value, the best first."""
    probability: float

    @property
    def best(self) -> Mention:
        return self.mentions[0]

    def extra(self, name: str) -> str:
        return next(filter(None, (it.extras.get(name) for it in self.mentions)), "")


class Searcher:
    def __init__(self, schema: Schema) -> None:
        self.schema, self.amounts, self._words = schema, Amounts(schema), Words(schema)
        self._titles = [f.name for f in schema.fields.values() if f.type == "title"]

    def search(
        self, clues: list[Clue], locale: Locale, places: Mapping[str, frozenset[str]] = {}
    ) -> Mentions:
        """`places` has the fields that the site is known to keep at each place."""
        page, found = Page(clues), defaultdict[str, list[Mention]](list)
        for clue in clues:
            if clue.source != Source.PICTURES:
                for mention in self._mentions(clue, locale, page, places.get(clue.place)):
                    found[mention.field].append(mention)
        fields = self.schema.fields
        return {
            name: list(compared(fields[name], mentions[:MAX_MENTIONS], page))
            for name, mentions in found.items()
        }

    def _mentions(
        self, clue: Clue, locale: Locale, page: Page, learned: frozenset[str] | None
    ) -> Iterator[Mention]:
        naming = self.schema.naming
        label, hints = naming(clue.label), naming(clue.hints)
        named = frozenset((*label.named, *hints.named, *(learned or ())))
        if clue.source == Source.TEXT and not clue.traits & Trait.HEADING:
            key = squeezed(clue.text)
            is_top = clue.traits & Trait.PROMINENT and -3 < clue.distance < 12
            if is_top or (len(key) > 3 and key in page.title and clue.distance < 60):
                named = named.union(self._titles)
        setting = Setting(clue, label, hints, naming(clue.context), named)
        yield from self.amounts.mentions(setting, locale)
        yield from self._words.mentions(setting, locale)


searcher_of = cache(Searcher)


def choose(mentions: list[Mention], weights: Mapping[str, float], usual: str = "") -> Choice:
    """A value scores what its best mention does, and having no value scores 0.

    The `usual` value is stated out of habit, as "for sale" is over a sold home, so any other that
    is likely in itself goes first.
    """
    values: defaultdict[Any, list[tuple[float, Mention]]] = defaultdict(list)
    scored = [(sum(map(weights.__getitem__, it.signs)), it) for it in mentions]
    for score, mention in sorted(scored, key=lambda pair: -pair[0]):
        values[mention.key].append((score, mention))
    if usual and any(its[0][0] > 0 for key, its in values.items() if key != usual):
        values.pop(usual, None)
    (key, best), *others = values.items()
    rivals = [0, *(its[0][0] for other, its in others if not _overlap(key, other))]
    odds = sum(math.exp(score - best[0][0]) for score in rivals)
    return Choice([mention for _, mention in best], 1 / (1 + odds))


def _overlap(one: Any, other: Any) -> bool:
    """ "Leeds" and "Leeds, UK" are no rivals."""
    return isinstance(one, str) and isinstance(other, str) and (one in other or other in one)
