"""Make the records of a site's stored detail pages."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from adcrawl.classify.judge import Judge
from adcrawl.extract import Extractor, Sheet, schema_of, spread
from adcrawl.extract.changes import changed_fields, with_price
from adcrawl.store.records import RecordStore
from adcrawl.store.values import unpack

BETWEEN_PAUSES = 20


def make_records(store: RecordStore, judge: Judge, vertical: str | None) -> Iterator[None]:
    """With pauses. The site's layout is learned afresh each time, so it follows a redesign."""
    edition = f"{judge.edition}-{vertical}"
    if not (pending := store.pending(edition)):
        return
    schema = schema_of(judge.catalogue, vertical)

    def sheet_of(number: int) -> Sheet:
        url, stored, html, card = store.item(number, schema.ontology.name)
        sheet = Sheet.decoded(stored) if stored else Sheet.read(url, html or b"", schema)
        return sheet.with_card(card)

    def record_of(url: str, html: bytes) -> dict[str, Any]:
        return extractor.record(Sheet.read(url, unpack(html), schema))

    sample = {number: sheet_of(number) for number in spread(store.items())}
    extractor = Extractor(schema, list(sample.values()))
    for done, number in enumerate(pending, 1):
        if not done % BETWEEN_PAUSES:
            yield
        before, record = (
            store.before(number),
            extractor.record(sample.get(number) or sheet_of(number)),
        )
        changes = set()
        if before.html:
            changes = changed_fields(
                before.record, record, partial(record_of, before.url, before.html)
            )
        prices = with_price(before.prices, record, before.fetched_at, is_change="price" in changes)
        store.keep(number, record, prices, edition, is_change=bool(changes))
