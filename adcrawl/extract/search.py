"""Find the mentions of a vertical's fields on a page."""

from collections import defaultdict
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from adcrawl.extract.comparison import Backdrop, compared
from adcrawl.extract.locale import Locale
from adcrawl.extract.mention import (
    MACHINE,
    SAME,
    Mention,
    key_of,
    naming_signs,
    place_signs,
    squeezed,
)
from adcrawl.extract.readers import Found, Subject, read
from adcrawl.extract.schema import Schema
from adcrawl.page.clues import Clue, Source, Trait

MAX_MENTIONS = 150
"""Of one field on one page."""
Mentions = dict[str, list[Mention]]
Fields = frozenset[str]


class Guide(NamedTuple):
    """What is known of the places on a site's pages."""

    kept: Mapping[str, Fields] = {}
    """The fields that are kept at a place, so that it needs no label."""
    possible: Mapping[str, Fields] = {}
    """The only fields worth looking for in a kind of place. Other kinds are searched in full."""
    constants: Container[tuple[str, Any]] = ()
    """Field and value, where that is the same on all pages though items differ in the field."""


def search(clues: list[Clue], schema: Schema, locale: Locale, guide: Guide) -> Mentions:
    backdrop, found = Backdrop(clues), defaultdict[str, list[Mention]](list)
    every, naming = frozenset(schema.fields), schema.naming
    for clue in clues:
        source, place, text, label, hints, context, traits, distance = clue
        if source == Source.PICTURES or not (wanted := guide.possible.get(clue.kind, every)):
            continue
        named = frozenset((*naming(label).named, *naming(hints).named, *guide.kept.get(place, ())))
        if source == Source.TEXT and not wanted.isdisjoint(schema.titles):
            named = _with_titles(clue, named, schema.titles, backdrop.title)
        subject = Subject(schema, locale, source, text, label, hints, traits, named)
        for name, key, (value, signs, extras) in _read(subject, wanted):
            words, is_paired = (label, hints, context), bool(traits & Trait.PAIRED)
            signs += place_signs(source, traits, min(max(distance, -30), 200))
            signs += naming_signs(schema, name, words, source in MACHINE, is_paired)
            if (name, key) in guide.constants:
                signs += (SAME,)
            found[name].append(Mention(name, value, key, clue, signs, extras))
    return {
        name: list(compared(schema.fields[name], mentions[:MAX_MENTIONS], backdrop))
        for name, mentions in found.items()
    }


@lru_cache(maxsize=1 << 11)
def _read(subject: Subject, wanted: Fields) -> list[tuple[str, Any, Found]]:
    """A site's pages share most of their lines."""
    fields = (field for name, field in subject.schema.fields.items() if name in wanted)
    return [(field.name, key_of(it.value), it) for field in fields for it in read(field, subject)]


def _with_titles(clue: Clue, named: Fields, titles: Fields, page_title: str) -> Fields:
    """A line may be the item's title if it is in the page's, or stands out at the top."""
    if clue.traits & Trait.HEADING:  # the whole heading is a clue of its own
        return named - titles if clue.distance or clue.traits & Trait.PAIRED else named
    is_top = clue.traits & Trait.PROMINENT and -3 < clue.distance < 12
    is_in_title = clue.distance < 60 and len(key := squeezed(clue.text)) > 3 and key in page_title
    return named | titles if is_top or is_in_title else named
