"""What a site's language and country say about its currencies, numbers and names."""

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import re2

from adcrawl.extract.notation import table
from adcrawl.page import Page

if TYPE_CHECKING:
    import babel

_TAG = re.compile(r"([a-z]{2})(?:[-_](?:[a-z]{4}[-_])?([a-z]{2}))?\b", re.I)
_SUFFIX = re.compile(r"//[^/]*?(\.com)?\.([a-z]{2})(?::\d+)?/")
_SOLD_WORLDWIDE = frozenset({"ai", "cc", "co", "eu", "fm", "io", "ly", "me", "to", "tv", "ws"})
_FOLDER = re.compile(r"//[^/]+/[a-z]{2}[-_]([a-z]{2})/", re.I)
_ALIASES = {"uk": "GB", "usa": "US", "england": "GB", "scotland": "GB", "wales": "GB", "uae": "AE"}


class Locale(NamedTuple):
    language: str = ""
    country: str = ""
    currency: str = ""
    """One that the site names in its data."""
    decimal: str = ""
    """The decimal mark of its prices."""
    is_day_first: bool | None = None

    def currency_of(self, currencies: str) -> str | None:
        """Which a sign stands for: empty if that is not known, and None if it is no sign here."""
        *codes, last = currencies.split()
        if not codes:
            return last
        mark = codes.pop(0) if codes[0] in "?!" else ""
        for known in (self.currency, _currency_in(self.country)):
            if known in (*codes, last):
                return known
        if mark == "!":
            return None
        return "" if mark or self.language not in ("", "en", "ja") else codes[0]

    @property
    def usual_decimal(self) -> str:
        return self.decimal or str(_cldr(self.language).number_symbols["latn"]["decimal"])

    def usual_unit(self, kind: str) -> str:
        """Of an area or a distance; empty where two are in use."""
        if kind == "distance":
            return "mi" if self.country in ("US", "GB") else "km" * bool(self.country)
        is_metric = self.language not in ("", "en", "ar", "ja", "ko", "zh") and self.country != "CA"
        return "" if kind != "area" else "sqft" if self.country == "US" else "sqm" * is_metric

    def country_named(self, text: str) -> str | None:
        name = text.strip().lower()
        return _countries("en").get(name) or _countries(self.language).get(name)


def locale_of(page: Page) -> Locale:
    """Many sites keep their theme's ``en-US``, so the domain and the addresses on it go first."""
    tag = _TAG.match(page.markup.locale)
    language, region = (tag[1].lower(), tag[2] or "") if tag else ("", "")
    folder, suffix = _FOLDER.search(page.url), _SUFFIX.search(page.url)
    if folder:
        country = folder[1]
    elif suffix and (suffix[1] or suffix[2] not in _SOLD_WORLDWIDE):
        country = _ALIASES.get(suffix[2], suffix[2])
    elif told := _told(
        f"{page.text[page.heading[0] : page.heading[0] + 1000]} {page.text[-1000:]}"
    ):
        country = told
    else:
        country = region if region.upper() not in ("", "US") else _home_of(language)
    return Locale(language, country.upper())


def _told(text: str) -> str | None:
    found = _giveaways().Match(text.encode(errors="replace"))
    return list(table("countries"))[min(found)] if found else None


@cache
def _giveaways() -> re2.Set:
    patterns = re2.Set.SearchSet()
    for pattern in table("countries").values():
        patterns.Add(pattern)
    patterns.Compile()
    return patterns


def _home_of(language: str) -> str:
    from babel.core import get_global

    is_widespread = language in ("", "ar", "de", "en", "es", "fr", "pt", "zh")
    return "" if is_widespread else get_global("likely_subtags").get(language, "")[-2:]


@cache
def _currency_in(country: str) -> str:
    from babel.numbers import get_territory_currencies

    return "".join(get_territory_currencies(country)[:1])


@cache
def _cldr(language: str) -> "babel.Locale":
    import babel

    with suppress(babel.UnknownLocaleError, ValueError):
        return babel.Locale(language)
    return babel.Locale("en")


@cache
def _countries(language: str) -> dict[str, str]:
    names = {code: name for code, name in _cldr(language).territories.items() if code.isalpha()}
    return {it.lower(): code for code, name in names.items() for it in (code, name)} | _ALIASES


@cache
def month_numbers(language: str) -> dict[str, int]:
    """In that language and in English."""
    return {"sept": 9} | {
        name.lower().strip("."): number
        for locale in (_cldr("en"), _cldr(language))
        for widths in locale.months.values()
        for width in ("wide", "abbreviated")
        for number, name in widths[width].items()
    }
