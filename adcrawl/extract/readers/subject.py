"""A clue as the readers see it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from adcrawl.extract.figures import Figure
from adcrawl.extract.lexicon import Hit
from adcrawl.extract.locale import Locale
from adcrawl.extract.mention import Signs
from adcrawl.extract.schema import Naming, Schema
from adcrawl.page.clues import Source
from adcrawl.verticals.fields import Field

MAX_LINE = 300
_ROLE = re.compile(r"(?<=\w )\(([^\W\d]+)\)")
_FILLER = ("filler", "")


class Found(NamedTuple):
    value: Any
    signs: Signs = ()
    extras: Mapping[str, str] = {}


def holding(**facts: object) -> Signs:
    """The signs, of those given, that hold."""
    return tuple([name.replace("_", " ") for name, holds in facts.items() if holds])


@dataclass(frozen=True)
class Subject:
    """It has no place on the page, so what is read in it holds wherever the same words stand."""

    schema: Schema
    locale: Locale
    source: str
    text: str
    label: str
    hints: str
    traits: int
    named: frozenset[str]
    """The fields that its label, its hints or its place on this site name."""

    @cached_property
    def naming(self) -> Naming:
        return self.schema.naming(self.label)

    @cached_property
    def hits(self) -> list[Hit]:
        """The values of the vocabulary that are in it."""
        return self.schema.values.find(self.text) if len(self.text) <= MAX_LINE else []

    @cached_property
    def figures(self) -> list[Figure]:
        return self.schema.figures(self.text)

    @cached_property
    def led(self) -> dict[str, str]:
        """The value in a line that holds its label too: "Ref. 1234", "Ada Finch (Author)"."""
        text, naming = self.text, self.schema.naming
        if self.source != Source.TEXT:
            return {}
        if role := _ROLE.search(text):
            return {name: text for name, how in naming(role[1]).named.items() if how == "label"}
        hits = list(naming(text[:30]).hits)
        hits = hits[1:] if len(hits) > 1 and hits[0].senses == {_FILLER} else hits
        if not hits or hits[0].start > 9:
            return {}
        stop = hits[0].stop
        if len(hits) > 1 and _FILLER in hits[1].senses and hits[1].stop - stop < 9:
            stop = hits[1].stop
        label, rest = text[:stop], text[stop:].lstrip(" .#:-–")
        # "Company benefits" names no company, but "by Ada Finch" names an author.
        is_set_off = text[stop:].startswith(
            (". ", "#", ":", " #", " - ", " – ")
        ) or label.lower().endswith("by")
        return {
            name: rest
            for name, how in naming(label).named.items()
            if rest and "part" not in how
            if is_set_off or self.schema.fields[name].type != "text"
        }

    def said_of(self, field: Field) -> Iterator[tuple[str, Signs]]:
        """The text that it says is the field's."""
        if field.name in self.led:
            yield self.led[field.name], ("led",)
        elif field.name in self.named:
            yield self.text, ()
