"""A seed and its options."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

from adcrawl.seeds.addresses import to_url


@dataclass(frozen=True)
class Seed:
    """Two seeds are equal if their options are."""

    url: str = field(compare=False)
    is_bare: bool = field(compare=False)
    """It was given with no scheme, so https is only the first guess."""
    source: str = field(compare=False)
    """Where it was written, for messages."""
    vertical: str | None = field(default=None, compare=False)
    scope: str | None = field(default=None, compare=False)
    max_pages: int | None = None
    delay: float | None = None
    exclude: tuple[str, ...] = ()
    ref: str | None = None


def make_seed(source: str, cells: dict[str, str]) -> Seed:
    """Raises ValueError, with the reason."""
    url = to_url(cells["url"])
    options = {name: read(cells[name]) for name, read in OPTIONS.items() if cells.get(name)}
    return Seed(url, "://" not in cells["url"], source, **options)


def _scope(text: str) -> str:
    if text.lower() not in ("site", "section"):
        raise ValueError(f"scope is {text!r}, not site or section")
    return text.lower()


def _max_pages(text: str) -> int:
    whole = r"([1-9]\d{0,2}(?:[,.'’\s]\d{3})+|\d+)(?:[.,]0{1,2})?"
    if not (number := re.fullmatch(whole, normalize("NFKC", text))):
        raise ValueError(f"max_pages is {text!r}, not a whole number")
    return int(re.sub(r"\D", "", number[1]))


def _delay(text: str) -> float:
    if not (number := re.fullmatch(r"(\d*[.,]?\d+) ?s?", normalize("NFKC", text))):
        raise ValueError(f"delay is {text!r}, not a number of seconds")
    return float(number[1].replace(",", "."))


OPTIONS: dict[str, Callable[[str], Any]] = {
    "vertical": str,
    "scope": _scope,
    "max_pages": _max_pages,
    "delay": _delay,
    "exclude": lambda text: tuple(text.split()),
    "ref": str,
}
