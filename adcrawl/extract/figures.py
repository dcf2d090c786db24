"""The numbers in a text, each with its sign, scale, unit and period."""

import re
from typing import NamedTuple

from adcrawl.extract.lexicon import Hit, Lexicon
from adcrawl.extract.notation import table, terms

MAX_TEXT, MAX_FIGURES, REACH = 1500, 30, 40
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELT = re.compile(rf"\b({'|'.join(_NUMBERS[1:])})(?=[ -](?:double )?b[ae])", re.I | re.A)
_NUMBER = re.compile(
    r"(?=\d)(?<!\d)(?:\d{1,3}([ .,'’٬])\d{3}(?:\1\d{3}){0,4}(?:(?!\1)[.,]\d{1,3})?"
    r"|\d\d?(?:,\d\d){1,4},\d{3}(?:\.\d\d)?|\d{1,15}(?:[.,]\d{1,15})?)(?!\d)"
)
_EURO_CENTS = re.compile(r"(?<=\d)€(\d\d)(?!\d)")
_GAP = re.compile(r"(?:[.,:][-–=]{1,2}|-(?=[a-zà-ÿ]|[A-Z][a-z]))?[\s./(*+]*")
_IN_A_CODE = re.compile(r"[A-Za-z]$")
_GROUPING = str.maketrans("", "", " '’٬")
_DASHES = frozenset(("-", "–", "—", "~", "〜", "～"))


class Figure(NamedTuple):
    digits: str
    before: str
    after: str
    """The text on each side, as far as the next number."""
    currencies: str = ""
    """Those that its sign may stand for, as in `data/notation.toml`."""
    scale: float = 1
    plus: float = 0
    """The rest of a number such as 1億2000万."""
    unit: str = ""
    is_unit_scaled: bool = False
    """Else the scale is its unit read another way, as the mi of miles and of milhões."""
    counts: str = ""
    """The field whose phrase it is in, as in "3 beds"."""
    period: str = ""
    end: str = ""
    """Of a range: low or high."""

    def value(self, decimal: str = "") -> float:
        """`decimal` is the mark to read as decimal where the digits leave that open."""
        digits = self.digits.translate(_GROUPING)
        mark = self.decimal if self.decimal is not None else decimal
        whole, found, fraction = digits.rpartition(mark) if mark else ("", "", "")
        if not found:
            whole, fraction = digits, "0"
        return float(f"{whole.replace('.', '').replace(',', '')}.{fraction}")

    @property
    def decimal(self) -> str | None:
        """The decimal mark that the digits imply: None for 3.350, and empty for 3350."""
        place = max(self.digits.rfind("."), self.digits.rfind(","))
        if place < 0:
            return ""
        whole, mark, fraction = self.digits[:place], self.digits[place], self.digits[place + 1 :]
        if mark in whole:
            return ".,".replace(mark, "")
        return None if len(fraction) == 3 and len(whole) < 4 and whole != "0" else mark


def find_figures(text: str, marks: Lexicon) -> list[Figure]:
    text = text[:MAX_TEXT]
    if " b" in text or " B" in text or "-b" in text:
        text = _SPELT.sub(lambda it: str(_NUMBERS.index(it[1].lower())), text)
    text = _EURO_CENTS.sub(r",\1 €", text) if "€" in text else text
    figures: list[Figure] = []
    reached = 0
    while len(figures) < MAX_FIGURES and (number := _NUMBER.search(text, reached)):
        before = text[max(reached, number.start() - REACH) : number.start()]
        figure = _read_before(Figure(number[0], before, ""), marks)
        figure, taken = _read_after(figure, text[number.end() : number.end() + REACH], marks)
        reached = number.end() + taken
        if _IN_A_CODE.search(before) and figure.before == before and not figure.counts:
            continue
        if figures and _continues(figures[-1], figure):
            first = figures.pop()
            whole = first.value() * first.scale + first.plus
            figure = figure._replace(
                before=first.before, plus=whole, currencies=figure.currencies or first.currencies
            )
        elif figure.unit and (whole_one := _first_of_series(figures, figure)) is not None:
            figures[whole_one], figure = (
                figures[whole_one]._replace(unit=figure.unit),
                figure._replace(unit=""),
            )
        elif figures and _is_range(figure.before):
            figures[-1], figure = _ranged(figures[-1], figure)
        figures.append(figure)
    return figures


