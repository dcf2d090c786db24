"""From a page's clues to its record."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from adcrawl.extract.crosschecks import FIRST, checked, implied
from adcrawl.extract.layout import Layout, learn
from adcrawl.extract.locale import Locale
from adcrawl.extract.pictures import find_pictures
from adcrawl.extract.ranking import Choice, Ranker, shipped_model
from adcrawl.extract.schema import Schema
from adcrawl.extract.search import Mentions, search
from adcrawl.extract.sheet import Sheet
from adcrawl.extract.site_locale import settle
from adcrawl.page.clues import Clue, Source, Trait
from adcrawl.verticals.fields import Field

BAR = 0.5
"""A value that is less likely is left out."""
BARS = {"title": 0.03, "prose": 0.2}
"""Their rivals are mostly other wordings of the same."""
MAX_ATTRIBUTES = 80
_NOT_THE_ITEMS = Trait.ELSEWHERE | Trait.MENU | Trait.LISTED | Trait.STRUCK


class Value(NamedTuple):
    value: Any
    origin: str
    """Where it came from, for a person to read."""


class Extractor:
    """Makes the records of one site, from what a sample of its detail pages shows."""

    def __init__(
        self, schema: Schema, sample: list[Sheet], model: Mapping[str, float] | None = None
    ) -> None:
        self._schema, model = schema, model or shipped_model()
        self.rankers = {name: Ranker(field, model) for name, field in schema.fields.items()}
        self.layout = learn(sample, schema, self.rankers)

    def record(self, sheet: Sheet) -> dict[str, Any]:
        return {name: it.value for name, it in self.values(sheet).items()}

    def values(self, sheet: Sheet) -> dict[str, Value]:
        """An unknown field is left out."""
        schema, layout = self._schema, self.layout
        locale = settle(sheet, layout.locale)
        choices = self._choose(search(sheet.clues, schema, locale, layout.guide), layout)
        values: dict[str, Value] = {}
        for name, field in schema.fields.items():
            if name in choices:
                values |= _columns(field, choices[name], locale)
            elif field.type == "images" and (
                found := find_pictures(sheet, schema, layout.constants)
            ):
                values[name] = Value(found[0], _origin(found[1]))
        changes = implied({name: it.value for name, it in values.items()})
        values |= {name: Value(it, "from the other fields") for name, it in changes.items()}
        values["attributes"] = Value(dict(self._attributes(sheet)) or None, "labelled values")
        return {name: it for name, it in values.items() if it.value is not None}

    def _choose(self, found: Mentions, layout: Layout) -> dict[str, Choice]:
        choices: dict[str, Choice] = {}
        known: dict[str, Any] = {}
        for name in sorted(found, key=lambda name: name not in FIRST):
            if not (mentions := checked(name, found[name], known)):
                continue
            choice = self.rankers[name].choose(list(map(layout.marked, mentions)))
            bar = BARS.get(self._schema.fields[name].type, BAR)
            if choice.probability > bar and choice.best.value is not None:
                choices[name], known[name] = choice, choice.best.value
        return choices

    def _attributes(self, sheet: Sheet) -> Iterator[tuple[str, str]]:
        labels: set[str] = set()
        for clue in sheet.clues:
            if (
                clue.traits & (Trait.PAIRED | _NOT_THE_ITEMS) == Trait.PAIRED
                and clue.source in (Source.TEXT, Source.JSON_LD, Source.MICRODATA)
                and (clue.place, clue.text) not in self.layout.constants
                and not (clue.traits & Trait.LINK and clue.text.isdecimal())
                and clue.label.lower() not in labels
                and len(labels) < MAX_ATTRIBUTES
                and not self._schema.naming(clue.context).is_elsewhere
            ):
                labels.add(clue.label.lower())
                yield clue.label, clue.text


def _columns(field: Field, choice: Choice, locale: Locale) -> dict[str, Value]:
    def extra(name: str) -> str:
        sound = (it for it in choice.mentions[1:] if "periodic in a sale" not in it.signs)
        return next(filter(None, (it.extras.get(name) for it in (choice.best, *sound))), "")

    value = choice.best.value
    origin = f"{_origin(choice.best.clue)}, {choice.probability:.0%}"
    if "usual place" in choice.best.signs:
        origin += ", where the site keeps it"
    extras = {
        f"{field.name}_unit": extra("unit") or locale.usual_unit(field.type),
        "currency": extra("currency") or locale.currency * (field.type == "money"),
        field.period: extra("period") if field.period else "",
    }
    columns = {field.name: Value(list(value) if isinstance(value, tuple) else value, origin)}
    return columns | {name: Value(it, f"with {field.name}") for name, it in extras.items() if it}


def _origin(clue: Clue) -> str:
    return clue.source if clue.place == clue.source else f"{clue.source}: {clue.place}"
