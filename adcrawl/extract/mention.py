"""A value that a clue may give a field, with the signs that speak for and against it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from adcrawl.extract.schema import Schema
from adcrawl.page.clues import Clue, Source, Trait

VISIBLE = (Source.TEXT, Source.PROSE)
MARKUP = (Source.JSON_LD, Source.MICRODATA, Source.META)
MACHINE = (*MARKUP, Source.STATE, Source.SCRIPT, Source.ATTRIBUTE)
_TRAITS = {name.lower(): flag for name, flag in vars(Trait).items() if name.isupper()}
_NOT_WORD = re.compile(r"[\W_]+")
SAME = "same on all pages"
Signs = tuple[str, ...]


class Mention(NamedTuple):
    field: str
    value: Any
    """None where the page says that there is none, as with "price on request"."""
    key: Any
    """The same for two spellings of one value."""
    clue: Clue
    signs: Signs
    extras: Mapping[str, str]
    """What qualifies it: a currency, unit or period."""

    def with_signs(self, *signs: str) -> "Mention":
        return Mention(*self[:4], self.signs + signs, self.extras)


def key_of(value: Any) -> Any:
    return squeezed("".join(value)) if isinstance(value, str | tuple) else value


def squeezed(text: str) -> str:
    return _NOT_WORD.sub("", text[:200].casefold())


@lru_cache(maxsize=1 << 12)
def place_signs(source: str, traits: int, distance: int) -> Signs:
    signs = ["bias", source, *(name for name, flag in _TRAITS.items() if traits & flag)]
    if source in VISIBLE:
        steps = {"above": distance < 0, "far above": distance < -12, "near": abs(distance) <= 12}
        steps |= {"below": distance > 40, "far below": distance > 120}
        steps["link above"] = distance < 0 and bool(traits & Trait.LINK)
        signs += [name for name, holds in steps.items() if holds]
    elif traits & Trait.OWN and source == Source.STATE:
        signs.append("own state")
    return tuple(signs)


@lru_cache(maxsize=1 << 13)
def naming_signs(
    schema: Schema, field: str, words: tuple[str, str, str], is_data: bool, is_paired: bool
) -> Signs:
    """`words` are a clue's label, hints and context."""
    label, hints, context = map(schema.naming, words)
    signs = []
    if how := label.named.get(field):
        signs.append(how)
        if is_data:
            signs.append(f"{how} in data")
        elif not is_paired:
            signs.append("label unsure")
        if "part" in how and len(label.named) > 1:
            signs.append("label shared")
    elif label.has_rival:
        signs.append("label of another" if is_paired else "near another label")
    elif is_paired:
        signs.append("label unknown")
    if field in label.barred:
        signs.append("label against" if is_paired or is_data else "near label against")
    if how := hints.named.get(field):
        signs.append("weak hint" if "weak" in how else "hint")
    elif hints.has_rival:
        signs.append("hint of another")
    if field in hints.barred:
        signs.append("hint against")
    if field in context.named:
        signs.append("context")
    elif context.is_elsewhere or (label.is_elsewhere and field not in label.named):
        signs.append("context elsewhere")
    if field in context.barred:
        signs.append("context against")
    return tuple(signs)