def _read_before(figure: Figure, marks: Lexicon) -> Figure:
    before = figure.before
    for hit in reversed(marks.find(before[-20:]) if before.strip() else ()):
        shift = max(len(before) - 20, 0)
        if figure.before[shift + hit.stop :].strip(" .:/"):
            break
        currencies = _currencies(hit, before[shift:], "sign before")
        if not currencies:
            return figure._replace(counts=hit.meaning("count before"))
        if not figure.currencies or " " not in currencies:  # as in "CAD $"
            figure = figure._replace(currencies=currencies, before=before[: shift + hit.start])
    return figure


def _read_after(figure: Figure, after: str, marks: Lexicon) -> tuple[Figure, int]:
    """Also how much of the text that takes."""
    taken, follows_per = 0, False
    found: dict[str, object] = {}
    for hit in marks.find(after):
        is_next = _GAP.match(after, taken).end() >= hit.start  # type: ignore[union-attr]
        if not is_next or after[hit.stop : hit.stop + 1] == ":":
            break
        currencies = _currencies(hit, after, "sign after")
        leads_next = after[hit.stop : hit.stop + 1].isdigit() and after[hit.start - 1] == " "
        is_sign = currencies and not leads_next and "currencies" not in found
        is_code = " " in figure.currencies and currencies in figure.currencies.split()
        is_amount = found or figure.currencies or taken
        # A short word such as "an" or "kk" is a period only after "/" or "per".
        word = after[hit.start : hit.stop]
        is_period = (
            len(word) > 3
            or word[0] in "pP"
            or word > "\u0e00"
            or "/" in after[: hit.start]
            or follows_per
        )
        follows_per = bool(hit.meaning("per"))
        meanings = {
            "currencies": currencies if is_sign and (is_code or not figure.currencies) else "",
            "scale": float(hit.meaning("scales") or 0) if not taken else 0,
            "unit": hit.meaning("units") if "unit" not in found else "",
            "counts": hit.meaning("count after") if not taken else "",
            "period": hit.meaning("periods") if is_amount and is_period else "",
        }
        if not (any(meanings.values()) or is_sign or hit.meaning("per")):
            break
        if not taken and not figure.currencies and (implied := hit.meaning("counted_in")):
            figure = figure._replace(currencies=implied)
        if meanings["unit"] and "scale" in found:
            found["is_unit_scaled"] = True
        found |= {name: meaning for name, meaning in meanings.items() if meaning}
        taken = hit.stop
        if any(meanings.values()):
            found["taken"] = taken
    taken = int(found.pop("taken", 0))  # type: ignore[call-overload]
    rest = re.split(r"\d", after[taken:], maxsplit=1)[0]
    return figure._replace(after=rest, **found), taken  # type: ignore[arg-type]


def _currencies(hit: Hit, text: str, role: str) -> str:
    code = hit.meaning("code")
    return code if code and text[hit.start : hit.stop].isupper() else hit.meaning(role)


def _continues(first: Figure, second: Figure) -> bool:
    is_oriental = first.scale in (1e4, 1e8) or first.currencies == "VND"
    return (
        is_oriental
        and second.scale < first.scale
        and not second.before.strip()
        and second.scale > 1
    )


def _first_of_series(figures: list[Figure], last: Figure) -> int | None:
    """In "54 / 30 / 9 m²" the first is the whole, and the others are parts of it."""
    place = len(figures)
    while place and (figures[place] if place < len(figures) else last).before.strip() == "/":
        place -= 1
    return place if place < len(figures) and not figures[place].unit else None


def _is_range(between: str) -> bool:
    between = between.strip().lower()
    return between in _DASHES or (0 < len(between) < 5 and between in terms(table("words")["to"]))


def _ranged(low: Figure, high: Figure) -> tuple[Figure, Figure]:
    """The ends of a range share what only one of them states, as in "50-80k €"."""
    if low.end or bool(low.unit) > bool(high.unit) or low.counts not in ("", high.counts):
        return low, high
    if low.currencies and high.unit and not high.currencies:
        return low, high
    scale = low.scale
    if scale == 1 and high.scale > 1 and low.value() <= high.value():
        scale = high.scale
    elif scale == high.scale == 1 and low.value() < 1000 <= high.value() >= low.value() * 1000:
        scale = 1000  # as in "50-80.000"
    if not 1 < high.value() * high.scale / max(low.value() * scale, 0.01) <= 20:
        return low, high
    currencies = low.currencies or high.currencies
    low = high._replace(
        digits=low.digits, before=low.before, scale=scale, currencies=currencies, end="low"
    )
    return low, high._replace(before=low.before, currencies=currencies, end="high")
