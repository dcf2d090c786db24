"""Readers for the fields that have a form of their own: codes, dates and places."""

import re
from collections.abc import Iterator

from adcrawl.extract.dates import find_dates
from adcrawl.extract.mention import MACHINE
from adcrawl.extract.readers.subject import MAX_LINE, Found, Subject, holding
from adcrawl.page.clues import Source
from adcrawl.verticals.fields import Field

MAX_SHORT, MAX_PROSE = 160, 1500
_CODE = re.compile(r"#? ?(\w[\w./-]{1,39}(?: [A-Z\d][A-Z\d./-]{1,15}\b){0,2})(?<![./-])")
_IN_CAPITALS = re.compile(r"([A-Z][A-Z\d .+/_-]{2,38}[A-Z\d+])")
_URL_ID = re.compile(r"(?<![^\W_])(?:[a-z]?(\d{5,})|((?=[A-Z]*\d)[A-Z\d]{6,}))(?![^\W_])")
_ISBN = re.compile(r"(?<![\d-])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dXx](?![\d-])")
_YEAR = re.compile(r"(?<![\d,])(?<!\d\.)((?:19|20)\d\d)(?![\d,]|\.\d)|\d\.((?:19|20)\d\d)\b")
_COORDINATE = re.compile(r"-?\d{1,3}[.,]\d{2,}")


def read_pattern(field: Field, subject: Subject) -> Iterator[Found]:
    is_long = len(subject.text) >= MAX_SHORT and field.type != "integer"
    if is_long or subject.source == Source.URL or subject.text.isalpha():
        return
    if (value := subject.schema.matched(field.name, subject.text[:MAX_SHORT])) is None:
        return
    if field.type not in ("integer", "number"):
        yield Found(value, ("pattern",))
    elif value.isdecimal():
        yield Found(int(value) if field.type == "integer" else float(value), ("pattern",))


def read_code(field: Field, subject: Subject) -> Iterator[Found]:
    for text, signs in subject.said_of(field):
        match = _IN_CAPITALS.fullmatch(text) or _CODE.match(text)
        if not match or len(text) - match.end() >= 20:
            continue
        code, has_digits = match[1], any(map(str.isdigit, match[1]))
        if has_digits or code.isupper() or subject.source in (Source.JSON_LD, Source.MICRODATA):
            signs += holding(
                no_digits=not has_digits,
                short=len(code) < 4,
                long=len(code) > 20,
                barcode=code.isdigit() and len(code) == 13,
                trailing_words=match.end() < len(text),
                pattern=field.patterns and subject.schema.matched(field.name, code) == code,
            )
            yield Found(code, signs)
    if subject.source == Source.URL and field.weak:
        for match in list(_URL_ID.finditer(subject.text.partition("?")[0]))[-1:]:
            yield Found(match[1] or match[2])


def read_isbn(field: Field, subject: Subject) -> Iterator[Found]:
    for match in _ISBN.finditer(subject.text[:MAX_LINE]):
        digits = re.sub("[- ]", "", match[0])
        if isbn := _isbn_13(digits):
            yield Found(isbn, holding(pattern=len(digits) == 13, led=field.name in subject.led))


def _isbn_13(digits: str) -> str | None:
    """None if its check digit is wrong."""
    values = [10 if digit in "Xx" else int(digit) for digit in digits]
    if len(values) == 10 and sum(place * value for place, value in enumerate(values, 1)) % 11:
        return None
    stem = values[:12] if len(values) == 13 else [9, 7, 8, *values[:9]]
    whole = [*stem, -(sum(stem) + 2 * sum(stem[1::2])) % 10]
    return "".join(map(str, whole)) if len(values) == 10 or whole == values else None


def read_year(field: Field, subject: Subject) -> Iterator[Found]:
    text = subject.text
    is_line = subject.source in (Source.TEXT, Source.TITLE, Source.CARD) and len(text) < MAX_SHORT
    for number, match in enumerate(
        _YEAR.finditer(text) if is_line or field.name in subject.named else ()
    ):
        if field.range[0] <= (year := int(match[1] or match[2])) <= field.range[1]:
            yield Found(
                year, holding(whole=len(text) < 8, later=number, led=field.name in subject.led)
            )


def read_date(field: Field, subject: Subject) -> Iterator[Found]:
    is_named, text, reached = field.name in subject.named, subject.text, 0
    if subject.source in MACHINE and not is_named:
        return
    dates = list(find_dates(text[:MAX_PROSE], subject.locale))
    is_repeat = False
    is_span = len(dates) == 2 and dates[1].start - dates[0].stop < 8 and dates[0] < dates[1]
    for number, (iso, start, stop) in enumerate(dates):
        lead, reached = subject.schema.naming(text[max(reached, start - 60) : start]), stop
        is_our_end = is_span and field.end == ("low", "high")[number]
        if is_named or is_our_end or field.name in lead.named:
            signs = holding(
                led=field.name in lead.named,
                led_against=field.name in lead.barred,
                right_end=is_our_end,
                wrong_end=is_span and not is_our_end,
                later=is_repeat,
                partial=len(iso) < 10,
            )
            yield Found(iso, signs)
            is_repeat = True


def read_coordinate(field: Field, subject: Subject) -> Iterator[Found]:
    for text, signs in subject.said_of(field):
        value = _COORDINATE.fullmatch(text) and round(float(text.replace(",", ".")), 6)
        if value and field.range[0] <= value <= field.range[1]:
            yield Found(value, signs)


def read_country(field: Field, subject: Subject) -> Iterator[Found]:
    for text, signs in subject.said_of(field):
        if country := subject.locale.country_named(text):
            yield Found(country, signs)
