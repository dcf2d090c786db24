"""What goes into a site's file, and what comes back out."""

import hashlib
from typing import NamedTuple

import zstandard

from adcrawl.discovery.evidence import Observation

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


class Stored(NamedTuple):
    url: str
    title: str
    heading: str
    html: bytes
    """As `pack` gives it."""
    body_digest: str
    prints: tuple[str, ...]
    """If it looks like an item: items that share one of these fingerprints are the same."""
    clues: Clues | None
    cards: dict[str, str]
    """What it says of the items that it lists, by their keys."""
    links: bytes
    """Their hashes."""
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
    seen: Observation


class Headers(NamedTuple):
    """How a page was served."""

    etag: str = ""
    last_modified: str = ""
    robots: tuple[str, ...] = ()
    is_rendered: bool = False


class Fetched(NamedTuple):
    content: Stored
    depth: int
    noindex: bool
    fetched_at: str
    fetched_in: int
    """The number of the pass."""
    headers: Headers
    search: Search | None
    is_way: bool
    """It looks as if it may list items, if not today."""
    has_new_card: bool


def pack(html: bytes) -> bytes:
    return _COMPRESSOR.compress(html)


def unpack(packed: bytes) -> bytes:
    return zstandard.decompress(packed)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
