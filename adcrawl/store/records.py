"""The part of a site's file that records are made from, and the records."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from adcrawl.store.values import Fetched, unpack

_ITEMS = "label = 'detail' AND gone_at IS NULL"


class Item(NamedTuple):
    url: str
    sheet: bytes | None
    """Its clues, if they were gathered for the vertical asked for."""
    html: bytes | None
    """Else its body."""
    card: str | None


class RecordStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def put(self, number: int, page: Fetched) -> None:
        db, content = self._db, page.content
        if content.clues:
            db.execute("REPLACE INTO clues VALUES (?, ?, ?)", (number, *content.clues))
        else:
            db.execute("DELETE FROM clues WHERE number = ?", (number,))
        cards = [(key, page.fetched_at, card) for key, card in content.cards.items()]
        db.executemany(_KEEP_CARD, cards)

    def pending(self, edition: str) -> list[int]:
        """The items that have been fetched since their record was made by this `edition`."""
        query = f"SELECT number FROM pages WHERE {_ITEMS} AND extracted_by IS NOT ? ORDER BY key"
        return [number for (number,) in self._db.execute(query, (edition,))]

    def sample(self, size: int) -> list[int]:
        """Items from all over the site, whatever the order that they were fetched in."""
        query = f"SELECT number FROM pages WHERE {_ITEMS} ORDER BY key"
        numbers = [number for (number,) in self._db.execute(query)]
        return numbers[:: len(numbers) // size + 1]

    def item(self, number: int, vertical: str) -> Item:
        url, sheet, card = self._db.execute(_ITEM, (vertical, number)).fetchone()
        if sheet:
            return Item(url, unpack(sheet), None, card)
        (html,) = self._db.execute(
            "SELECT html FROM contents WHERE number = ?", (number,)
        ).fetchone()
        return Item(url, None, unpack(html), card)

    def keep(self, number: int, record: dict[str, Any], edition: str) -> None:
        self._db.execute(
            "UPDATE pages SET record = ?, extracted_by = ? WHERE number = ?",
            (json.dumps(record), edition, number),
        )

    def drop_repeats(self) -> None:
        """Of the items with a reference and the very same fields, the first stored stays."""
        self._db.execute(_DROP_REPEATS)

    def filled(self) -> Counter[str]:
        """How many of the items in the feed have each field."""
        rows: Iterator[tuple[str, int]] = self._db.execute(
            "SELECT field.key, count(*) FROM pages, json_each(record) AS field"
            f" WHERE {_ITEMS} AND NOT noindex AND in_scope(url) GROUP BY 1"
        )
        return Counter(dict(rows))


# An item may have several cards in one run, as on the home page and in the results. The fullest
# stands, so that the order of fetching makes no difference.
_KEEP_CARD = """
    INSERT INTO cards VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET seen_at = ?2, clues = ?3
    WHERE (length(?3), ?3) >= (length(clues), clues) OR julianday(?2) - julianday(seen_at) > 0.25
"""
_DROP_REPEATS = f"""
    DELETE FROM pages WHERE number IN (SELECT number FROM (
        SELECT number, row_number() OVER (
            PARTITION BY json_remove(record, '$.attributes') ORDER BY noindex, missed, number
        ) AS place FROM pages
        WHERE {_ITEMS} AND json_extract(record, '$.reference') IS NOT NULL AND in_scope(url)
        AND number NOT IN (SELECT number FROM translations)
    ) WHERE place > 1)
"""
# A card from long before the page was fetched may show an old price.
_ITEM = """
    SELECT url, clues.sheet, cards.clues FROM pages
    LEFT JOIN clues ON clues.number = pages.number AND clues.vertical = ?
    LEFT JOIN cards ON cards.key = pages.key AND julianday(fetched_at) - julianday(seen_at) < 0.25
    WHERE pages.number = ?
"""
