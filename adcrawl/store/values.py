"""What goes into a site's file, and what comes back out."""

import hashlib
from typing import NamedTuple

import zstandard

_COMPRESSOR = zstandard.ZstdCompressor(level=-1)


class Search(NamedTuple):
    """A page's search form."""

    looks_relevant: bool
    key: str | None
    """Of its results, if it was sent."""


class Clues(NamedTuple):
    vertical: str
    """The one whose fields they were gathered for."""
    sheet: bytes
    """As `pack` gives it."""


class Content(NamedTuple):
    url: str
    title: str
    heading: str
    html: bytes
    """As `pack` gives it."""
    body_digest: str
    content_digest: str
    """Of what has to differ for the page to count as changed."""
    clues: Clues | None
    cards: dict[str, str]
    """What it says of the items that it lists, by their keys."""
    translations: frozenset[str]

    @property
    def name(self) -> tuple[str, str]:
        """Both, since some sites have one title for all their pages."""
        return self.title, self.heading


class Past(NamedTuple):
    """What a stored page was."""

    name: tuple[str, str]
    is_item: bool
    is_gone: bool
    detail: float


class Fetched(NamedTuple):
    content: Content
    depth: int
    noindex: bool
    fetched_at: str
    search: Search | None


def pack(html: bytes) -> bytes:
    return _COMPRESSOR.compress(html)


def unpack(packed: bytes) -> bytes:
    return zstandard.decompress(packed)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
