"""How a site's crawl is going, or went."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Miss(StrEnum):
    """Why a request gave no page."""

    DEAD = "dead links"
    ERROR = "failed"
    BLOCKED = "refused"
    ROBOTS = "barred by robots.txt"
    OUT_OF_SCOPE = "led out of scope"
    TOO_DEEP = "past the depth limit"
    DUPLICATE = "duplicates"
    EMPTY = "result pages emptied"
    NOT_HTML = "not HTML"
    TOO_LARGE = "past a limit"
    UNREADABLE = "unreadable"


class Outcome(StrEnum):
    COMPLETE = "complete"
    PARTIAL = "partial"
    NO_LISTINGS = "no_listings"
    NEEDS_JAVASCRIPT = "needs_javascript"
    BLOCKED = "blocked"
    ROBOTS_DENIED = "robots_denied"
    UNREACHABLE = "unreachable"


STOPPED = "the run stopped before its end"
SETBACKS = (Miss.ERROR, Miss.BLOCKED, Miss.ROBOTS, Miss.TOO_DEEP, Miss.TOO_LARGE, Miss.UNREADABLE)
"""Behind these there may have been a page."""


@dataclass
class Report:
    name: str
    state: str = "waiting"
    verdict: str = ""
    cause: str = ""
    """Of any verdict but complete."""
    requests: int = 0
    fetched: int = 0
    """Pages fetched in this run."""
    pages: int = 0
    """Live pages known, from this run and the store."""
    details: int = 0
    stated: int | None = None
    srps: int = 0
    noindex: int = 0
    hidden_details: int = 0
    unconfirmed: int = 0
    """Stored pages that did not answer as before, but are kept until a later run bears that out."""
    shells: int = 0
    """Pages that only a browser could fill in, and that none did."""
    item_shells: int = 0
    buttons: int = 0
    """Lists that go on only at a click."""
    left: int = 0
    """Links that were not fetched because their like gave nothing new."""
    untried: int = 0
    """Links to items and results that were left, since their like kept failing."""
    moved_to: str = ""
    filled: dict[str, int] = field(default_factory=dict)
    """For each field of the vertical, how many of the records have it."""
    misses: Counter[Miss] = field(default_factory=Counter)
    lost: Counter[Miss] = field(default_factory=Counter)
    """The same for links to items and to further results."""
    is_one_notice: bool = False
    """Stored pages are missing, and all that answers is one and the same page."""
    other_vertical: str = ""
    seed_miss: Miss | None = None
    seed_failure: str = ""
    ban: str = ""
    """How long the site has asked to be left alone."""
    excuse: str = ""
    """Why this run did not need to crawl it."""
    is_redesigned: bool = False
    flags: list[str] = field(default_factory=list)
    failure: str = ""
    """Why the site could not be crawled, or not to its end."""
    limit: str = ""
    """What cut the crawl short."""

    def recall(self, entry: dict[str, Any]) -> None:
        """Stand by the site's last stored report."""
        self.verdict, self.cause = entry["verdict"], entry["cause"] or ""
        self.state, self.stated, self.flags = entry["state"], entry["stated"], entry["flags"]

    @property
    def found(self) -> int:
        return self.details + self.hidden_details

    @property
    def fill_rates(self) -> str:
        rates: defaultdict[int, list[str]] = defaultdict(list)
        for name, count in self.filled.items() if self.found else ():
            percent = 100 * count // self.found  # so that 100% is all, and 0% is none
            rates[max(percent, bool(count))].append(name)
        return "; ".join(
            f"{rate}% {', '.join(rates[rate])}" for rate in sorted(rates, reverse=True)
        )

    @property
    def count(self) -> str:
        return "" if self.stated is None else f"{self.stated:,} stated, {self.found:,} found"

    @property
    def note(self) -> str:
        misses = [
            f"{self.misses[it]} {it}"
            for it in (*SETBACKS, Miss.EMPTY, Miss.DEAD)
            if self.misses[it]
        ]
        notes = [
            self.excuse,
            self.cause,
            self.ban,
            "it was redesigned, and has been learned anew" if self.is_redesigned else "",
            self.limit,
            self.count,
            f"it has moved to {self.moved_to}" if self.moved_to else "",
            "its stored lines stand" if self.pages and not self.fetched and not self.excuse else "",
            f"{self.unconfirmed} missing pages kept for now" if self.unconfirmed else "",
            f"{self.noindex} marked noindex" if self.noindex else "",
            *(misses if self.fetched else ()),
            f"{self.left:,} links left, whose like gave nothing new" if self.left else "",
        ]
        return "; ".join(dict.fromkeys(filter(None, notes)))
