"""Read a clue's numbers as values of the fields that are amounts."""

import re
from collections.abc import Iterator

from adcrawl.extract.figures import Figure, find_figures
from adcrawl.extract.locale import Locale
from adcrawl.extract.mention import MACHINE, Mention, Setting, Signs
from adcrawl.extract.notation import currency_codes, table, terms
from adcrawl.extract.schema import Schema
from adcrawl.page.clues import Source, Trait
from adcrawl.verticals.fields import Field

TYPES = ("money", "area", "distance", "integer", "number")
MAX_PROSE = 1500
LEAD_GAP = 6
"""How many characters may stand between a label and its number in running text."""
_UNITS = {"area": ("sqm", "sqft"), "distance": ("km", "mi")}
_IN_THOUSANDTHS = ("BHD", "JOD", "KWD", "OMR", "TND")
_SENTENCE = re.compile(r".*(?:[;|!?]|\w{4}\. |, )", re.S)
_CLAUSE = re.compile(r"[^,;|(]*")
Reading = tuple[float, Signs, dict[str, str]]


class Amounts:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._fields = [field for field in schema.fields.values() if field.type in TYPES]
        kinds = (*TYPES, "title", "prose")
        self._readable = {field.name for field in schema.fields.values() if field.type in kinds}
        self._numbers = terms(table("words")["numbers"])
        self._spelt = re.compile(rf"\b({'|'.join(self._numbers)})(?=[ -](?:double )?b[ae])", re.I)

    def figures(self, text: str) -> list[Figure]:
        text = self._spelt.sub(lambda it: str(self._numbers.index(it[1].lower())), text[:MAX_PROSE])
        return find_figures(text, self._schema.marks)

    def mentions(self, setting: Setting, locale: Locale) -> Iterator[Mention]:
        clue, naming = setting.clue, self._schema.naming
        if not self._fields or clue.source == Source.URL:
            return
        if clue.source in MACHINE and self._readable.isdisjoint(setting.named):
            return
        figures = self.figures(clue.text)
        for number, figure in enumerate(figures):
            before = _SENTENCE.sub("", figure.before)
            lead = naming(before)
            is_led = bool(lead.hits) and len(before) - lead.hits[-1].stop <= LEAD_GAP
            is_first = number <= (figure.end == "high") and len(clue.text) < 60
            is_alone = len(figures) == 1 and len((figure.before + figure.after).strip()) < 3
            for field in self._fields:
                has_lead = is_led and field.name in lead.named
                is_all = field.name in setting.label.named or is_alone
                is_named = has_lead or (is_first and is_all and field.name in setting.named)
                reading = self._read(field, figure, setting, locale, is_named=is_named)
                if not reading or not field.range[0] <= reading[0] <= field.range[1]:
                    continue
                value, signs, extras = reading
                after = naming(_CLAUSE.match(figure.after)[0][:22])  # type: ignore[index]
                is_labelled = is_named or field.name in after.named or "of land" in signs
                if field.labelled and not is_labelled:
                    continue
                facts = {
                    "led": has_lead,
                    "led by another": is_led and lead.has_rival and not has_lead,
                    "led against": field.name in lead.barred,
                    "followed": field.name in after.named,
                    "followed by another": after.has_rival and field.name not in after.named,
                    "followed against": field.name in after.barred,
                    "alone": is_alone,
                    "in a sentence": len(clue.text) > 60 and clue.source != Source.TITLE,
                    "later": number > 0 and not figure.end,
                    "in a range": figure.end and not field.end,
                    "wrong end": figure.end and figure.end != (field.end or "low"),
                    "zero": not value,
                }
                signs += tuple(name for name, holds in facts.items() if holds)
                yield Mention(field.name, value, clue, setting.signs(field.name) + signs, extras)

    def _read(
        self, field: Field, figure: Figure, setting: Setting, locale: Locale, *, is_named: bool
    ) -> Reading | None:
        if figure.after[:1] == "%" or figure.after[:2] == " %":
            return None
        currency = locale.currency_of(figure.currencies) if figure.currencies else None
        if field.type == "money":
            is_rate = figure.unit and figure.scale == 1  # such as a price for each square metre
            is_void = is_rate or setting.clue.traits & Trait.STRUCK
            is_money = (currency is not None or (is_named and not figure.counts)) and not is_void
            return self._money(field, figure, setting, locale, currency) if is_money else None
        if currency is not None:
            return None
        if field.type in _UNITS:
            return self._measure(field, figure, setting, locale, is_named=is_named)
        is_counted = figure.counts == field.name
        if not is_counted and (not is_named or figure.counts or figure.unit):
            return None
        value = figure.value()
        if field.type == "integer" and value % 1:
            return None
        return int(value) if field.type == "integer" else value, ("marked",) * is_counted, {}

    def _money(
        self, field: Field, figure: Figure, setting: Setting, locale: Locale, currency: str | None
    ) -> Reading:
        clue, marks = setting.clue, self._schema.marks
        facts = {"marked": currency is not None}
        currency = currency or self._currency_near(setting, locale)
        # Only what may cost under one unit is ever priced in thousandths.
        is_fine = field.range[0] < 1 and not figure.digits.endswith("000")
        decimal = "." if currency in _IN_THOUSANDTHS else locale.decimal * is_fine
        decimal = locale.usual_decimal if figure.scale >= 1e5 else decimal
        value = figure.value(decimal) * figure.scale + figure.plus
        value /= 100 if clue.source in MACHINE and "cents" in clue.label.split() else 1
        around = f"{clue.label} | {figure.before[-14:]}"
        if clue.source in MACHINE:
            around += f" | {clue.hints}"
        periods = [
            h.meaning("periods")
            for h in marks.find(around)
            if h.stop - h.start > 3 or not around.isascii()
        ]
        period = figure.period or next(filter(None, periods), "")
        facts["periodic" if field.period else "instalment"] = bool(period)
        signs = tuple(name for name, holds in facts.items() if holds)
        return round(value, 3), signs, {"currency": currency, "period": period}

    def _currency_near(self, setting: Setting, locale: Locale) -> str:
        clue = setting.clue
        for word in (*clue.hints.split(), *re.findall(r"\w+", clue.label)):
            if word in currency_codes():
                return word
        signs = (hit.meaning("sign before") for hit in self._schema.marks.find(clue.label))
        return (locale.currency_of(sign) or "") if (sign := next(filter(None, signs), "")) else ""

    def _measure(
        self, field: Field, figure: Figure, setting: Setting, locale: Locale, *, is_named: bool
    ) -> Reading | None:
        unit, clue = figure.unit, setting.clue
        if not unit and (not is_named or figure.counts or figure.after.strip()):
            return None
        if not unit:
            around = f"{figure.before} {clue.label} {code_hints(setting)}"
            units = (hit.meaning("units") for hit in self._schema.marks.find(around))
            unit = next((it for it in units if it.endswith(_UNITS[field.type])), "")
        factor, _, name = (unit or "1 ").partition(" ")
        if name and name not in _UNITS[field.type]:
            return None
        scale = figure.scale if figure.is_unit_scaled or figure.scale in (1e3, 1e4) else 1
        is_large = float(factor) > 1000 or scale > 1
        value = figure.value(locale.usual_decimal if is_large else "") * scale * float(factor)
        facts = {"marked": figure.unit, "no unit": not name, "of land": float(factor) >= 100}
        signs = tuple(sign for sign, holds in facts.items() if holds)
        return round(value, 2), signs, {"unit": name}


def code_hints(setting: Setting) -> str:
    return setting.clue.hints if setting.clue.source in MACHINE else ""
