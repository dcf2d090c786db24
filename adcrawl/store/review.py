"""The part of a site's file that a person reviews and corrects."""

import sqlite3

_SHOWN = (
    "key, url, title, label, confidence, labelled_by, corrected FROM pages WHERE gone_at IS NULL"
)


class ReviewStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def correct(self, key: str, label: str | None) -> None:
        self._db.execute("UPDATE pages SET corrected = ? WHERE key = ?", (label, key))

    def corrections(self) -> dict[str, str]:
        return dict(
            self._db.execute("SELECT key, corrected FROM pages WHERE corrected IS NOT NULL")
        )

    def least_sure(self, most: int, containing: str = "") -> list[sqlite3.Row]:
        """Corrected pages come first. A text narrows them by address or title."""
        return self._db.execute(
            f"SELECT {_SHOWN} AND label IS NOT NULL"
            " AND instr(lower(url || ' ' || title), lower(?1))"
            " ORDER BY url != ?1, corrected IS NULL, confidence, key LIMIT ?2",
            (containing, most),
        ).fetchall()

    def of_each_kind(self, most: int) -> list[str]:
        """The keys of a few pages of each label and link cluster."""
        rows = self._db.execute(
            "SELECT key FROM pages WHERE gone_at IS NULL"
            " ORDER BY row_number() OVER (PARTITION BY label, cluster ORDER BY id) LIMIT ?",
            (most,),
        )
        return [key for (key,) in rows]

    def links(self) -> dict[str, bytes]:
        query = "SELECT url, targets FROM pages JOIN links USING (number) WHERE gone_at IS NULL"
        return dict(self._db.execute(query))
