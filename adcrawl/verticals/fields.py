"""The fields of a vertical's records, as its file declares them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from adcrawl.verticals.table import Table

Terms = tuple[str, ...]
FIGURES = ("money", "area", "distance", "integer", "number", "year")
TYPES: Terms = (*FIGURES, "coordinate", "date", "text", "names", "term", "code", "isbn", "country")
TYPES += ("choice", "title", "prose", "images")
COMMON = ("title", "description", "images", "reference", "status")
_TERMS = ("labels", "weak", "unless", "none", "values")
_WORDS = ("type", "objects", "usual", "period", "end", "follows")
_KEYS = {*_TERMS, *_WORDS, "choices", "patterns", "range", "unique", "labelled"}


@dataclass(frozen=True)
class Field:
    """docs/records.md says what each part means."""

    name: str
    type: str = ""
    objects: str = ""
    labels: Terms = ()
    weak: Terms = ()
    unless: Terms = ()
    none: Terms = ()
    values: Terms = ()
    patterns: Terms = ()
    choices: tuple[tuple[str, Terms], ...] = ()
    usual: str = ""
    period: str = ""
    end: str = ""
    follows: str = ""
    range: tuple[float, float] = (0, math.inf)
    unique: bool = False
    labelled: bool = False

    @property
    def columns(self) -> Terms:
        """What it fills in a record."""
        extras = {"money": "currency", "area": f"{self.name}_unit", "distance": f"{self.name}_unit"}
        return tuple(filter(None, (self.name, extras.get(self.type), self.period)))


def parse_shared_fields(text: str, source: str) -> dict[str, Field]:
    root = Table.parse(text, source)
    return {name: _field(root.table(name, _KEYS), Field(name)) for name in root.data}


def parse_fields(root: Table, shared: Mapping[str, Field]) -> tuple[Field, ...]:
    """A field with the name of a shared one adds to that."""
    tables, objects = root.table("fields"), root.table("objects").data
    fields = []
    for name in dict.fromkeys([*COMMON[:1], *tables.data, *COMMON]):
        table = tables.table(name, _KEYS)
        field = _field(table, shared.get(name) or Field(name))
        if name == "attributes" or not name.isidentifier():
            raise tables.mistake(name, "a field's name is letters, digits and _, not 'attributes'")
        if field.objects and field.objects not in objects:
            raise table.mistake("objects", f"there is no [objects.{field.objects}]")
        if field.follows and field.follows not in tables.data:
            raise table.mistake("follows", f"there is no [fields.{field.follows}]")
        fields.append(field)
    return tuple(fields)


def _field(table: Table, base: Field) -> Field:
    data, choices = table.data, table.table("choices")
    added = {key: getattr(base, key) + table.terms(key) for key in _TERMS}
    words = {key: str(data[key]) for key in _WORDS if key in data}
    bounds = data.get("range", list(base.range))
    if not isinstance(bounds, list) or [isinstance(n, int | float) for n in bounds] != [True] * 2:
        raise table.mistake("range", "expected the least and the most, such as [0, 50]")
    field = replace(
        base,
        **added,
        **words,  # type: ignore[arg-type]
        patterns=base.patterns + table.patterns(),
        choices=base.choices + tuple((name, choices.terms(name)) for name in choices.data),
        range=(bounds[0], bounds[1]),
        unique=bool(data.get("unique", base.unique)),
        labelled=bool(data.get("labelled", base.labelled)),
    )
    if field.type not in TYPES:
        raise table.mistake("type", f"choose from {', '.join(TYPES)}")
    if field.end not in ("", "low", "high"):
        raise table.mistake("end", "choose from low, high")
    if field.type == "choice" and not field.choices:
        raise table.mistake("choices", 'a choice needs some, such as choices.new = "new, unused"')
    return field
