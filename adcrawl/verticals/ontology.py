"""An extraction ontology (Xu and Embley, section 4), read from its TOML file."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import re2

from adcrawl.errors import InputError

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


def numbered(ontologies: Sequence[Ontology]) -> list[tuple[int, ObjectSet]]:
    """Each object set with its ontology's place. Its own place here is its number; 0 is none."""
    sets = [(n, s) for n, o in enumerate(ontologies) for s in (o.names, o.lookalikes, *o.objects)]
    return [(-1, ObjectSet("", Frame())), *sets]


def parse_frames(text: str, source: str) -> dict[str, Frame]:
    root = _Table.parse(text, source)
    return {name: _frame(root.table(name, _FRAME_KEYS)) for name in root.data}


def parse_ontology(name: str, text: str, source: str, frames: Mapping[str, Frame]) -> Ontology:
    root = _Table.parse(text, source).allow(
        {"description", "schema", "kind_of", "names", "lookalikes", "objects"}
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
    )


def _object_set(objects: "_Table", name: str, frames: Mapping[str, Frame]) -> ObjectSet:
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


def _frame(table: "_Table") -> Frame:
    patterns = table.data.get("patterns", [])
    patterns = [patterns] if isinstance(patterns, str) else patterns
    if not isinstance(patterns, list) or not all(isinstance(p, str) for p in patterns):
        raise table.mistake("patterns", "expected a list of strings")
    options = re2.Options()
    options.log_errors = False
    for pattern in patterns:
        try:
            if re2.compile(pattern, options).fullmatch(""):
                raise table.mistake("patterns", f"{pattern!r} matches the empty text")
        except re2.error as error:
            reason = error.args[0].decode()
            raise table.mistake("patterns", f"{pattern!r} is not RE2 syntax: {reason}") from None
    return Frame(table.terms("values"), tuple(patterns), table.terms("keywords"))


@dataclass(frozen=True)
class _Table:
    """A TOML table that knows its place, for error messages."""

    data: dict[str, Any]
    source: str
    text: str
    path: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str, source: str) -> "_Table":
        try:
            return cls(tomllib.loads(text), source, text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{source}: {error}") from None

    def mistake(self, key: str, what: str) -> InputError:
        path, place = (*self.path, key), 0
        for name in path:  # tomllib keeps no positions, so look for each key after the last
            written = re.compile(rf"^[\w.\[ \t-]*?\b{re.escape(name)}\b(?=[ \t]*[]=.])", re.M)
            found = written.search(self.text, place)
            place = found.start() if found else place
        line = self.text.count("\n", 0, place) + 1
        return InputError(f"{self.source}, line {line}: {'.'.join(path)}: {what}")

    def allow(self, keys: set[str]) -> "_Table":
        for key in self.data.keys() - keys:
            raise self.mistake(key, f"unknown key; choose from {', '.join(sorted(keys))}")
        return self

    def table(self, key: str, keys: set[str] | None = None) -> "_Table":
        data = self.data.get(key, {})
        if not isinstance(data, dict):
            raise self.mistake(key, "expected a table")
        table = _Table(data, self.source, self.text, (*self.path, key))
        return table.allow(keys) if keys else table

    def terms(self, key: str) -> tuple[str, ...]:
        """Terms with commas between, as one string or as one for each language."""
        value = self.data.get(key, "")
        if isinstance(value, dict):
            languages = self.table(key)
            return tuple(term for language in value for term in languages.terms(language))
        if isinstance(value, list) and all(isinstance(term, str) for term in value):
            value = ",".join(value)
        if not isinstance(value, str):
            raise self.mistake(key, 'expected terms with commas between, such as "price, asking"')
        terms = tuple(
            filter(None, (" ".join(term.split()) for term in re.split("[,;]", value.lower())))
        )
        for term in terms:
            core = term.strip("#* ")
            if not core or "#" in core or "*" in core:
                raise self.mistake(key, f"{term!r}: # and * stand only before or after a word")
        return terms
