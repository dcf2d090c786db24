"""A value that a clue may give a field, with the signs that speak for and against it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from adcrawl.extract.schema import Naming
from adcrawl.page.clues import Clue, Source, Trait

VISIBLE = (Source.TEXT, Source.PROSE)
MACHINE = (
    *(Source.JSON_LD, Source.MICRODATA, Source.META),
    *(Source.STATE, Source.SCRIPT, Source.ATTRIBUTE),
)
_TRAITS = {name.lower(): flag for name, flag in vars(Trait).items() if name.isupper()}
_NOT_WORD = re.compile(r"[\W_]+")
Signs = tuple[str, ...]


class Mention(NamedTuple):
    field: str
    value: Any
    """None where the page says that there is none, as with "price on request"."""
    clue: Clue
    signs: Signs
    extras: Mapping[str, str] = {}
    """What qualifies it: a currency, unit or period."""

    @property
    def key(self) -> Any:
        """The same for two spellings of one value."""
        return squeezed(self.value) if isinstance(self.value, str | tuple) else self.value


@lru_cache(maxsize=1 << 12)
def squeezed(text: str | tuple[str, ...]) -> str:
    return _NOT_WORD.sub("", "".join(text)[:200].casefold())


class Setting(NamedTuple):
    """A clue, with what the words around it say."""

    clue: Clue
    label: Naming
    hints: Naming
    context: Naming
    named: frozenset[str]
    """The fields that its label, its hints or its place on this site name."""

    def signs(self, field: str) -> Signs:
        clue, label, hints, context, _ = self
        signs = [*_clue_signs(clue.source, clue.traits, min(max(clue.distance, -30), 200))]
        if how := label.named.get(field):
            signs.append(how)
            if clue.source in MACHINE:
                signs.append(f"{how} in data")
            elif not clue.traits & Trait.PAIRED:
                signs.append("label unsure")
            if "part" in how and len(label.named) > 1:
                signs.append("label shared")
        elif label.has_rival:
            signs.append("label of another" if clue.traits & Trait.PAIRED else "near another label")
        elif clue.traits & Trait.PAIRED:
            signs.append("label unknown")
        if field in label.barred:
            is_sure = clue.traits & Trait.PAIRED or clue.source in MACHINE
            signs.append("label against" if is_sure else "near label against")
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


@lru_cache(maxsize=1 << 12)
def _clue_signs(source: str, traits: int, distance: int) -> Signs:
    signs = ["bias", source, *(name for name, flag in _TRAITS.items() if traits & flag)]
    if source in VISIBLE:
        steps = {"above": distance < 0, "far above": distance < -12, "near": abs(distance) <= 12}
        steps |= {"below": distance > 40, "far below": distance > 120}
        signs += [name for name, holds in steps.items() if holds]
    elif traits & Trait.OWN and source == Source.STATE:
        signs.append("own state")
    return tuple(signs)
