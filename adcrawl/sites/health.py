"""Hold a site's last pass against those before it."""

from collections.abc import Iterator
from statistics import median
from typing import Any

from adcrawl.sites.report import Outcome

HISTORY, BASELINE = 60, 7
"""So many passes are remembered, and the last is held against so many."""
FALL, LEAST_FALL = 0.2, 3
FAILED = (Outcome.BLOCKED, Outcome.ROBOTS_DENIED, Outcome.UNREACHABLE)
Entry = dict[str, Any]
"""A report, as `scrapy report --json` gives it."""


def flags_of(last: Entry, earlier: list[Entry], *, has_failed: bool) -> Iterator[str]:
    if has_failed or last["verdict"] in FAILED:
        yield "failed"
    sound = [it for it in earlier if it.get("found") and it["verdict"] not in FAILED][-BASELINE:]
    if not sound:
        return
    usual, found = median(it["found"] for it in sound), last["found"] - last["missing"]
    if usual - found >= max(FALL * usual, min(LEAST_FALL, usual)):
        yield f"items fell from {usual:,.0f} to {found:,}"
    for name in last["filled"] if last["found"] else ():
        usual, rate = median(_rate(it, name) for it in sound), _rate(last, name)
        if usual - rate >= max(FALL, LEAST_FALL / last["found"]):
            yield f"{name} fell from {usual:.0%} to {rate:.0%}"


def _rate(entry: Entry, name: str) -> float:
    return float(entry["filled"].get(name, 0) / entry["found"])
