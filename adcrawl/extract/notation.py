"""How amounts are written, from `data/notation.toml` and from CLDR."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from adcrawl.extract.lexicon import Sense


@cache
def table(name: str) -> dict[str, str]:
    return _notation()[name]


@cache
def _notation() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("adcrawl.extract") / "data" / "notation.toml").read_text("utf-8"))


def terms(listed: str) -> list[str]:
    return [" ".join(term.split()) for term in listed.split(",")]


@cache
def currency_codes() -> frozenset[str]:
    """Those in use, or lately so."""
    from babel.core import get_global

    spells = (spell for its in get_global("territory_currencies").values() for spell in its)
    return frozenset(
        code for code, _, end, is_tender in spells if is_tender and (not end or end[0] > 2020)
    )


def marks() -> Iterator[tuple[str, Sense]]:
    """The terms that stand next to a number."""
    for codes, listed in table("currencies").items():
        for term in terms(listed):
            if term[0] != "#":
                yield term, ("sign before", codes)
            if term[-1] != "#":
                yield term, ("sign after", codes)
    common = terms(table("words")["codes"])
    for code in currency_codes():
        yield code.lower(), ("code", code if code in common else f"! {code}")
    for role in ("scales", "counted_in", "units", "periods"):
        for meaning, listed in table(role).items():
            yield from ((term, (role, meaning)) for term in terms(listed))
    yield from ((term, ("per", "per")) for term in terms(table("words")["per"]))
