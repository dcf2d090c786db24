"""The dates in a text, in ISO 8601."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from adcrawl.extract.locale import Locale, month_numbers

_YEAR = r"(?:1[5-9]|20)\d\d"
_NAME = r"[^\W\d]{3,12}"
_DATE = re.compile(
    rf"(?<![\d/.])(?:(?P<y1>{_YEAR})[-/.年년] ?(?P<m1>\d\d?)[-/.月월] ?(?P<d1>\d\d?)"
    rf"|(?P<a>\d\d?)(?:[-/]|\. ?)(?P<b>\d\d?)(?:[-/]|\. ?)(?P<y2>{_YEAR})"
    rf"|(?P<d3>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(?P<m3>{_NAME})"
    rf"[.,]?[ -](?:de )?(?P<y3>{_YEAR})"
    rf"|\b(?P<m4>{_NAME})\.?,? (?:(?P<d4>\d\d?)(?:st|nd|rd|th)?,? |de )?(?P<y4>{_YEAR}))(?!\d)"
)
_ONLY_YEAR = re.compile(rf"{_YEAR}(?:-(?:0[1-9]|1[0-2]))?")


class Dated(NamedTuple):
    iso: str
    start: int
    stop: int


def find_dates(text: str, locale: Locale) -> Iterator[Dated]:
    """A date that could be read two ways is left out, unless the locale says which."""
    if _ONLY_YEAR.fullmatch(text):
        yield Dated(text, 0, len(text))
    for match in _DATE.finditer(text):
        year = int(match["y1"] or match["y2"] or match["y3"] or match["y4"])
        day, month = int(match["d1"] or match["d3"] or match["d4"] or 0), int(match["m1"] or 0)
        if name := match["m3"] or match["m4"]:
            month = month_numbers(locale.language).get(name.lower(), 0)
        elif match["a"]:
            day, month = int(match["a"]), int(match["b"])
            is_day_first = _shown_order(match) if day != month else True
            is_day_first = _usual_order(locale, match[0]) if is_day_first is None else is_day_first
            if is_day_first is None:
                continue
            day, month = (day, month) if is_day_first else (month, day)
        with suppress(ValueError):
            iso = date(year, month, day or 1).isoformat()
            yield Dated(iso if day else iso[:7], *match.span())


def shown_orders(text: str) -> Iterator[bool]:
    """For each date in numbers that shows it, whether its day comes first."""
    orders = (_shown_order(match) for match in _DATE.finditer(text) if match["a"])
    return (order for order in orders if order is not None)


def _shown_order(match: re.Match[str]) -> bool | None:
    return True if int(match["a"]) > 12 else False if int(match["b"]) > 12 else None


def _usual_order(locale: Locale, written: str) -> bool | None:
    if locale.is_day_first is not None:
        return locale.is_day_first
    if "." in written or locale.language not in ("", "en"):
        return True
    return None if locale.country in ("", "CA", "PH") else locale.country != "US"
