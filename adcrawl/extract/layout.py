"""What a site's detail pages show together: where it keeps each field, where it keeps none, and
what is the same on them all."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from adcrawl.extract.locale import Locale
from adcrawl.extract.mention import MARKUP, SAME, VISIBLE, Mention, squeezed
from adcrawl.extract.ranking import Choice, Ranker
from adcrawl.extract.schema import Schema
from adcrawl.extract.search import Fields, Guide, Mentions, search
from adcrawl.extract.sheet import Sheet
from adcrawl.extract.site_locale import settle, site_locale
from adcrawl.page.clues import Clue, Source, Trait

SAMPLE = 10
"""So many of a site's detail pages are searched in full, to learn from."""
ENOUGH = 3
MOST, FEW = 0.75, 0.25
SURE, FAIR = 0.7, 0.4
HOPELESS = -2
"""A mention with a lower score neither wins nor bears out another."""
WITNESSES = 4
"""A field that has places of its own is read from so many of them."""
NEAR = 15
_Page = TypeVar("_Page")


@dataclass(frozen=True)
class Layout:
    locale: Locale
    constants: frozenset[tuple[str, Any]] = frozenset()
    """Place and text; and field and value, for a field in which items differ."""
    signs: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """For a field and a place, whether the field is kept there."""
    rare: Fields = frozenset()
    """The fields that few of its pages seem to have."""
    guide: Guide = field(default_factory=Guide)

    def marked(self, mention: Mention) -> Mention:
        clue, signs = mention.clue, []
        is_vouched_for = clue.traits & (Trait.OWN | Trait.PAIRED)
        is_constant = (clue.place, clue.text) in self.constants and not is_vouched_for
        if (mention.field, mention.key) in self.constants:
            signs += [SAME] * (SAME not in mention.signs)
        elif is_constant:
            signs.append("same here on all pages")
        if mention.field in self.rare:
            signs.append("rare on this site")
        if sign := self.signs.get((mention.field, clue.place)):
            signs.append(sign)
        is_plain = "whole" in mention.signs or {"label", "paired"}.issubset(mention.signs)
        if self.signs and sign != "usual place" and not is_plain:
            signs.append("odd place")
        return mention.with_signs(*signs) if signs else mention


class _Lesson(NamedTuple):
    clues: list[Clue]
    found: Mentions
    sure: dict[str, Choice]
    places: set[str]


