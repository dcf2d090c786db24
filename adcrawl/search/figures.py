"""Ranges in a query, and the unit that they are in."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from adcrawl.errors import InputError
from adcrawl.search.columns import IN_METRIC, NO_UNIT, day_number
from adcrawl.search.syntax import Term
from adcrawl.verticals.fields import Field

_BOUND = re.compile(
    r"(?P<sign>[£€]?)(?P<number>-?(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,15})?)"
    r"(?:(?P<scale>[kKM])(?=[A-Za-z]{3}|km|mi|[£€/]|$))?(?P<unit>[A-Za-z]{2,4}|m2|m²|[£€])?(?P<period>/[a-z]+)?"
)
_DATE = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?")
_SPELLINGS = {"£": "GBP", "€": "EUR", "m2": "sqm", "m²": "sqm"}
_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6}


class Range(NamedTuple):
    low: float | None
    high: float | None
    unit: str = ""
    period: str = ""


def range_of(term: Term, field: Field) -> Range:
    low, dots, high = term.text.partition("..")
    ends = low, high if dots else low
    if field.type == "date":
        if not any(ends) or not all(_DATE.fullmatch(end) for end in ends if end):
            raise InputError(f"{term} is no range of dates, such as {term.field}:2025-03-01..")
        first, last = (
            day_number(it, fill) if it else None for it, fill in zip(ends, "09", strict=True)
        )
        found = Range(first, last)
    else:
        found = _numbers(term, ends)
    if found.low is not None and found.high is not None and found.low > found.high:
        raise InputError(f"{term} is empty: the lower end comes first")
    return found


def _numbers(term: Term, ends: tuple[str, str]) -> Range:
    bounds = [_BOUND.fullmatch(end) for end in ends]
    if not any(ends) or any(end and not it for end, it in zip(ends, bounds, strict=True)):
        raise InputError(f"{term} is no number or range, such as 3, 3.., ..5 or 3..5")
    units = {
        _SPELLINGS.get(unit, unit).lower()
        for it in bounds
        if it
        for unit in it.group("sign", "unit")
        if unit
    }
    if len(units) > 1:
        raise InputError(f"{term} has two units")
    low, high = (
        it and float(it["number"].replace(",", "")) * _SCALES.get(it["scale"], 1) for it in bounds
    )
    return Range(low, high, "".join(units), max(it["period"] or "" for it in bounds if it))


def money_unit(term: Term, asked: Range, found: Mapping[str, int]) -> str:
    """`found` has the units of the items that the rest of the query takes, the commonest first."""
    currencies = list(dict.fromkeys(it.partition("/")[0] for it in found if it[0] != NO_UNIT))
    if asked.unit and len(asked.unit) != 3:
        raise InputError(f"{term} needs a currency's code, such as EUR")
    if not asked.unit and len(currencies) > 1:
        raise _ambiguous(term, currencies)
    currency = asked.unit.upper() or next(iter(currencies), NO_UNIT)
    units = [it for it in found if it.partition("/")[0] == currency]
    is_once = currency in units or not units
    return currency + asked.period if asked.period or is_once else units[0]


def metric_factor(term: Term, field: Field, asked: Range, found: Mapping[str, int]) -> float:
    factors = IN_METRIC[field.type]
    if not asked.unit and len(found) > 1:
        raise _ambiguous(term, list(found))
    if (unit := asked.unit or next(iter(found or factors))) not in factors:
        raise InputError(f"{term}: the unit is {' or '.join(factors)}")
    return factors[unit]


def _ambiguous(term: Term, units: list[str]) -> InputError:
    example = re.sub(r"(\.\.)?$", rf"{units[0]}\1", term.text, count=1)
    return InputError(
        f"{term} needs a unit, since the items are in {', '.join(units[:6])}:"
        f" write {term.field}:{example}"
    )
