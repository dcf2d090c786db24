"""The part of a site's file that records are made from, and the records."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from adcrawl.store.values import Clues, Fetched, unpack

_ITEMS = "label = 'detail' AND gone_at IS NULL"


class Item(NamedTuple):
    url: str
    sheet: bytes | None
    """Its clues, if they were gathered for the vertical asked for."""
    html: bytes | None
    """Else its body."""
    card: str | None


class Before(NamedTuple):
    """What an item had until its record was made anew."""

    url: str
    record: dict[str, Any]
    prices: list[Any]
    fetched_at: str
    html: bytes | None
    """As `pack` gives it, and only if it has been fetched with another body since."""


class RecordStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def put(self, number: int, page: Fetched) -> None:
        self.keep_clues(number, page.content.clues)
        cards = [(key, card, page.fetched_in) for key, card in page.content.cards.items()]
        self._db.executemany(_KEEP_CARD, cards)

    def keep_clues(self, number: int, clues: Clues | None) -> None:
        if clues:
            self._db.execute("REPLACE INTO clues VALUES (?, ?, ?)", (number, *clues))
        else:
            self._db.execute("DELETE FROM clues WHERE number = ?", (number,))

    def pending(self, edition: str) -> list[int]:
        """The items that have been fetched since their record was made by this `edition`."""
        query = f"SELECT number FROM pages WHERE {_ITEMS} AND extracted_by IS NOT ? ORDER BY key"
        return [number for (number,) in self._db.execute(query, (edition,))]

    def items(self) -> list[int]:
        """In an order that does not depend on that of fetching."""
        query = f"SELECT number FROM pages WHERE {_ITEMS} ORDER BY key"
        return [number for (number,) in self._db.execute(query)]

    def item(self, number: int, vertical: str) -> Item:
        url, sheet, card = self._db.execute(_ITEM, (vertical, number)).fetchone()
        if sheet:
            return Item(url, unpack(sheet), None, card)
        (html,) = self._db.execute(
            "SELECT html FROM contents WHERE number = ?", (number,)
        ).fetchone()
        return Item(url, None, unpack(html), card)

    def before(self, number: int) -> Before:
        url, record, prices, fetched_at, html = self._db.execute(
            "SELECT url, record, prices, fetched_at, html FROM pages"
            " LEFT JOIN earlier USING (number) WHERE number = ?",
            (number,),
        ).fetchone()
        return Before(url, json.loads(record), json.loads(prices), fetched_at, html)

    def keep(
        self,
        number: int,
        record: dict[str, Any],
        prices: list[Any],
        edition: str,
        *,
        is_change: bool,
    ) -> None:
        self._db.execute(
            "UPDATE pages SET record = ?1, prices = ?2, extracted_by = ?3,"
            " is_changed = is_changed OR ?4, changed_at = iif(?4, fetched_at, changed_at)"
            " WHERE number = ?5",
            (json.dumps(record), json.dumps(prices), edition, is_change, number),
        )
        self._db.execute("DELETE FROM earlier WHERE number = ?", (number,))

    def filled(self) -> Counter[str]:
        """How many of the live items have each field."""
        rows: Iterator[tuple[str, int]] = self._db.execute(
            "SELECT field.key, count(*) FROM pages, json_each(record) AS field"
            f" WHERE {_ITEMS} AND in_scope(url) GROUP BY 1"
        )
        return Counter(dict(rows))


# An item may have several cards in one pass, as on the home page and in the results. The fullest
# stands, so that the order of fetching makes no difference.
_KEEP_CARD = """
    INSERT INTO cards (key, clues, seen_in) VALUES (?1, ?2, ?3)
    ON CONFLICT DO UPDATE SET clues = ?2, seen_in = ?3
    WHERE (length(?2), ?2) >= (length(clues), clues) OR seen_in < ?3
"""
# A card from an earlier pass than its page may show an old price.
_ITEM = """
    SELECT url, clues.sheet, cards.clues FROM pages
    LEFT JOIN clues ON clues.number = pages.number AND clues.vertical = ?
    LEFT JOIN cards ON cards.key = pages.key AND seen_in >= fetched_in
    WHERE pages.number = ?
"""
