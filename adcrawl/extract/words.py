"""Read a clue as a value of the fields that are not amounts."""

import re
from collections.abc import Iterator
from typing import Any

from adcrawl.extract.dates import find_dates
from adcrawl.extract.locale import Locale
from adcrawl.extract.mention import MACHINE, Mention, Setting, Signs
from adcrawl.extract.schema import Schema
from adcrawl.page.clues import Source, Trait
from adcrawl.page.clues.clue import code_words
from adcrawl.verticals.fields import Field

MAX_NAME = 120
_CODE = re.compile(r"#? ?(\w[\w./-]{1,39}(?: [A-Z\d][A-Z\d./-]{1,15}\b){0,2})(?<![./-])")
_URL_ID = re.compile(r"(?<![^\W_])(?:[a-z]?(\d{5,})|((?=[A-Z]*\d)[A-Z\d]{6,}))(?![^\W_])")
_ISBN = re.compile(r"(?<![\d-])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dXx](?![\d-])")
_YEAR = re.compile(r"(?<![\d,])(?<!\d\.)((?:19|20)\d\d)(?![\d,]|\.\d)|\d\.((?:19|20)\d\d)\b")
_COORDINATE = re.compile(r"-?\d{1,3}[.,]\d{2,}")
_TITLE_BREAK = re.compile(r" [-|–—»·:]+ |\||｜")
_NAMES_BREAK = re.compile(r"\n|; | & | and |, (?=\S+ \S)")
_BRACKETS = re.compile(r" ?\([^()]*\)?")
_AFTERTHOUGHT = re.compile(r"; .*edition.*| [/|] .*\d{4}.*| ?\([^()]*\d{4}\)$|, (?:19|20)\d\d$")
_ROLE = re.compile(r"(?<=\w )\(([^\W\d]+)\)")
_NOT_A_NAME = re.compile(r"^(?:https?:|/|#|\W*$)|^\d+$|@")
Found = Iterator[tuple[Any, Signs]]


