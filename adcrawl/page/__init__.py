"""HTML in, one immutable reading out. Nothing outside this package touches the tree."""

from adcrawl.page.cards import Card, LinkGroup
from adcrawl.page.reading import Page, read_page

__all__ = ["Card", "LinkGroup", "Page", "read_page"]
