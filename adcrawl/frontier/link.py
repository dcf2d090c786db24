"""A link, as the frontier knows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto


class Rank(IntEnum):
    """What a link seems to be, by the page that has it. Lower is likelier to lead to items."""

    SEED = 0
    ITEM = 1
    PAGER = 2
    OTHER = 3
    MAPPED = 4
    """Only a sitemap has it."""
    RECHECK = 5
    """A stored page that nothing has linked to in this run."""


class Kind(StrEnum):
    PAGE = auto()
    SITEMAP = auto()
    DATA = auto()
    """JSON that a page names."""
    FRAME = auto()
    """On another site, and of use only if it shows results."""


@dataclass(slots=True, eq=False)
class Link:
    url: str
    key: str
    depth: int
    rank: Rank
    explore: bool
    """Its own links are followed."""
    parent: "Link | None" = None
    looks: str = ""
    """Its place on that page, a tab, and its text."""
    kind: Kind = Kind.PAGE
    body: str | None = None
    """Of a search by POST."""
    templates: Mapping[str, str] | None = None
    """For data, how its page makes links of it."""
    is_guest: bool = False
    """It is on another site, which shows this one's items."""
    is_echo: bool = False
    """It looks like an item's, but ends as another's does."""
    render: bool = False
    taken: bool = False
    taken_at: int = 0
    """Its depth when it was taken."""
    is_settled: bool = False
    """What it gave is in the store."""
    is_listed: bool = False
    """More than an item's page leads to it."""
    has_card: bool = False
    """On a page that is no item's."""
    is_item: bool = False
    is_way: bool = False
    """It has led to items."""
    moved_to: str | None = None
    """The key of the address that it redirects to, or that shows the same."""
    is_fruitful: bool = False
    """Its page had something new."""
    head: "Link | None" = None
    """For a later page of a list, the first."""
    has_items: bool = False
    """For a first page, some page of its list had new items."""
    score: float = 0
    gap: int = 0
    """In a topic crawl: how promising it is, and how many links from a relevant page."""
    family: str = ""
    """The links that are left together with it if they keep giving nothing."""
