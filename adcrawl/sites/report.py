"""How a site's crawl is going, or went."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum


class Miss(StrEnum):
    """Why a request gave no page."""

    DEAD = "dead links"
    ERROR = "failed"
    ROBOTS = "barred by robots.txt"
    OUT_OF_SCOPE = "led out of scope"
    TOO_DEEP = "past the depth limit"
    DUPLICATE = "duplicates"
    NOT_HTML = "not HTML"
    UNREADABLE = "unreadable"


@dataclass
class Report:
    name: str
    state: str = "waiting"
    fetched: int = 0
    """Pages fetched in this run."""
    pages: int = 0
    """Live pages known, from this run and the store."""
    details: int = 0
    srps: int = 0
    noindex: int = 0
    hidden_details: int = 0
    unconfirmed: int = 0
    """Stored pages that did not answer as before, but are kept until a later run bears that out."""
    filled: dict[str, int] = field(default_factory=dict)
    """For each field of the vertical, how many of the records have it."""
    misses: Counter[Miss] = field(default_factory=Counter)
    is_one_notice: bool = False
    """Stored pages are missing, and all that answers is one and the same page."""
    failure: str = ""
    """Why the site could not be crawled, or not to its end."""
    limit: str = ""
    """What cut the crawl short."""
    no_details: str = ""

    @property
    def fill_rates(self) -> str:
        rates: defaultdict[int, list[str]] = defaultdict(list)
        for name, count in self.filled.items() if self.details else ():
            percent = 100 * count // self.details  # so that 100% is all, and 0% is none
            rates[max(percent, bool(count))].append(name)
        return "; ".join(
            f"{rate}% {', '.join(rates[rate])}" for rate in sorted(rates, reverse=True)
        )

    @property
    def note(self) -> str:
        counted = (Miss.ERROR, Miss.ROBOTS, Miss.TOO_DEEP, Miss.UNREADABLE, Miss.DEAD)
        misses = [f"{self.misses[miss]} {miss}" for miss in counted if self.misses[miss]]
        notes = [
            self.failure or self.no_details,
            self.limit,
            "its stored lines stand" if self.pages and not self.fetched else "",
            f"{self.unconfirmed} missing pages kept for now" if self.unconfirmed else "",
            f"{self.noindex} marked noindex" if self.noindex else "",
            *(misses if self.fetched else ()),
        ]
        return "; ".join(filter(None, notes))
