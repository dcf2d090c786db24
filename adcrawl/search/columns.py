"""What can be searched, filtered and sorted by, and how a line becomes a document."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from tantivy import Filter, Schema, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

from adcrawl.search.likeness import likenesses
from adcrawl.store.lines import Line
from adcrawl.store.values import digest
from adcrawl.verticals.fields import FIGURES, Field
from adcrawl.verticals.ontology import Ontology

VERSION = 1
"""An index of another version, or with other columns, is built anew."""
IN_METRIC = {"area": {"sqm": 1.0, "sqft": 0.09290304}, "distance": {"km": 1.0, "mi": 1.609344}}
NO_UNIT = "?"
MAX_TAG = 200
_OF_LINES = [Field(name, "choice") for name in ("site", "vertical", "topic", "change", "has")]
_OF_LINES += [Field("ref", "code"), Field("id", "code"), Field("relevance", "number")]
_OF_LINES += [Field(name, "date") for name in ("first_seen", "last_seen", "changed_at")]
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORDS = TextAnalyzerBuilder(
    Tokenizer.regex(rf"[{_UNSPACED}]|[\p{{L}}\p{{N}}\p{{M}}--{_UNSPACED}]+(?:\+\+|#\B)?")
)
_FOLDED = (
    _WORDS.filter(Filter.remove_long(80)).filter(Filter.lowercase()).filter(Filter.ascii_fold())
)
ANALYSER = _FOLDED.filter(Filter.stemmer("english")).build()


def is_figure(field: Field) -> bool:
    return field.type in (*FIGURES, "coordinate", "date")


def has_unit(field: Field) -> bool:
    return field.type == "money" or field.type in IN_METRIC


def day_number(text: str, fill: str = "0") -> float:
    """``2025-03`` as 20250300000000, which sorts as times do."""
    return float(re.sub(r"\D", "", text)[:14].ljust(14, fill))


class Columns:
    """A field `x` has the columns `x` (its words or its number) and `tag_x` (its value or unit)."""

    def __init__(self, ontologies: Iterable[Ontology]) -> None:
        self._verticals = {it.name: it.fields for it in ontologies}
        own = [field for fields in self._verticals.values() for field in fields]
        extras = [Field(name, "choice") for field in own for name in field.columns[1:]]
        fields = (it for it in (*extras, *own, *_OF_LINES) if it.type != "images")
        self.fields = {it.name: it for it in sorted(fields, key=lambda it: bool(it.period))}
        self.of_records = list(
            dict.fromkeys([*(name for it in own for name in it.columns), "attributes"])
        )
        kinds = sorted((it.name, it.type, it.period) for it in self.fields.values())
        self.edition = digest(repr((VERSION, kinds)).encode())[:8]

    @cached_property
    def schema(self) -> Schema:
        builder = SchemaBuilder()
        builder.add_bytes_field("_line", stored=True)
        builder.add_float_field("_rank", fast=True)
        builder.add_text_field("_text", tokenizer_name="words")
        for name in ("_key", "_source", "_likeness"):
            builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
        for name, field in self.fields.items():
            if is_figure(field):
                builder.add_float_field(name, fast=True)
            else:
                builder.add_text_field(name, tokenizer_name="words")
            if self.is_tagged(field):
                builder.add_text_field(
                    f"tag_{name}", fast=True, tokenizer_name="raw", index_option="basic"
                )
        return builder.build()

    @staticmethod
    def is_tagged(field: Field) -> bool:
        return has_unit(field) or not (is_figure(field) or field.type in ("title", "prose"))

    def facets_of(self, vertical: str) -> list[str]:
        """The fields that many of its items share a value of."""
        kinds = ("choice", "term", "country", "integer", "year", "text", "names")
        return [
            it.name
            for it in self._verticals.get(vertical, ())
            if it.type in kinds and not it.unique
        ]

    def figures_of(self, vertical: str) -> list[str]:
        return [it.name for it in self._verticals.get(vertical, ()) if it.type in FIGURES]

    def document(self, line: Line, source: str, rank: float) -> dict[str, Any]:
        record = line.get("record") or {}
        change = "gone" if line.get("label") == "gone" else line.get("change")
        values = (
            {"title": line.get("title")} | record | {it.name: line.get(it.name) for it in _OF_LINES}
        )
        values |= {"change": change, "has": list(record)}
        passages = [it["text"] for it in line.get("passages") or ()]
        document: dict[str, Any] = {
            "_key": _key_of(line),
            "_source": source,
            "_line": json.dumps(line).encode(),
            "_rank": rank,
            "_text": [
                _whole(it) for it in (*_texts({"title": values["title"]} | record), *passages)
            ],
            "_likeness": likenesses(record),
        }
        for name, value in values.items():
            if value is not None and (field := self.fields.get(name)):
                document |= self._cells(field, value, record)
        return document

    def _cells(self, field: Field, value: Any, record: dict[str, Any]) -> dict[str, Any]:
        name = field.name
        if field.type == "date":
            return {name: day_number(str(value))}
        if not is_figure(field):
            texts = [_whole(str(it)) for it in (value if isinstance(value, list) else [value])]
            tags = {f"tag_{name}": [it[:MAX_TAG] for it in texts]} if self.is_tagged(field) else {}
            return {name: texts} | tags
        if not isinstance(value, int | float):
            return {}
        if field.type == "money":
            unit = filter(None, (record.get("currency") or NO_UNIT, record.get(field.period)))
            return {name: float(value), f"tag_{name}": "/".join(unit)}
        if field.type in IN_METRIC:
            stated = record.get(f"{name}_unit", "")
            factor = IN_METRIC[field.type].get(stated)
            return {name: value * factor, f"tag_{name}": stated} if factor else {}
        return {name: float(value)}


def _key_of(line: Line) -> str:
    return digest(
        json.dumps([line.get(it) for it in ("site", "url", "vertical", "topic", "ref")]).encode()
    )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (f"{label} {text}" for label, text in (value.get("attributes") or {}).items())
        parts = (it for name, it in value.items() if name not in ("images", "attributes"))
        yield from (text for part in parts for text in _texts(part))
    elif isinstance(value, list):
        yield from map(str, value)
    elif isinstance(value, str) or (
        type(value) is int and value > 999
    ):  # a year, but no count of rooms
        yield str(value)


def _whole(text: str) -> str:
    """JSON may hold half an emoji."""
    return text.encode(errors="replace").decode()
