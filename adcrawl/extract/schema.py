"""A vertical's fields, with the words that name them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import re2

from adcrawl.extract import notation
from adcrawl.extract.figures import Figure, find_figures
from adcrawl.extract.lexicon import Hit, Lexicon, Sense
from adcrawl.verticals import AUTO, Catalogue
from adcrawl.verticals.fields import FIGURES
from adcrawl.verticals.ontology import Ontology

STRENGTHS = ("label", "weak", "kin")
"""A field's own label, a word that only may name it, and a keyword of its object set."""
_BRACKETED = re.compile(r"\(.*?\)")


class Naming(NamedTuple):
    """What a label, or the like, says."""

    named: Mapping[str, str]
    """For each field that it names, how: one of STRENGTHS, with ``part`` if it says more."""
    barred: frozenset[str]
    """The fields that it speaks against, as "old" does against a price."""
    has_rival: bool
    """It names anything that the ontology knows."""
    is_elsewhere: bool
    hits: tuple[Hit, ...]


class Schema:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.fields = {field.name: field for field in ontology.fields}
        self.titles, self.choices, self.amounts = (
            frozenset(field.name for field in ontology.fields if field.type in types)
            for types in (["title"], ["choice"], FIGURES)
        )
        self._patterns = {
            field.name: [re2.compile(pattern) for pattern in field.patterns]
            for field in ontology.fields
        }
        self._names = Lexicon(self._naming_terms())
        self.values = Lexicon(self._value_terms())
        self.marks = Lexicon([*notation.marks(), *self._phrases()])
        self.naming = lru_cache(maxsize=1 << 14)(self._naming)
        self.is_wanted = lru_cache(maxsize=1 << 14)(self._is_wanted)

    def figures(self, text: str) -> list[Figure]:
        return find_figures(text, self.marks)

    def matched(self, name: str, text: str) -> str | None:
        """What the first of a field's patterns to match finds."""
        data = text.encode(errors="replace")  # with text, RE2 spends its time on offsets
        matches = ((pattern, pattern.search(data)) for pattern in self._patterns[name])
        found = (match[min(pattern.groups, 1)] for pattern, match in matches if match)
        return next((it.decode() for it in found if it), None)

    def _is_wanted(self, label: str) -> bool:
        naming = self.naming(label)
        return "currency" in label or not naming.barred.issuperset(naming.named)

    def _naming(self, text: str) -> Naming:
        hits = tuple(self._names.find(text))
        senses = {sense for hit in hits for sense in hit.senses}
        named = {}
        for strength in reversed(STRENGTHS):
            for name in sorted(name for role, name in senses if role == strength and name):
                named[name] = strength if _is_all(text, hits, name) else f"{strength} part"
        roles = {role for role, _ in senses}
        return Naming(
            named,
            frozenset(name for role, name in senses if role == "unless"),
            not roles.isdisjoint(("label", "kin")),
            "elsewhere" in roles,
            hits,
        )

    def _naming_terms(self) -> Iterator[tuple[str, Sense]]:
        words, fields = notation.table("words"), self.ontology.fields
        for role in ("filler", "elsewhere"):
            yield from ((term, (role, "")) for term in notation.terms(words[role]))
        yield from ((kind, ("filler", "")) for kind in self.ontology.schema)
        for field in fields:
            for role, terms in (
                ("label", field.labels),
                ("weak", field.weak),
                ("unless", field.unless),
            ):
                yield from ((term, (role, field.name)) for term in terms)
        for objects in self.ontology.objects:
            names = [field.name for field in fields if field.objects == objects.name] or [""]
            counted = [term for term in objects.own.values if term[0] == "#" and len(term) > 5]
            for term in (*objects.own.keywords, *counted):
                yield from ((term, ("kin", name)) for name in names)

    def _value_terms(self) -> Iterator[tuple[str, Sense]]:
        for field in self.ontology.fields:
            yield from ((term, ("none", field.name)) for term in field.none)
            for choice, terms in field.choices:
                yield from ((term, (field.name, choice)) for term in terms)
            if field.type == "choice":
                yield from ((term, (field.name, "")) for term in field.unless if " " in term)
            elif field.type in ("term", "text"):
                terms = (*field.values, *self._borrowed(field.objects))
                yield from ((term, (field.name, field.name)) for term in terms)

    def _phrases(self) -> Iterator[tuple[str, Sense]]:
        counted = {
            f.objects: f.name for f in self.ontology.fields if f.type in ("integer", "number")
        }
        for objects in self.ontology.objects:
            name = counted.get(objects.name, "other")
            for term in objects.own.values:
                if "#" in term and (name != "other" or objects.name not in self.fields):
                    yield term, ("count after" if term[0] == "#" else "count before", name)

    def _borrowed(self, name: str) -> Iterator[str]:
        for objects in self.ontology.objects:
            if objects.name == name:
                yield from (*objects.own.values, *objects.shared.values)


def _is_all(text: str, hits: tuple[Hit, ...], name: str) -> bool:
    """Is there nothing to the text but the field's name?"""
    for start, stop, senses in hits:
        if any(what == name or role == "filler" for role, what in senses):
            text = text[:start] + " " * (stop - start) + text[stop:]
    return sum(map(str.isalpha, _BRACKETED.sub("", text))) < 2


@cache
def schema_of(catalogue: Catalogue, vertical: str | None) -> Schema:
    """With no vertical, that of an item of any kind."""
    return Schema(catalogue.ontologies[catalogue.names.index(vertical or AUTO)])
