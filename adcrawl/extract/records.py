"""From a page's clues to its record."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from adcrawl.extract.layout import Layout, learn, settle
from adcrawl.extract.locale import Locale
from adcrawl.extract.pictures import find_pictures
from adcrawl.extract.schema import Schema
from adcrawl.extract.search import Choice, Mentions, choose, searcher_of
from adcrawl.extract.sheet import Sheet
from adcrawl.extract.weights import Weights, shipped_weights
from adcrawl.page.clues import Clue, Source, Trait
from adcrawl.verticals.fields import Field

BAR = 0.45
"""A value that is less likely is left out."""
BARS = {"title": 0.1, "prose": 0.2}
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
        self._schema, self._searcher = schema, searcher_of(schema)
        model = model or shipped_weights()
        self._weights = {name: Weights(field, model) for name, field in schema.fields.items()}
        self.layout = learn(sample, self._searcher, self._choose)

    def record(self, sheet: Sheet) -> dict[str, Any]:
        return {name: it.value for name, it in self.values(sheet).items()}

    def values(self, sheet: Sheet) -> dict[str, Value]:
        """An unknown field is left out."""
        layout, locale = self.layout, settle(sheet, self.layout.locale)
        choices = self._choose(self._searcher.search(sheet.clues, locale, layout.places), layout)
        values: dict[str, Value] = {}
        for name, field in self._schema.fields.items():
            if field.type == "images":
                if pictures := find_pictures(sheet, self._schema, layout.constants):
                    values[name] = Value(pictures[0], _origin(pictures[1]))
            elif (choice := choices.get(name)) and choice.probability > BARS.get(field.type, BAR):
                values |= _columns(field, choice, locale)
        _reconcile(values)
        if attributes := dict(self._attributes(sheet)):
            values["attributes"] = Value(attributes, "the page's labelled values")
        return values

    def _choose(self, found: Mentions, layout: Layout) -> dict[str, Choice]:
        fields = self._schema.fields
        return {
            name: choose(list(map(layout.marked, its)), self._weights[name], fields[name].usual)
            for name, its in found.items()
        }

    def _attributes(self, sheet: Sheet) -> Iterator[tuple[str, str]]:
        labels: set[str] = set()
        for clue in sheet.clues:
            if (
                clue.traits & (Trait.PAIRED | _NOT_THE_ITEMS) == Trait.PAIRED
                and clue.source in (Source.TEXT, Source.JSON_LD, Source.MICRODATA)
                and (clue.place, clue.text) not in self.layout.constants
                and clue.label.lower() not in labels
                and len(labels) < MAX_ATTRIBUTES
                and not self._schema.naming(clue.context).is_elsewhere
            ):
                labels.add(clue.label.lower())
                yield clue.label, clue.text


def _columns(field: Field, choice: Choice, locale: Locale) -> dict[str, Value]:
    value = choice.best.value
    origin = f"{_origin(choice.best.clue)}, {choice.probability:.0%}"
    if "usual place" in choice.best.signs:
        origin += ", where the site keeps it"
    if value is None:
        return {}
    extras = {
        f"{field.name}_unit": choice.extra("unit") or locale.usual_unit(field.type),
        "currency": choice.extra("currency") or locale.currency * (field.type == "money"),
        field.period: choice.extra("period") if field.period else "",
    }
    columns = {field.name: Value(list(value) if isinstance(value, tuple) else value, origin)}
    return columns | {name: Value(it, f"with {field.name}") for name, it in extras.items() if it}


def _reconcile(values: dict[str, Value]) -> None:
    """What one field says of another."""
    if "price_period" in values and "offer" not in values:
        values["offer"] = Value("rent", "from price_period")
    if "plot_area" in values and values["plot_area"][0] == values.get("floor_area", (0,))[0]:
        del values["floor_area"]
        values.pop("floor_area_unit", None)
    if values.get("availability", ("",))[0] == "out_of_stock":
        values.pop("status", None)
    if ("latitude" in values) != ("longitude" in values):
        values.pop("latitude", None)
        values.pop("longitude", None)


def _origin(clue: Clue) -> str:
    return clue.source if clue.place == clue.source else f"{clue.source}: {clue.place}"
