"""The reading of a page: an immutable value that holds no part of the tree."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from adcrawl.page.cards import LinkGroup
from adcrawl.page.forms import Form
from adcrawl.page.markup import Markup
from adcrawl.page.outline import Span
from adcrawl.page.pager import Pager
from adcrawl.page.template import Tokens


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    base: str
    """What its relative links start from."""
    markup: Markup
    text: str
    """All visible text. Spans point into it."""
    own: tuple[Span, ...]
    """The page's own content: what is left without menus, form choices and other pages' cards."""
    own_pieces: tuple[Span, ...]
    """The same, cut at every tag."""
    own_tags: Counter[str]
    repeated_text: int
    heading: Span
    section: str
    """The words for where the page is on its site: its breadcrumbs and its body's classes."""
    template: Tokens
    links: Mapping[str, tuple[str, Span]]
    """Each web page that it links to, in document order, with the first link's place and text."""
    frames: tuple[str, ...]
    nofollow: frozenset[str]
    """Those that it asks robots to leave alone wherever it links to them, such as "add to cart"."""
    picture_links: int
    groups: tuple[LinkGroup, ...]
    pager: Pager
    forms: tuple[Form, ...]

    @property
    def title(self) -> str:
        return self.markup.title or self.heading_text.strip()

    @property
    def heading_text(self) -> str:
        return self.text[slice(*self.heading)]

    @property
    def own_text(self) -> str:
        return "".join(self.text[start:stop] for start, stop in self.own)
