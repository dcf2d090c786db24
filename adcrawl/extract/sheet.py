"""All that records are made from: a page's clues, gathered once while it is parsed."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from adcrawl.extract.locale import Locale, locale_of
from adcrawl.extract.schema import Schema
from adcrawl.page import Card, Document, Unreadable, parse
from adcrawl.page.clues import Clue

MAX_CARDS = 200


class Sheet(NamedTuple):
    base: str
    """What its relative addresses start from."""
    locale: Locale
    clues: list[Clue]

    @classmethod
    def of(cls, document: Document, schema: Schema) -> "Sheet":
        page = document.page
        return cls(page.base, locale_of(page), document.clues(schema.is_wanted))

    @classmethod
    def read(cls, url: str, html: bytes, schema: Schema) -> "Sheet":
        """A stored page that is past today's limits has no clues."""
        try:
            return cls.of(parse(url, html), schema)
        except Unreadable:
            return cls.of(parse(url, b""), schema)

    @classmethod
    def decoded(cls, data: bytes) -> "Sheet":
        base, locale, clues = json.loads(data)
        return cls(base, Locale(*locale), list(map(Clue._make, clues)))

    def encoded(self) -> bytes:
        return json.dumps(self).encode()

    def with_card(self, card: str | None) -> "Sheet":
        """`card` is what `read_cards` gave for this page."""
        return self._replace(clues=[*self.clues, *map(Clue._make, json.loads(card or "[]"))])


def read_cards(document: Document, cards: list[Card], schema: Schema) -> Iterator[tuple[str, str]]:
    """The address of each item, and what its card says."""
    cards = cards[:MAX_CARDS]
    for card, clues in zip(cards, document.card_clues(cards, schema.is_wanted), strict=True):
        yield card.url, json.dumps(clues)
