"""HTML in, one immutable reading out. Nothing outside this package touches the tree."""

from adcrawl.page.cards import Card, LinkGroup
from adcrawl.page.document import Document
from adcrawl.page.limits import Unreadable
from adcrawl.page.page import Page
from adcrawl.page.reading import parse, read_page

__all__ = ["Card", "Document", "LinkGroup", "Page", "Unreadable", "parse", "read_page"]
