"""A site's lines of the feed, made from its stored pages."""

import json
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from adcrawl.store.site import SiteStore

GONE_FOR = timedelta(days=30)
Line = dict[str, Any]


class Origin(NamedTuple):
    """What a site's file was last crawled for, which is all that an export needs besides."""

    site: str
    name: str
    vertical: str
    """A name or a path."""
    ref: str | None = None
    exclude: tuple[str, ...] = ()
    form_bias: str = "precision"


def stamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def feed_lines(store: SiteStore, job: Origin, now: datetime, since: str = "") -> Iterator[Line]:
    """All, or those that have come, changed or gone `since`."""
    for row in store.rows(stamp(now - GONE_FOR), since):
        is_item = row["label"] == "detail"
        yield {
            "url": row["url"],
            "site": job.site,
            "label": row["shown_as"],
            "confidence": round(row["confidence"], 3),
            "labelled_by": row["labelled_by"],
            "vertical": row["vertical"],
            "relevant": bool(row["has_items"] or _searches_items(row, job.form_bias)),
            "title": row["title"],
            "record": json.loads(row["record"]) if is_item else None,
            "change": _change(row),
            **{name: row[name] for name in ("id", "depth", "fetched_at", "first_seen")},
            **{name: row[name] for name in ("last_seen", "changed_at", "gone_at")},
            "ref": job.ref,
            "price_history": json.loads(row["prices"]) if is_item else None,
        }


def _searches_items(row: sqlite3.Row, form_bias: str) -> bool:
    """A form's results overturn a no if recall is wanted, and a yes if precision is (6.2)."""
    if form_bias == "recall":
        return bool(row["search_relevant"] or row["found"])
    return bool(row["search_relevant"]) and row["found"] != 0


def _change(row: sqlite3.Row) -> str:
    if row["reported_as"] is None:
        return "new"
    return "changed" if row["is_changed"] or row["reported_as"] != row["shown_as"] else "same"
