"""An extraction ontology (Xu and Embley, section 4), read from its TOML file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from adcrawl.verticals.fields import Field, parse_fields
from adcrawl.verticals.table import Table

_PARTICIPATION = re.compile(r"(\d+):(\d+(?:\.\d+)?):(\d+|\*)")
_FRAME_KEYS = {"values", "patterns", "keywords"}


@dataclass(frozen=True)
class Frame:
    """How values look in text (phrases and RE2 patterns), and the words that stand near them."""

    values: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class ObjectSet:
    name: str
    own: Frame
    average: float = 0
    """How many values one item is expected to have."""
    at_most_one: bool = False
    shared: Frame = Frame()
    """Values that many verticals have, such as money. Alone they say little about this one."""
    needs_keyword: bool = False
    """It is a specialisation, as a birth date is of a date: only a keyword makes a value its."""


@dataclass(frozen=True)
class Ontology:
    name: str
    schema: tuple[str, ...]
    kind_of: tuple[str, ...]
    """Wider verticals that its items belong to as well, as books do to products."""
    names: ObjectSet
    """The item itself, with the words for it."""
    lookalikes: ObjectSet
    """The other things that its sites have a page for each of, such as agents or brands."""
    objects: tuple[ObjectSet, ...]
    fields: tuple[Field, ...]
    """Of its records."""


def numbered(ontologies: Sequence[Ontology]) -> list[tuple[int, ObjectSet]]:
    """Each object set with its ontology's place. Its own place here is its number; 0 is none."""
    sets = [(n, s) for n, o in enumerate(ontologies) for s in (o.names, o.lookalikes, *o.objects)]
    return [(-1, ObjectSet("", Frame())), *sets]


def parse_frames(text: str, source: str) -> dict[str, Frame]:
    root = Table.parse(text, source)
    return {name: _frame(root.table(name, _FRAME_KEYS)) for name in root.data}


def parse_ontology(
    name: str, text: str, source: str, frames: Mapping[str, Frame], shared: Mapping[str, Field]
) -> Ontology:
    root = Table.parse(text, source).allow(
        {"description", "schema", "kind_of", "names", "lookalikes", "objects", "fields"}
    )
    objects = root.table("objects")
    if not objects.data:
        raise root.mistake("objects", "an ontology needs at least one [objects.NAME] table")
    return Ontology(
        name=name,
        schema=root.terms("schema"),
        kind_of=root.terms("kind_of"),
        names=ObjectSet("", Frame(keywords=root.terms("names"))),
        lookalikes=ObjectSet("", Frame(keywords=root.terms("lookalikes"))),
        objects=tuple(_object_set(objects, key, frames) for key in objects.data),
        fields=parse_fields(root, shared),
    )


def _object_set(objects: Table, name: str, frames: Mapping[str, Frame]) -> ObjectSet:
    table = objects.table(name, _FRAME_KEYS | {"participation", "frame", "specialises"})
    bounds = _PARTICIPATION.fullmatch(str(table.data.get("participation")))
    if not bounds or not int(bounds[1]) <= float(bounds[2]) <= float(bounds[3].replace("*", "inf")):
        raise table.mistake("participation", 'expected "min:average:max", such as "0:0.9:1"')
    key = "specialises" if "specialises" in table.data else "frame"
    shared = table.data.get(key)
    if shared is not None and str(shared) not in frames:
        raise table.mistake(key, f"no shared frame {shared!r}; choose from {', '.join(frames)}")
    return ObjectSet(
        name=name,
        average=float(bounds[2]),
        at_most_one=bounds[3] == "1",
        own=_frame(table),
        shared=frames[shared] if shared else Frame(),
        needs_keyword=key == "specialises",
    )


def _frame(table: Table) -> Frame:
    return Frame(table.terms("values"), table.patterns(), table.terms("keywords"))