class Words:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._fields = [f for f in schema.fields.values() if hasattr(self, f"_{f.type}")]

    def mentions(self, setting: Setting, locale: Locale) -> Iterator[Mention]:
        clue, schema = setting.clue, self._schema
        self._setting, self._locale = setting, locale
        is_short = len(clue.text) <= 300
        self._hits = schema.values.find(clue.text) if is_short else []
        self._led = self._lead(clue.text) if is_short and clue.source == Source.TEXT else {}
        for hit in self._hits:
            if name := hit.meaning("none"):
                yield Mention(name, None, clue, (*setting.signs(name), "none"))
        for field in self._fields:
            for value, signs in getattr(self, f"_{field.type}")(field):
                yield Mention(field.name, value, clue, setting.signs(field.name) + signs)
        if len(clue.text) < 160 and clue.source != Source.URL and not clue.text.isalpha():
            yield from self._matched()

    def _lead(self, text: str) -> dict[str, str]:
        """For a line with its label in it, as in "Ref. 1234" and "Ada Finch (Author)", the value."""
        if role := _ROLE.search(text):
            named = self._schema.naming(role[1]).named
            return {name: text for name, how in named.items() if how == "label"}
        hits = self._schema.naming(text[:30]).hits
        hits = hits[1:] if len(hits) > 1 and hits[0].senses == {("filler", "")} else hits
        if not hits or hits[0].start > 9:
            return {}
        stop = hits[1].stop if len(hits) > 1 and ("filler", "") in hits[1].senses else hits[0].stop
        stop = stop if stop - hits[0].stop < 9 else hits[0].stop
        rest = text[stop:].lstrip(" .#:-–")
        named = self._schema.naming(text[:stop]).named
        # "Company benefits" names no company, but "by Ada Finch" names an author.
        is_set_off = text[stop : stop + 2].strip()[:1] in ".#:-–" or text[:stop].lower().endswith(
            "by"
        )
        return {
            name: rest
            for name, how in named.items()
            if rest
            and "part" not in how
            and (is_set_off or self._schema.fields[name].type != "text")
        }

    def _named(self, field: Field) -> Iterator[tuple[str, Signs]]:
        """The text that the clue says is the field's."""
        if field.name in self._led:
            yield self._led[field.name], ("led",)
        elif field.name in self._setting.named:
            yield self._setting.clue.text, ()

    def _matched(self) -> Iterator[Mention]:
        setting = self._setting
        for name, patterns in self._schema.patterns.items():
            for pattern in patterns:
                if match := pattern.search(setting.clue.text):
                    value = match[min(pattern.groups, 1)]
                    if self._schema.fields[name].type == "integer":
                        value = int(value) if value.isdecimal() else None
                    yield Mention(name, value, setting.clue, (*setting.signs(name), "pattern"))
                    break

    def _text(self, field: Field) -> Found:
        clue = self._setting.clue
        has_term = ("has term",) * any(hit.meaning(field.name) for hit in self._hits)
        named = list(self._named(field))
        if not named and has_term and clue.source in (Source.TEXT, Source.TITLE, Source.CARD):
            named = [] if clue.place == "<title>" else [(clue.text, ())]
        for text, signs in named:
            text = clue.text if has_term and signs and self._hits[0].start == 0 else text
            text = _AFTERTHOUGHT.sub("", text) or text
            if (len(text) <= MAX_NAME and not _NOT_A_NAME.search(text)) or (
                field.follows and text.isdecimal()
            ):
                yield text.strip(" ,;-–"), signs + has_term + self._shape(text)
        if field.follows and clue.source in (Source.TITLE, Source.CARD):
            for hit in [hit for hit in self._hits if hit.meaning(field.follows)][:1]:
                words = re.split(r" [-|–] |[,(|]", clue.text[hit.stop :])[0].split()
                yield from ((word, ("follows",)) for word in words[:1])
                if len(words) > 1 and not re.search(r"\d[.,]\d|\d{4}", words[1]):
                    is_stub = len(words[0]) < 2 or words[0].lower() in _MODEL_PREFIXES
                    yield " ".join(words[:2]), ("follows with stub" if is_stub else "follows on",)

    def _shape(self, text: str) -> Signs:
        naming = self._schema.naming(text[:45])
        facts = {
            "is a label": any("part" not in how for how in naming.named.values()),
            "wordy": text.count(" ") > 6,
            "lower case": text[0].islower(),
            "has digits": any(map(str.isdigit, text)),
        }
        return tuple(name for name, holds in facts.items() if holds)

    def _names(self, field: Field) -> Found:
        for text, signs in self._named(field):
            text = _BRACKETS.sub("", text)
            names = tuple(filter(None, (name.strip(" ,") for name in _NAMES_BREAK.split(text))))
            if names and len(names[0]) < 60 and not _NOT_A_NAME.search(text):
                yield names, signs + self._shape(names[0])

    def _term(self, field: Field) -> Found:
        clue = self._setting.clue
        hits = [hit for hit in self._hits if hit.meaning(field.name)]
        for number, hit in enumerate(hits[:2] if clue.source != Source.URL else ()):
            is_whole = hit.stop - hit.start + 2 >= len(clue.text)
            signs = ("whole" if is_whole else "has term", *("later",) * number)
            yield clue.text[hit.start : hit.stop], signs
        for text, signs in self._named(field) if not hits else ():
            if len(text) < 40 and not _NOT_A_NAME.search(text):
                yield text, (*signs, "no term", *self._shape(text))

    def _choice(self, field: Field) -> Found:
        clue = self._setting.clue
        hits = self._hits
        if clue.source in MACHINE and field.name in self._setting.named and not hits:
            hits = self._schema.values.find(code_words(clue.text[:80]))
        elif clue.source in MACHINE and field.name not in self._setting.named:
            return
        for hit in hits:
            if choice := hit.meaning(field.name):
                spare = len(clue.text) - hit.stop + hit.start
                yield (
                    choice,
                    ("whole" if spare < 3 else "has term" if spare < 25 else "in a sentence",),
                )
        if clue.traits & Trait.PAIRED:
            for hit in self._schema.values.find(clue.label):
                if choice := hit.meaning(field.name):
                    yield choice, ("in label",)

    def _code(self, field: Field) -> Found:
        clue = self._setting.clue
        for text, signs in self._named(field):
            code = _CODE.match(text)
            if code and len(text) - code.end() < 20:
                facts = {
                    "no digits": not any(map(str.isdigit, code[1])),
                    "short": len(code[1]) < 4,
                    "long": len(code[1]) > 20,
                    "barcode": code[1].isdigit() and len(code[1]) == 13,
                    "trailing words": code.end() < len(text),
                }
                patterns = self._schema.patterns.get(field.name, ())
                facts["pattern"] = any(pattern.fullmatch(code[1]) for pattern in patterns)
                if not facts["no digits"] or code[1].isupper() or clue.source in MACHINE[:2]:
                    yield code[1], signs + tuple(name for name, holds in facts.items() if holds)
        if clue.source == Source.URL and field.weak:
            for match in list(_URL_ID.finditer(clue.text.partition("?")[0]))[-1:]:
                yield match[1] or match[2], ()

    def _isbn(self, field: Field) -> Found:
        for match in _ISBN.finditer(self._setting.clue.text[:300]):
            if isbn := _isbn_13(re.sub("[- ]", "", match[0])):
                is_long = sum(map(str.isdigit, match[0])) == 13
                yield isbn, ("pattern",) * is_long + ("led",) * (field.name in self._led)

    def _year(self, field: Field) -> Found:
        clue, is_named = self._setting.clue, field.name in self._setting.named
        if is_named or (
            clue.source in (Source.TEXT, Source.TITLE, Source.CARD) and len(clue.text) < 160
        ):
            for number, match in enumerate(_YEAR.finditer(clue.text)):
                if field.range[0] <= (year := int(match[1] or match[2])) <= field.range[1]:
                    facts = {
                        "whole": len(clue.text) < 8,
                        "later": number,
                        "led": field.name in self._led,
                    }
                    yield year, tuple(name for name, holds in facts.items() if holds)

    def _date(self, field: Field) -> Found:
        clue, reached = self._setting.clue, 0
        if clue.source in MACHINE and field.name not in self._setting.named:
            return
        dates = list(find_dates(clue.text[:1500], self._locale))
        is_span = len(dates) == 2 and dates[1].start - dates[0].stop < 8 and dates[0] < dates[1]
        for number, (iso, start, stop) in enumerate(dates):
            lead, reached = self._schema.naming(clue.text[max(reached, start - 60) : start]), stop
            is_our_end = is_span and field.end == ("low", "high")[number]
            facts = {
                "led": field.name in lead.named,
                "led against": field.name in lead.barred,
                "right end": is_our_end,
                "wrong end": is_span and not is_our_end,
                "partial": len(iso) < 10,
            }
            if facts["led"] or is_our_end or field.name in self._setting.named:
                yield iso, tuple(name for name, holds in facts.items() if holds)

    def _coordinate(self, field: Field) -> Found:
        for text, signs in self._named(field):
            if _COORDINATE.fullmatch(text):
                value = round(float(text.replace(",", ".")), 6)
                if value and field.range[0] <= value <= field.range[1]:
                    yield value, signs

    def _country(self, field: Field) -> Found:
        for text, signs in self._named(field):
            if country := self._locale.country_named(text):
                yield country, signs

    def _title(self, field: Field) -> Found:
        clue = self._setting.clue
        if clue.place in ("<title>", "og:title", "twitter:title"):
            parts = [part for part in _TITLE_BREAK.split(clue.text) if part.strip()]
            yield from (
                (part.strip(), ("part", *("later",) * bool(n))) for n, part in enumerate(parts[:3])
            )
            return
        is_named = clue.source == Source.TITLE or field.name in self._setting.named
        if clue.source == Source.TEXT and clue.traits & Trait.HEADING:
            is_named = is_named and not clue.distance and not clue.traits & Trait.PAIRED
        if is_named and 1 < len(clue.text) < 300 and not _NOT_A_NAME.match(clue.text):
            yield clue.text, ("is a label",) * ("is a label" in self._shape(clue.text))

    def _prose(self, field: Field) -> Found:
        clue = self._setting.clue
        is_named = clue.source in MACHINE and field.name in self._setting.named
        if clue.source == Source.PROSE or (
            is_named and clue.text.count(" ") + (not clue.text.isascii()) * 3 > 2
        ):
            length = len(clue.text)
            facts = {"short": length < 100, "long": length > 300, "very long": length > 700}
            facts["cut off"] = clue.text.endswith(("...", "…", "[…]"))
            yield clue.text, tuple(name for name, holds in facts.items() if holds)


_MODEL_PREFIXES = frozenset(
    {
        "model",
        "grand",
        "range",
        "land",
        "santa",
        "classe",
        "clase",
        "serie",
        "série",
        "series",
        "třídy",
    }
)


def _isbn_13(digits: str) -> str | None:
    """None if its check digit is wrong."""
    if len(digits) == 10:
        values = [10 if digit in "Xx" else int(digit) for digit in digits]
        if sum(place * value for place, value in enumerate(values, 1)) % 11:
            return None
    stem = digits[:12] if len(digits) == 13 else f"978{digits[:9]}"
    isbn = stem + str(-sum(int(d) * (1, 3)[n % 2] for n, d in enumerate(stem)) % 10)
    return isbn if len(digits) == 10 or isbn == digits else None
