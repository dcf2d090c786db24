"""A page's template: the ``parent>tag.class`` tokens that it is built from."""

import re
from functools import lru_cache
from itertools import chain

from adcrawl.page.outline import Outline

_SERIAL = re.compile(r"(?<![a-z\d])\d{2,}(?![a-z\d])")


def template_of(outline: Outline) -> frozenset[str]:
    tags = outline.tags
    steps = set(zip(map(tags.__getitem__, outline.parents), tags, outline.classes, strict=True))
    return frozenset(chain.from_iterable(map(_tokens, steps)))


@lru_cache(maxsize=1 << 15)
def _tokens(step: tuple[str, str, str]) -> tuple[str, ...]:
    parent, tag, classes = step
    if tag[0] == "-":
        return ()
    names = _SERIAL.sub("#", classes).split()  # "post-123" and "post-456" are one template
    return tuple(f"{parent}>{tag}.{name}" for name in names) or (f"{parent}>{tag}",)