def spread(pages: list[_Page]) -> list[_Page]:
    """The sample to learn from."""
    return pages[:: len(pages) // SAMPLE + 1]


def learn(sheets: list[Sheet], schema: Schema, rankers: Mapping[str, Ranker]) -> Layout:
    layout = Layout(site_locale(sheets, schema))
    # Several addresses may show one item, and that says nothing of what items share.
    sheets = list({_identity(sheet): sheet for sheet in sheets}.values())
    if len(sheets) < ENOUGH:
        return layout
    lessons = _lessons(sheets, schema, layout.locale, Guide())
    constants = _constants(lessons, schema)
    layout, guide = replace(layout, constants=constants), Guide(constants=constants)
    if any(name in schema.amounts for name, _ in constants):  # they sway how the others compare
        lessons = _lessons(sheets, schema, layout.locale, guide)
    filled = Counter[str]()
    for _, found, sure, _ in lessons:
        choices = {
            name: rankers[name].choose(list(map(layout.marked, its))) for name, its in found.items()
        }
        sure.update({name: it for name, it in choices.items() if it.probability > SURE})
        filled.update(name for name, it in choices.items() if it.probability > FAIR)
    rare = {name for name in schema.fields if filled[name] < FEW * len(lessons) - 1}
    bare_places = list(map(_bare_places, lessons))
    signs = _place_signs(lessons, bare_places)
    usual = {it for it, sign in signs.items() if sign == "usual place"}
    bare = Counter(it for places in bare_places for it in places)
    kept: defaultdict[str, Fields] = defaultdict(frozenset)
    for name, place in usual:
        if bare[name, place] >= MOST * sum(
            name in it.sure and place in it.places for it in lessons
        ):
            kept[place] |= {name}
    guide = guide._replace(
        kept=dict(kept),
        possible=_possible(lessons, schema, rankers, kept, {name for name, _ in usual}),
    )
    return replace(
        layout, signs=signs, rare=frozenset(rare) - schema.choices - schema.titles, guide=guide
    )


def _lessons(sheets: list[Sheet], schema: Schema, locale: Locale, guide: Guide) -> list[_Lesson]:
    return [
        _Lesson(
            it.clues,
            search(it.clues, schema, settle(it, locale), guide),
            {},
            {clue.place for clue in it.clues},
        )
        for it in sheets
    ]


def _identity(sheet: Sheet) -> tuple[Clue, ...]:
    return tuple(it for it in sheet.clues if it.source in VISIBLE and 0 <= it.distance < 2 * NEAR)


def _constants(lessons: list[_Lesson], schema: Schema) -> frozenset[tuple[str, Any]]:
    counts, placed = Counter[tuple[str, Any]](), Counter[tuple[str, Any, str]]()
    places = Counter[str]()
    for clues, found, _, its_places in lessons:
        counts.update({(clue.place, clue.text) for clue in clues})
        pictures = (it for it in clues if it.source == Source.PICTURES or "image" in it.label)
        counts.update({("images", url) for clue in pictures for url in clue.text.split("\n")})
        places.update(its_places)
        for name, mentions in found.items():
            its = [it for it in mentions if it.value is not None and schema.fields[name].unique]
            if name in schema.amounts and any(map(_is_offered, its)):
                continue
            counts.update({(name, it.key) for it in its})
            placed.update({(name, it.key, it.clue.place) for it in its})
    # A picture that many have stands in wherever an item has none.
    stand_ins = (
        it for it, n in counts.items() if it[0] == "images" and n >= max(len(lessons) / 2, ENOUGH)
    )
    # A template that only some pages have has its own constants.
    return frozenset(it for it, count in counts.items() if _is_all(count, len(lessons))).union(
        stand_ins,
        (
            it[:2]
            for it, count in placed.items()
            if count > ENOUGH and _is_all(count, places[it[2]])
        ),
    )


def _is_offered(mention: Mention) -> bool:
    """A shop may have one price for all, and its markup then says so of each item."""
    is_stated = mention.clue.source in MARKUP and "label" in mention.signs
    return is_stated and "context elsewhere" not in mention.signs and "unseen" not in mention.signs


def _is_all(count: int, total: int) -> bool:
    return count >= total - total // 8


def _place_signs(
    lessons: list[_Lesson], bare_places: list[set[tuple[str, str]]]
) -> dict[tuple[str, str], str]:
    """A place is a field's if, on the pages that have it, it holds their surest value."""
    differed, agreed = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    values: defaultdict[tuple[str, str], set[Any]] = defaultdict(set)
    for lesson, bare in zip(lessons, bare_places, strict=True):
        sure = lesson.sure
        places = {(name, it.clue.place) for name in sure for it in sure[name].mentions}
        places |= bare
        differed.update(
            {(name, it.clue.place) for name in sure for it in lesson.found[name]} - places
        )
        agreed.update(places)
        for name, place in places:
            values[name, place].add(sure[name].best.key)
    signs = {
        it: "misleading place" for it, n in differed.items() if n >= ENOUGH and agreed[it] < FEW * n
    }
    for (name, place), count in agreed.items():
        chances = sum(place in it.places and name in it.sure for it in lessons)
        if len(values[name, place]) > 1 and count >= MOST * chances:
            signs[name, place] = "usual place"
    return signs


def _bare_places(lesson: _Lesson) -> set[tuple[str, str]]:
    """Field and place, where a line is the field's value and nothing more."""
    fields = defaultdict(list)
    for name, choice in lesson.sure.items():
        key = choice.best.key
        fields[f"{key:.0f}" if isinstance(key, int | float) and not key % 1 else key].append(name)
    lines = (clue for clue in lesson.clues if clue.source in (Source.TEXT, Source.CARD))
    return {(name, clue.place) for clue in lines for name in fields.get(squeezed(clue.text), ())}


def _possible(
    lessons: list[_Lesson],
    schema: Schema,
    rankers: Mapping[str, Ranker],
    kept: Mapping[str, Fields],
    settled: set[str],
) -> dict[str, Fields]:
    """For each kind of place that is well known, the fields that could be there."""
    seen = Counter(kind for lesson in lessons for kind in {clue.kind for clue in lesson.clues})
    possible = {kind: set[str]() for kind, count in seen.items() if count >= ENOUGH}
    # A field with no place of its own may turn up in any line near the top, and so may "Sold".
    homeless = set[str]().union(*(it.sure for it in lessons)) - settled
    for clues, found, sure, _ in lessons:
        labelled = {(name, it.clue.place) for name, its in found.items() for it in its}
        for clue in clues:
            bare = (name for name in kept.get(clue.place, ()) if (name, clue.place) not in labelled)
            possible.get(clue.kind, set()).update(bare)
            if clue.source in (Source.TEXT, Source.TITLE) and abs(clue.distance) < NEAR:
                possible.get(clue.kind, set()).update(homeless, schema.choices)
        for name, mentions in found.items():
            if name in sure and name not in homeless:
                mentions = sure[name].mentions[:WITNESSES]
            for mention in mentions:
                if rankers[name].score(mention) > HOPELESS:
                    possible.get(mention.clue.kind, set()).add(name)
    return {kind: frozenset(fields) for kind, fields in possible.items()}
