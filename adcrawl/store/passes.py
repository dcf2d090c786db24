"""The part of a site's file that lets a pass be resumed, and the next one ask for little."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from adcrawl.store.values import Headers, pack, unpack

DETOUR_PASSES = 30
"""After so many, an address that led to another is tried again."""


class Known(NamedTuple):
    """A live page."""

    key: str
    url: str
    depth: int
    label: str | None
    cluster_score: float
    cluster: str
    fetched_in: int
    listed_in: int | None
    is_way: bool
    missed: int
    price: float | None


class PassStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def begin(self, number: int) -> None:
        self._db.execute("DELETE FROM waiting WHERE key IN (SELECT key FROM journal)")
        self._db.execute("DELETE FROM journal")
        self._db.execute("DELETE FROM detours WHERE since < ?", (number - DETOUR_PASSES,))

    def end(self, *, is_cut: bool) -> None:
        self._db.execute(
            "DELETE FROM waiting WHERE NOT ? OR key IN (SELECT key FROM journal)", (is_cut,)
        )
        self._db.execute("DELETE FROM journal")

    def journal(self, key: str, answer: str, page: str | None, body: bytes) -> None:
        """The body is kept here only if it is no `page`'s."""
        self._db.execute(
            "INSERT INTO journal VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT DO UPDATE SET answer = ?2, page = ?3, body = ?4",
            (key, answer, page, pack(body) if body and not page else None),
        )

    def journaled(self) -> list[str]:
        """The keys of the links, in the order of their answers."""
        return [key for (key,) in self._db.execute("SELECT key FROM journal ORDER BY rowid")]

    def answer(self, key: str) -> tuple[str, bytes] | None:
        """None if its page has been dropped since."""
        row = self._db.execute(
            "SELECT answer, coalesce(html, body) FROM journal"
            " LEFT JOIN pages ON pages.key = page LEFT JOIN contents USING (number)"
            " WHERE journal.key = ? AND (page IS NULL OR html IS NOT NULL)",
            (key,),
        ).fetchone()
        return row and (row[0], unpack(row[1]) if row[1] else b"")

    def wait(self, links: Iterable[tuple[str, str]]) -> None:
        self._db.executemany("REPLACE INTO waiting VALUES (?, ?)", links)

    def give_up(self, key: str) -> None:
        self._db.execute("DELETE FROM waiting WHERE key = ?", (key,))

    def waiting(self) -> Iterator[Any]:
        return (json.loads(link) for (link,) in self._db.execute("SELECT link FROM waiting"))

    def known(self) -> list[Known]:
        """The stalest first."""
        rows = self._db.execute(
            f"SELECT {', '.join(Known._fields[:-1])}, json_extract(record, '$.price') FROM pages"
            " WHERE gone_at IS NULL ORDER BY fetched_in, id"
        )
        return list(map(Known._make, rows))

    def headers(self, key: str) -> Headers:
        row = self._db.execute("SELECT headers FROM pages WHERE key = ?", (key,)).fetchone()
        return Headers(*json.loads(row[0]) if row else ())

    def mark(self, key: str, cluster: str, mark: int, number: int) -> tuple[int, bool]:
        """The pass since which a card has had this mark, and whether it had another before."""
        since, is_change = self._db.execute(_MARK, (key, cluster, mark, number)).fetchone()
        return since, is_change

    def rekey_marks(self, key_of: Callable[[str], str]) -> None:
        rows = self._db.execute("SELECT * FROM marks ORDER BY since").fetchall()
        self._db.execute("DELETE FROM marks")
        rekeyed = ((key_of(key), *rest) for key, *rest in rows)
        self._db.executemany("REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", rekeyed)

    def detour(self, key: str, target: str, number: int) -> None:
        self._db.execute("REPLACE INTO detours VALUES (?, ?, ?)", (key, target, number))

    def detours(self) -> list[tuple[str, str]]:
        """Those that end at a live item."""
        return self._db.execute(
            "SELECT detours.key, target FROM detours JOIN pages ON pages.key = target"
            " WHERE label = 'detail' AND gone_at IS NULL AND NOT missed"
            " AND detours.key NOT IN (SELECT key FROM pages)"
        ).fetchall()

    def mark_ways(self, keys: Iterable[str]) -> None:
        self._db.executemany("UPDATE pages SET is_way = 1 WHERE key = ?", zip(keys))

    def mark_listed(self, keys: Iterable[str], number: int) -> None:
        rows = ((number, key) for key in keys)
        self._db.executemany("UPDATE pages SET listed_in = ?, absences = 0 WHERE key = ?", rows)

    def mark_seen(self, keys: Iterable[str], now: str) -> None:
        rows = ((now, key) for key in keys)
        self._db.executemany("UPDATE pages SET last_seen = ? WHERE key = ?", rows)


_MARK = """
    INSERT INTO marks VALUES (?1, ?2, ?3, ?4, 0) ON CONFLICT DO UPDATE SET
        since = iif(mark = ?3, since, ?4), is_change = is_change OR mark != ?3, mark = ?3
    RETURNING since, is_change
"""
