"""Readers for the fields that are amounts."""

import re
from collections.abc import Iterator

from adcrawl.extract.figures import Figure
from adcrawl.extract.mention import MACHINE
from adcrawl.extract.notation import currency_codes
from adcrawl.extract.readers.subject import Found, Subject, holding
from adcrawl.page.clues import Source, Trait
from adcrawl.verticals.fields import Field

TYPES = ("money", "area", "distance", "integer", "number")
LEAD_GAP = 6
"""How many characters may stand between a label and its number in running text."""
SENTENCE = 60
_UNITS = {"area": ("sqm", "sqft"), "distance": ("km", "mi")}
_IN_THOUSANDTHS = ("BHD", "JOD", "KWD", "OMR", "TND")
_EARLIER_CLAUSES = re.compile(r"^.*(?:[;|!?]|\w{4}\. (?=\w)|, )", re.S)
_LATER_CLAUSES = re.compile(r"[,;|(].*", re.S)


def read_amount(field: Field, subject: Subject) -> Iterator[Found]:
    schema, is_data = subject.schema, subject.source in MACHINE
    is_wording = any(schema.fields[name].type in ("title", "prose") for name in subject.named)
    if subject.source == Source.URL or (
        is_data and field.name not in subject.named and not is_wording
    ):
        return
    is_sentence = len(subject.text) > SENTENCE
    for number, figure in enumerate(subject.figures):
        before = _EARLIER_CLAUSES.sub("", figure.before)
        lead = schema.naming(before)
        is_led = bool(lead.hits) and len(before) - lead.hits[-1].stop <= LEAD_GAP
        has_lead = is_led and field.name in lead.named
        is_alone = len(subject.figures) == 1 and len((figure.before + figure.after).strip()) < 3
        is_first = number <= (figure.end == "high") and not is_sentence
        is_labelled = field.name in (subject.named if is_alone else subject.naming.named)
        is_named = has_lead or (is_first and is_labelled)
        found = _read(field, figure, subject, is_named=is_named)
        if not found or not field.range[0] <= found.value <= field.range[1]:
            continue
        after = schema.naming(_LATER_CLAUSES.sub("", figure.after)[:22])
        is_land = "of land" in found.signs and (is_alone or subject.source == Source.TITLE)
        if field.labelled and not (is_named or field.name in after.named or is_land):
            continue
        signs = holding(
            led=has_lead,
            led_by_another=is_led and lead.has_rival and not has_lead,
            led_against=field.name in lead.barred and not (figure.end and field.end),
            followed=field.name in after.named,
            followed_by_another=after.has_rival and field.name not in after.named,
            followed_against=field.name in after.barred,
            alone=is_alone,
            in_a_sentence=is_sentence and subject.source != Source.TITLE,
            later=number and not figure.end,
            in_a_range=figure.end and not field.end,
            wrong_end=figure.end and figure.end != (field.end or "low"),
            zero=not found.value,
        )
        yield found._replace(signs=found.signs + signs)


def _read(field: Field, figure: Figure, subject: Subject, *, is_named: bool) -> Found | None:
    if figure.after.lstrip()[:1] == "%":
        return None
    currency = subject.locale.currency_of(figure.currencies) if figure.currencies else None
    is_bare = is_named and not figure.counts and not any(map(str.isalpha, figure.after))
    if field.type == "money":
        is_rate = figure.unit and (figure.scale == 1 or figure.is_unit_scaled)  # as in €/m²
        is_money = (currency is not None or is_bare) and not is_rate
        is_void = subject.traits & Trait.STRUCK
        return _money(field, figure, subject, currency) if is_money and not is_void else None
    if currency is not None:
        return None
    if field.type in _UNITS:
        return _measure(field, figure, subject) if figure.unit or is_bare else None
    is_counted = figure.counts == field.name
    if not is_counted and (not is_named or figure.counts or figure.unit):
        return None
    value, signs = figure.value(), holding(marked=is_counted)
    if field.type == "integer":
        return None if value % 1 else Found(int(value), signs)
    return Found(value, signs)


def _money(field: Field, figure: Figure, subject: Subject, marked: str | None) -> Found:
    locale, is_data = subject.locale, subject.source in MACHINE
    currency = marked or _currency_near(subject)
    if figure.scale >= 1e5:
        decimal = locale.usual_decimal
    elif currency in _IN_THOUSANDTHS:
        decimal = "."
    else:  # only what may cost under one unit is ever priced in thousandths
        decimal = locale.decimal * (field.range[0] < 1 and not figure.digits.endswith("000"))
    value = figure.value(decimal) * figure.scale + figure.plus
    if is_data and "cents" in subject.label.split():
        value /= 100
    around = f"{subject.label} | {figure.before[-14:]} | {subject.hints * is_data}"
    # Short words for a period, such as "an" and "pa", are too common to trust away from the number.
    hits = [
        h
        for h in subject.schema.marks.find(around)
        if h.stop - h.start > 3 or around[h.start] > "\u0e00"
    ]
    period = figure.period or next(filter(None, (hit.meaning("periods") for hit in hits)), "")
    signs = holding(
        marked=marked is not None,
        periodic=period and field.period,
        instalment=period and not field.period,
    )
    return Found(round(value, 3), signs, {"currency": currency, "period": period})


def _currency_near(subject: Subject) -> str:
    for word in (*subject.hints.split(), *re.findall(r"\w+", subject.label)):
        if word in currency_codes():
            return word
    signs = filter(
        None, (hit.meaning("sign before") for hit in subject.schema.marks.find(subject.label))
    )
    return next(filter(None, map(subject.locale.currency_of, signs)), "")


def _measure(field: Field, figure: Figure, subject: Subject) -> Found | None:
    unit = figure.unit
    if not unit:
        around = f"{figure.before} {subject.label} {subject.hints * (subject.source in MACHINE)}"
        units = (hit.meaning("units") for hit in subject.schema.marks.find(around))
        unit = next((it for it in units if it.endswith(_UNITS[field.type])), "1 ")
    written, _, name = unit.partition(" ")
    if name and name not in _UNITS[field.type]:
        return None
    factor = float(written)
    scale = figure.scale if figure.is_unit_scaled or figure.scale in (1e3, 1e4) else 1
    decimal = subject.locale.usual_decimal if factor > 1000 or scale > 1 else ""
    signs = holding(marked=figure.unit, no_unit=not name, of_land=factor >= 100)
    return Found(round(figure.value(decimal) * scale * factor, 2), signs, {"unit": name})
