"""From a parsed query to one of Tantivy's."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from tantivy import FieldType, Occur, Query

from adcrawl.errors import InputError
from adcrawl.search.columns import ANALYSER, MAX_TAG, Columns, has_unit, is_figure
from adcrawl.search.figures import metric_factor, money_unit, range_of
from adcrawl.search.syntax import Group, Node, Term, terms_of
from adcrawl.verticals.fields import Field

TITLE_WEIGHT = 2
Units = Callable[[Query, str], dict[str, int]]


def field_named(name: str, columns: Columns) -> Field:
    if field := columns.fields.get(name):
        return field
    near = get_close_matches(name, columns.fields, 1)
    hint = (
        f"did you mean {near[0]}?" if near else f"choose from {', '.join(sorted(columns.fields))}"
    )
    raise InputError(f"there is no field {name}: {hint}")


def among(query: Query, *filters: Query) -> Query:
    """Filters add nothing to the score."""
    return Query.boolean_query(
        [(Occur.Must, query), *((Occur.Must, Query.const_score_query(it, 0)) for it in filters)]
    )


def without(query: Query, unwanted: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, unwanted)])


class Compiler:
    def __init__(
        self, columns: Columns, units: Units, all_units: Callable[[str], list[str]]
    ) -> None:
        """`units` counts a field's units among the hits of a query, the commonest first."""
        self._columns, self._schema, self._units = columns, columns.schema, units
        self._all_units = all_units
        self.notes: list[str] = []

    def tag(self, name: str, value: str) -> Query:
        return Query.term_query(self._schema, f"tag_{name}", value[:MAX_TAG], "basic")

    def compile(self, node: Node) -> Query:
        """Items that are gone are left out, unless the query asks for a change."""
        asks_change = any(it.field == "change" for it in terms_of(node))
        gone = Query.empty_query() if asks_change else self.tag("change", "gone")
        rest = without(self._node(node, None) or Query.all_query(), gone)
        return without(self._node(node, rest) or Query.all_query(), gone)

    def _node(self, node: Node, rest: Query | None) -> Query | None:
        """With no `rest`, it makes that: the query without the ranges that have units."""
        if isinstance(node, Term):
            return self._term(node, rest)
        parts = [self._node(it, rest) for it in node.parts if not _is_negation(it, node)]
        barred = [
            self._node(it.parts[0], rest)
            for it in node.parts
            if isinstance(it, Group) and _is_negation(it, node)
        ]
        if node.operator == "NOT":
            parts, barred = [], parts
        is_open = any(map(self._is_measured, terms_of(node))) and rest is None
        if is_open and node.operator != "AND":
            return None
        occur = Occur.Should if node.operator == "OR" else Occur.Must
        clauses = [(occur, it) for it in parts if it] or [(Occur.Must, Query.all_query())]
        if not any(parts) and not any(barred):
            return None
        return Query.boolean_query([*clauses, *((Occur.MustNot, it) for it in barred if it)])

    def _is_measured(self, term: Term) -> bool:
        return bool(term.field) and has_unit(field_named(term.field, self._columns))

    def _term(self, term: Term, rest: Query | None) -> Query | None:
        if not term.field:
            text, title = self._words("_text", term), self._words("title", term)
            return (
                text
                and title
                and Query.boolean_query(
                    [(Occur.Must, text), (Occur.Should, Query.boost_query(title, TITLE_WEIGHT))]
                )
            )
        field = field_named(term.field, self._columns)
        if field.name == "has" and term.text not in self._columns.of_records:
            field_named(term.text, self._columns)
        if has_unit(field) and rest is None:
            return None
        if is_figure(field):
            query = self._range(term, field, rest or Query.all_query())
        elif self._columns.is_tagged(field) and (term.is_exact or field.name == "has"):
            query = self.tag(field.name, term.text)
        else:
            query = self._words(field.name, term) or Query.empty_query()
        # All that is left may be filters, and a score of 0 would leave PageRank nothing to weigh.
        return Query.const_score_query(query, 1) if field.type not in ("title", "prose") else query

    def _words(self, column: str, term: Term) -> Query | None:
        words: list[Any] = ANALYSER.analyze(term.text)
        if len(words) == 1 and term.text.endswith("*") and not term.is_phrase:
            return Query.regex_query(self._schema, column, f"{re.escape(words[0])}.*")
        if len(words) > 1:
            return Query.phrase_query(self._schema, column, words)
        return Query.term_query(self._schema, column, words[0], "freq") if words else None

    def _range(self, term: Term, field: Field, rest: Query) -> Query:
        asked, factor, filters = range_of(term, field), 1.0, []
        if field.type == "money":
            known = self._all_units(field.name)
            fitting = dict.fromkeys((it for it in known if it.startswith(asked.unit.upper())), 0)
            found = self._units(rest, field.name) if len(fitting) > 1 else fitting
            unit = money_unit(term, asked, found)
            if known != [unit]:
                filters.append(self.tag(field.name, unit))
            if others := ", ".join(
                f"{count:,} in {it}" for it, count in found.items() if it != unit and count
            ):
                self.notes.append(f"{term} is in {unit}, so it does not match {others}")
        elif has_unit(field):
            factor = metric_factor(
                term, field, asked, {} if asked.unit else self._units(rest, field.name)
            )
        elif asked.unit or asked.period:
            raise InputError(f"{term}: {field.name} has no unit")
        low, high = (None if it is None else it * factor for it in asked[:2])
        return among(
            Query.range_query(self._schema, field.name, FieldType.Float, low, high), *filters
        )


def _is_negation(part: Node, whole: Group) -> bool:
    return whole.operator == "AND" and isinstance(part, Group) and part.operator == "NOT"
