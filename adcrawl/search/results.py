"""Answer a query: hits, in order, with facets and likely duplicates."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

from tantivy import DocAddress, Order, Query

from adcrawl.errors import InputError
from adcrawl.search.columns import is_figure
from adcrawl.search.compiler import Compiler, among, field_named, without
from adcrawl.search.index import Index
from adcrawl.search.likeness import likenesses
from adcrawl.search.syntax import parse
from adcrawl.store.lines import Line

FACET_VALUES, MAX_DUPLICATES, MAX_UNITS, MAX_SITES = 10, 5, 500, 60_000
GENERAL_FACETS = ("vertical", "topic", "site", "change")


class Results:
    """All of it is from one moment of the index."""

    def __init__(self, index: Index, text: str, sort: str = "") -> None:
        self._columns, self._searcher = index.columns, index.searcher()
        self._compiler = Compiler(index.columns, self._units, self._values)
        self._query = self._compiler.compile(parse(text))
        self.notes = list(self._compiler.notes)
        name, _, direction = sort.lower().partition(":")
        self._sort = field_named(name, index.columns) if name else None
        self._order = Order.Desc if direction == "desc" else Order.Asc
        if direction not in ("", "asc", "desc") or (self._sort and not is_figure(self._sort)):
            raise InputError(
                f"cannot sort by {sort}: give a number or a date, as in price or price:desc"
            )

    @cached_property
    def total(self) -> int:
        return self._count(self._query)

    def lines(self, limit: int | None = None, offset: int = 0) -> Iterator[Line]:
        """Each with `duplicates`: the addresses of its likely duplicates on other sites."""
        if self._sort is None and limit:  # one pass gives both the best hits and their count
            found = self._searcher.search(
                self._query, limit, offset=offset, weight_by_field="_rank"
            )
            self.total = found.count  # type: ignore[attr-defined]
            yield from (self._flagged(self._line(address)) for _, address in found.hits)
            return
        left = self.total if limit is None else limit
        for query, column, count in self._parts():
            if left > 0 and offset < count:
                options: dict[str, Any] = {"weight_by_field": "_rank"}
                if column:
                    options = {"order_by_field": column, "order": self._order}
                hits = self._searcher.search(
                    query, min(left, count), False, offset=offset, **options
                ).hits
                left -= len(hits)
                yield from (self._flagged(self._line(address)) for _, address in hits)
            offset = max(offset - count, 0)

    def page(
        self, limit: int, offset: int, facets: Sequence[str] | None = None
    ) -> tuple[list[Line], dict[str, dict[str, int]]]:
        """Tantivy lets go of the interpreter, so the facets are counted meanwhile."""
        with ThreadPoolExecutor(1) as other:
            counted = other.submit(self.facets, facets)
            return list(self.lines(limit, offset)), counted.result()

    def facets(self, names: Sequence[str] | None = None) -> dict[str, dict[str, int]]:
        """By default, those of the hits' commonest vertical."""
        if names is None:
            if len(verticals := self._values("vertical")) > 1:
                verticals = list(self.facets(["vertical"])["vertical"])
            names = [*GENERAL_FACETS, *self._columns.facets_of("".join(verticals[:1]))]
        columns = {}
        for field in (field_named(name, self._columns) for name in names):
            if not self._columns.is_tagged(field) and field.type not in (
                "integer",
                "year",
                "number",
            ):
                raise InputError(f"{field.name} cannot be a facet: its values are all different")
            columns[field.name] = (
                f"tag_{field.name}" if self._columns.is_tagged(field) else field.name
            )
        return self._tally(self._query, columns, FACET_VALUES)

    def fill_rates(self) -> dict[str, tuple[int, dict[str, int]]]:
        """For each site, its hits and how many of them have each field."""
        fields = {"has": {"terms": {"field": "tag_has", "size": 100}}}
        asked = {"sites": {"terms": {"field": "tag_site", "size": MAX_SITES}, "aggs": fields}}
        sites = self._searcher.aggregate(self._query, asked)["sites"]["buckets"]
        return {it["key"]: (it["doc_count"], _counts(it["has"])) for it in sites}

    def _parts(self) -> Iterator[tuple[Query, str, int]]:
        """Prices are sorted one currency after the other, and items with no value come last."""
        field, query = self._sort, self._query
        if field is None:
            yield query, "", self.total
            return
        has_value = Query.exists_query(field.name)
        if field.type == "money":
            units = self._units(query, field.name)
            if len(units) > 1:
                self.notes.append(f"{field.name} is sorted within {', then '.join(units)}")
            for unit, count in units.items():
                yield among(query, self._compiler.tag(field.name, unit)), field.name, count
        else:
            yield (valued := among(query, has_value)), field.name, self._count(valued)
        yield (rest := without(query, has_value)), "", self._count(rest)

    def _count(self, query: Query) -> int:
        return int(
            self._searcher.aggregate(query, {"n": {"value_count": {"field": "_rank"}}})["n"][
                "value"
            ]
            or 0
        )

    def _values(self, name: str) -> list[str]:
        """All that a field has in the index, which takes no pass over the hits."""
        return [value for value, _ in self._searcher.terms_with_prefix(f"tag_{name}", "")]

    def _units(self, query: Query, name: str) -> dict[str, int]:
        return self._tally(query, {name: f"tag_{name}"}, MAX_UNITS)[name]

    def _tally(self, query: Query, columns: dict[str, str], size: int) -> dict[str, dict[str, int]]:
        asked = {name: {"terms": {"field": it, "size": size}} for name, it in columns.items()}
        found = self._searcher.aggregate(query, asked) if asked else {}
        return {name: _counts(found[name]) for name in columns}

    def _line(self, address: DocAddress) -> Line:
        line: Line = json.loads(self._searcher.doc(address)["_line"][0])
        return line

    def _flagged(self, line: Line) -> Line:
        hits = []
        if signs := likenesses(line.get("record") or {}):
            alike = Query.term_set_query(self._columns.schema, "_likeness", signs)
            for name, value in (("site", line["site"]), ("change", "gone")):
                alike = without(alike, self._compiler.tag(name, value))
            hits = self._searcher.search(alike, MAX_DUPLICATES, False).hits
        return line | {"duplicates": [self._line(address)["url"] for _, address in hits]}


def _counts(terms: dict[str, Any]) -> dict[str, int]:
    buckets = sorted((-it["doc_count"], it["key"]) for it in terms["buckets"])
    return {key if isinstance(key, str) else f"{key:g}": -count for count, key in buckets}
