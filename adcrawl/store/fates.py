"""The part of a site's file that says which pages have moved, are one, are missed or are gone."""

import sqlite3
from collections.abc import Iterable, Iterator

ABSENCES = 2
"""An item is gone once so many complete passes in a row have not listed it."""


class FateStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def merge(self, old: str, new: str) -> None:
        """They are one page, which lives on as `new`."""
        keys = {"old": old, "new": new}
        if self._db.execute(_HAND_ON, keys).rowcount:
            self._db.execute(_HAND_ON_BODY, keys)
        self._db.execute("DELETE FROM pages WHERE key = :old", keys)

    def repeats(self, number: int) -> Iterator[tuple[str, str]]:
        """The key of each item that is another over again, with the key of the one that stays.

        Items that this pass has lost count too, since they may only have a new address.
        """
        yield from self._db.execute(_REDIRECTED, (number,)).fetchall()
        for likeness in _LIKENESSES:
            yield from self._db.execute(_REPEATS.format(likeness), (number,)).fetchall()

    def join_translations(self) -> None:
        """Items that each name the other as a translation share the id of the first seen."""
        self._db.execute(_JOIN_TRANSLATIONS)

    def missed_before(self, number: int) -> set[str]:
        rows = self._db.execute("SELECT key FROM pages WHERE missed NOT IN (0, ?)", (number,))
        return {key for (key,) in rows}

    def mark_missed(self, keys: Iterable[str], number: int) -> None:
        rows = ((number, key) for key in keys)
        self._db.executemany("UPDATE pages SET missed = ? WHERE key = ? AND NOT missed", rows)

    def unconfirmed(self) -> int:
        query = "SELECT count(*) FROM pages WHERE missed AND gone_at IS NULL"
        return int(self._db.execute(query).fetchone()[0])

    def remove(self, keys: Iterable[str], now: str) -> None:
        """An item is remembered as gone; any other page is dropped."""
        rows = [{"key": key, "now": now} for key in keys]
        self._db.executemany("DELETE FROM pages WHERE key = :key AND label IS NOT 'detail'", rows)
        self._db.executemany("UPDATE pages SET gone_at = :now WHERE key = :key", rows)

    def count_absences(self, number: int, now: str) -> None:
        """A pass was complete. One that lists no item at all looks too much like an outage."""
        self._db.execute(_COUNT_ABSENCES, {"pass": number, "now": now})

    def bring_back(self, number: int) -> None:
        """Those that were gone, and have answered in this pass, unless they are still absent."""
        self._db.execute(
            "UPDATE pages SET gone_at = NULL, changed_at = fetched_at WHERE gone_at IS NOT NULL"
            f" AND fetched_in = ? AND NOT missed AND absences < {ABSENCES}",
            (number,),
        )

    def churn(self, since: str) -> int:
        """How many items have come, changed or gone."""
        query = (
            "SELECT count(*) FROM pages WHERE label = 'detail'"
            " AND max(changed_at, ifnull(gone_at, '')) >= ?"
        )
        return int(self._db.execute(query, (since,)).fetchone()[0])


_COUNT_ABSENCES = f"""
    UPDATE pages SET absences = absences + 1, gone_at = iif(absences + 1 < {ABSENCES}, NULL, :now)
    WHERE label = 'detail' AND gone_at IS NULL AND listed_in < :pass AND in_scope(url)
    AND EXISTS (SELECT 1 FROM pages WHERE label = 'detail' AND listed_in = :pass)
"""
_HAND_ON = """
    UPDATE pages SET (id, first_seen, changed_at, reported_as, is_changed, record, prices,
        corrected) =
        (old.id, old.first_seen, old.changed_at, old.reported_as, old.is_changed, old.record,
            old.prices, old.corrected),
        extracted_by = iif(old.extracted_by IS NULL, NULL, '')
    FROM (SELECT * FROM pages WHERE key = :old) AS old
    WHERE pages.key = :new AND pages.reported_as IS NULL AND old.number < pages.number
"""
_HAND_ON_BODY = """
    REPLACE INTO earlier SELECT (SELECT number FROM pages WHERE key = :new), html
    FROM pages JOIN contents USING (number) WHERE key = :old AND extracted_by IS NOT NULL
"""
_CODE = "coalesce({})".format(
    ", ".join(
        f"json_extract({{0}}record, '$.{it}')" for it in ("reference", "sku", "vin", "isbn_13")
    )
)
_LIKENESSES = (
    "print",
    "loose_print",
    f"iif({_CODE.format('')} IS NULL, NULL, json_remove(record, '$.attributes'))",
)
_REDIRECTED = f"""
    SELECT old.key, new.key FROM pages AS old JOIN detours USING (key)
    JOIN pages AS new ON new.key = target
    WHERE old.missed = ? AND NOT new.missed AND {_CODE.format("old.")} = {_CODE.format("new.")}
"""
_REPEATS = """
    SELECT key, first FROM (
        SELECT key, first_value(key) OVER alike AS first, first_value(missed) OVER alike AS is_lost
        FROM (SELECT key, number, noindex, missed, {} AS likeness FROM pages
            WHERE label = 'detail' AND (gone_at IS NULL OR missed = ?) AND in_scope(url)
            AND number NOT IN (SELECT number FROM translations))
        WHERE likeness IS NOT NULL
        WINDOW alike AS (PARTITION BY likeness ORDER BY missed != 0, noindex, number)
    ) WHERE key != first AND NOT is_lost
"""
_JOIN_TRANSLATIONS = """
    UPDATE pages SET id = first.id FROM (
        SELECT ours.number, other.id, min(other.first_seen || other.key) AS age
        FROM translations AS ours JOIN pages AS other USING (key)
        JOIN translations AS theirs ON theirs.number = other.number
        JOIN pages AS own ON own.number = ours.number AND own.key = theirs.key
        WHERE own.label = 'detail' AND other.label = 'detail' GROUP BY ours.number
    ) AS first WHERE first.number = pages.number AND first.age < pages.first_seen || pages.key
"""
