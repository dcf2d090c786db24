"""A page's template: the ``parent>tag.class`` tokens that it is built from."""

import re
import zlib
from array import array
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from adcrawl.page.outline import Outline

Tokens = NDArray[np.uint32]
"""The sorted hashes of some tokens."""
_SERIAL = re.compile(r"(?<![a-z\d])\d{2,}(?![a-z\d])")


def template_of(outline: Outline) -> Tokens:
    return distinct(np.frombuffer(b"".join(map(_hashes, _steps(outline))), np.uint32))


def token_names(outline: Outline) -> set[str]:
    return {name for step in _steps(outline) for name in _names(*step)}


def _steps(outline: Outline) -> set[tuple[str, str, str]]:
    tags = outline.tags
    return set(zip(map(tags.__getitem__, outline.parents), tags, outline.classes, strict=True))


def distinct(tokens: Tokens) -> Tokens:
    """Several times as fast as ``np.unique`` on so few."""
    ordered = np.sort(tokens)
    return ordered.compress(np.concatenate([[True], ordered[1:] != ordered[:-1]]))


def hashed(tokens: list[str]) -> Tokens:
    return np.frombuffer(_packed(tokens), np.uint32)


def _packed(tokens: list[str]) -> bytes:
    return array("I", [zlib.crc32(token.encode(errors="replace")) for token in tokens]).tobytes()


@lru_cache(maxsize=1 << 16)
def _hashes(step: tuple[str, str, str]) -> bytes:
    return _packed(_names(*step))


def _names(parent: str, tag: str, classes: str) -> list[str]:
    if tag[0] == "-":
        return []
    names = _SERIAL.sub("#", classes).split()  # "post-123" and "post-456" are one template
    return [f"{parent}>{tag}.{name}" for name in names] or [f"{parent}>{tag}"]
