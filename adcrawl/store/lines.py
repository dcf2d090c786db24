"""A site's lines of the feed, made from its stored pages."""

import json
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from adcrawl.store.site import SiteStore

GONE_FOR = timedelta(days=30)
Line = dict[str, Any]


def stamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def feed_lines(
    store: SiteStore, site: str, ref: str | None, now: datetime, form_bias: str
) -> Iterator[Line]:
    for row in store.rows(gone_since=stamp(now - GONE_FOR)):
        yield {
            "url": row["url"],
            "site": site,
            "label": "gone" if row["gone_at"] else row["label"],
            "confidence": round(row["confidence"], 3),
            "labelled_by": row["labelled_by"],
            "vertical": row["vertical"],
            "relevant": bool(row["has_items"] or _searches_items(row, form_bias)),
            "title": row["title"],
            "record": json.loads(row["record"]) if row["label"] == "detail" else None,
            "change": _change(row),
            **{name: row[name] for name in ("id", "depth", "fetched_at", "first_seen")},
            **{name: row[name] for name in ("last_seen", "changed_at", "gone_at")},
            "ref": ref,
        }


def _searches_items(row: sqlite3.Row, form_bias: str) -> bool:
    """A form's results overturn a no if recall is wanted, and a yes if precision is (6.2)."""
    if form_bias == "recall":
        return bool(row["search_relevant"] or row["found"])
    return bool(row["search_relevant"]) and row["found"] != 0


def _change(row: sqlite3.Row) -> str:
    if row["reported_digest"] is None:
        return "new"
    return "same" if row["reported_digest"] == row["state"] else "changed"
