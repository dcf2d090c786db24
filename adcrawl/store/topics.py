"""One site's file of a topic crawl."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from adcrawl.page.prose import Prose
from adcrawl.store.file import File
from adcrawl.store.lines import Line
from adcrawl.store.values import digest, pack, unpack


class TopicStore(File):
    def put(self, key: str, page: Prose, depth: int, now: str) -> None:
        self._db.execute(
            "INSERT INTO texts VALUES (?1, ?2, ?3, ?3, NULL, NULL, ?4)"
            " ON CONFLICT DO UPDATE SET depth = ?2, fetched_at = ?3, prose = ?4",
            (key, depth, now, pack(json.dumps(page).encode())),
        )

    def page(self, key: str, since: str) -> Prose | None:
        row = self._db.execute(
            "SELECT prose FROM texts WHERE key = ? AND fetched_at >= ?", (key, since)
        ).fetchone()
        return row and _prose(row[0])

    def pages(self) -> Iterator[Prose]:
        return (_prose(it) for (it,) in self._db.execute("SELECT prose FROM texts"))

    def fetched_before(self, time: str) -> set[str]:
        return {
            it for (it,) in self._db.execute("SELECT key FROM texts WHERE fetched_at < ?", (time,))
        }

    def drop(self, keys: set[str]) -> None:
        self._db.executemany("DELETE FROM texts WHERE key = ?", zip(keys))

    def judge(self, key: str, relevance: float, passages: list[dict[str, Any]]) -> None:
        self._db.execute(
            "UPDATE texts SET relevance = ?, passages = ? WHERE key = ?",
            (round(relevance, 3), json.dumps(passages), key),
        )

    def lines(self, excludes: Callable[[str], bool], bar: float) -> Iterator[Line]:
        """The most relevant first. `bar` is the relevance from which a page is relevant."""
        rows = self._db.execute(
            "SELECT * FROM texts WHERE relevance >= 0 ORDER BY relevance DESC, key"
        )
        for row in rows:
            page = _prose(row["prose"])
            if "noindex" not in page.robots and not excludes(page.url):
                yield {
                    "url": page.url,
                    "title": page.title,
                    "relevance": row["relevance"],
                    "relevant": row["relevance"] >= bar,
                    "passages": json.loads(row["passages"]),
                    "structured": {"tables": page.tables, "markup": page.markup}
                    if row["relevance"] >= bar
                    else None,
                    "id": digest(row["key"].encode()),
                    **{name: row[name] for name in ("depth", "fetched_at", "first_seen")},
                }


def _prose(packed: bytes) -> Prose:
    return Prose(*json.loads(unpack(packed)))
