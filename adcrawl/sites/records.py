"""Make the records of a site's stored detail pages."""

from collections.abc import Iterator

from adcrawl.classify.judge import Judge
from adcrawl.extract import SAMPLE, Extractor, Sheet, schema_of
from adcrawl.page import parse
from adcrawl.store.records import RecordStore

BETWEEN_PAUSES = 20


def make_records(store: RecordStore, judge: Judge, vertical: str | None) -> Iterator[None]:
    """With pauses. The site is learned afresh each time, so a redesign needs no noticing."""
    edition = f"{judge.edition}-{vertical}"
    if not (pending := store.pending(edition)):
        return
    schema = schema_of(judge.catalogue, vertical)

    def sheet_of(number: int) -> Sheet:
        url, stored, html, card = store.item(number, schema.ontology.name)
        sheet = Sheet.decoded(stored) if stored else Sheet.of(parse(url, html or b""), schema)
        return sheet.with_card(card)

    sample = {number: sheet_of(number) for number in store.sample(SAMPLE)}
    extractor = Extractor(schema, list(sample.values()))
    for done, number in enumerate(pending, 1):
        if not done % BETWEEN_PAUSES:
            yield
        store.keep(number, extractor.record(sample.get(number) or sheet_of(number)), edition)
