"""One reader for each type of field. Each gives the values that a clue could hold for it."""

from collections.abc import Iterator

from adcrawl.extract.readers import amounts, codes, texts
from adcrawl.extract.readers.subject import Found, Subject
from adcrawl.verticals.fields import Field

__all__ = ["Found", "Subject", "read"]

_READERS = {
    **dict.fromkeys(amounts.TYPES, amounts.read_amount),
    "year": codes.read_year,
    "date": codes.read_date,
    "code": codes.read_code,
    "isbn": codes.read_isbn,
    "coordinate": codes.read_coordinate,
    "country": codes.read_country,
    "text": texts.read_text,
    "names": texts.read_names,
    "term": texts.read_term,
    "choice": texts.read_choice,
    "title": texts.read_title,
    "prose": texts.read_prose,
}


def read(field: Field, subject: Subject) -> Iterator[Found]:
    if field.none and any(("none", field.name) in hit.senses for hit in subject.hits):
        yield Found(None, ("none",))
    if reader := _READERS.get(field.type):
        yield from reader(field, subject)
    if field.patterns:
        yield from codes.read_pattern(field, subject)
