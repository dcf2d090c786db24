"""Readers for the fields that are words."""

import re
from collections.abc import Iterator

from adcrawl.extract.mention import MACHINE, Signs
from adcrawl.extract.notation import table, terms
from adcrawl.extract.readers.subject import MAX_LINE, Found, Subject, holding
from adcrawl.page.clues import Source, Trait
from adcrawl.page.clues.clue import code_words
from adcrawl.verticals.fields import Field

MAX_TEXT, MAX_NAME, MAX_TERM = 120, 60, 40
_TITLE_BREAK = re.compile(r" [-|–—»·:]+ |(?<=\.[a-z]{3}): |\||｜")
_NAMES_BREAK = re.compile(r"\n|; | & | and |, (?=\S+ [^\s(])")
_BRACKETS = re.compile(r" ?\([^()]*\)?")
_AFTERTHOUGHT = re.compile(r"; .*edition.*| [/|] .*\d{4}.*| ?\([^()]*\d{4}\)$|, (?:19|20)\d\d$")
_DOMAIN = re.compile(r"[\w.-]+\.[a-z]{2,6}")
_NOT_A_NAME = re.compile(r"^(?:https?:|/|#|\W*$)|^\d+$|@")


def read_text(field: Field, subject: Subject) -> Iterator[Found]:
    terms_in = [hit for hit in subject.hits if hit.meaning(field.name)]
    is_line = subject.source in (Source.TEXT, Source.TITLE, Source.CARD)
    said = list(subject.said_of(field))
    if (
        terms_in
        and is_line
        and not subject.traits & Trait.COMPOSITE
        and (not said or not terms_in[0].start)
    ):
        # From the part with the term on, as in "3 bedroom house, Elm Road, Reading".
        start = subject.text.rfind(", ", 0, max(terms_in[0].start - 3, 0)) + 1
        said = [(subject.text[start:], said[0][1] if said else ())]
    for text, signs in said:
        text = _AFTERTHOUGHT.sub("", text[:MAX_LINE]).strip(" ,;-–")
        is_name = not _NOT_A_NAME.search(text) or (field.follows and text.isdecimal())
        is_small_word = len(text) < 4 and text.isalpha() and text.islower()
        if is_name and len(text) <= MAX_TEXT and not is_small_word:
            yield Found(text, signs + holding(has_term=terms_in) + _shape(text, subject))
    is_title = subject.source in (Source.TITLE, Source.CARD) or subject.traits & Trait.PROMINENT
    if field.follows and is_title and len(subject.text) < MAX_TEXT:
        yield from _following(field.follows, subject)


def _following(leader: str, subject: Subject) -> Iterator[Found]:
    """The word or two after another field's term, as a model follows its make."""
    for hit in [hit for hit in subject.hits if hit.meaning(leader)][:1]:
        words = re.split(r" [-|–] |[,(|:]", subject.text[hit.stop :])[0].split(" ")
        words = list(filter(None, words[1:]))  # the first is the rest of "Mercedes-AMG", if any
        yield from (Found(word, ("follows",)) for word in words[:1])
        if len(words) > 1 and not re.search(r"\d[.,]\d|\d{4}", words[1]):
            is_stub = len(words[0]) < 2 or words[0].lower() in terms(table("words")["stubs"])
            yield Found(" ".join(words[:2]), ("follows with stub" if is_stub else "follows on",))


def read_names(field: Field, subject: Subject) -> Iterator[Found]:
    for text, signs in subject.said_of(field):
        parts = _NAMES_BREAK.split(text[:MAX_LINE])
        if field.name in subject.led and "(" in text:  # then each has its role, and some translate
            roles = [subject.schema.naming(part.partition("(")[2]).named for part in parts]
            parts = [
                it
                for it, role in zip(parts, roles, strict=True)
                if field.name in role or "(" not in it
            ] or parts
        names = tuple(filter(None, (_BRACKETS.sub("", part).strip(" ,") for part in parts)))
        if names and len(names[0]) < MAX_NAME and not _NOT_A_NAME.search(text):
            yield Found(names, signs + _shape(names[0], subject))


def read_term(field: Field, subject: Subject) -> Iterator[Found]:
    hits = [hit for hit in subject.hits if hit.meaning(field.name)]
    for number, (start, stop, _) in enumerate(hits[:2] if subject.source != Source.URL else ()):
        is_whole = stop - start + 2 >= len(subject.text)
        signs = holding(whole=is_whole, has_term=not is_whole, later=number)
        yield Found(subject.text[start:stop], signs)
    for text, signs in subject.said_of(field) if not hits else ():
        if len(text) < MAX_TERM and not _NOT_A_NAME.search(text):
            yield Found(text, (*signs, "no term", *_shape(text, subject)))


def read_choice(field: Field, subject: Subject) -> Iterator[Found]:
    is_data, text = subject.source in MACHINE, subject.text
    if is_data and field.name not in subject.naming.named:
        return
    hits = subject.hits or (subject.schema.values.find(code_words(text[:80])) if is_data else [])
    is_amount = subject.traits & Trait.PAIRED and any(map(str.isdigit, text))
    in_label = subject.schema.values.find(subject.label) if is_data or is_amount else []
    implied = list(filter(None, (hit.meaning(field.name) for hit in in_label)))
    if is_data and implied:  # a key such as soldOutText holds the wording for a case, not the case
        return
    for hit in hits:
        if choice := hit.meaning(field.name):
            spare = len(text) - hit.stop + hit.start
            yield Found(
                choice,
                holding(whole=spare < 3, has_term=3 <= spare < 25, in_a_sentence=spare >= 25),
            )
    yield from (Found(choice, ("in label",)) for choice in implied)  # as in "Rent: £900"


def read_title(field: Field, subject: Subject) -> Iterator[Found]:
    text = subject.text
    if subject.source != Source.TITLE and field.name not in subject.named:
        return
    if subject.traits & Trait.COMPOSITE:
        parts = list(filter(None, map(str.strip, _TITLE_BREAK.split(text))))
        parts = [_without_barred(it, field, subject) for it in parts if not _DOMAIN.fullmatch(it)]
        for number, part in enumerate(filter(None, parts[:3])):
            yield Found(part, holding(part=True, later=number))
    elif 1 < len(text) <= MAX_LINE and not _NOT_A_NAME.match(text):
        is_a_label = "is a label" in _shape(text, subject)
        yield Found(_without_barred(text, field, subject) or text, holding(is_a_label=is_a_label))


def _without_barred(text: str, field: Field, subject: Subject) -> str:
    """Such as the "Obituary for" before a name."""
    for hit in reversed(subject.schema.naming(text).hits if field.unless else ()):
        if ("unless", field.name) in hit.senses:
            text = text[: hit.start] + text[hit.stop :]
    return text.strip(" :-–|,") if field.unless else text


def read_prose(field: Field, subject: Subject) -> Iterator[Found]:
    text, length = subject.text, len(subject.text)
    is_named = subject.source in MACHINE and field.name in subject.named
    if subject.source == Source.PROSE or (is_named and (text.count(" ") > 2 or not text.isascii())):
        is_cut = text.endswith(("...", "…", "[…]"))
        yield Found(
            text,
            holding(short=length < 100, long=length > 300, very_long=length > 700, cut_off=is_cut),
        )


def _shape(text: str, subject: Subject) -> Signs:
    return holding(
        is_a_label=any(
            "part" not in how for how in subject.schema.naming(text[:45]).named.values()
        ),
        wordy=text.count(" ") > 6,
        lower_case=text[0].islower(),
        has_digits=any(map(str.isdigit, text)),
    )
