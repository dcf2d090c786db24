"""What a page's elements declare: microdata, meta tags, and values kept in attributes."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_PROPERTIES = 400
_DATA = re.compile(rb""" data-([\w-]{2,30})=(?:"([^"]+)"|'([^']+)')""")
_MAP = re.compile(
    rb"maps[^\s\"'<>]{0,200}?(?:[=@/](-?\d\d?\.\d{3,})(?:,|%2C)\+?(-?\d{1,3}\.\d{3,})"
    rb"|!2d(-?\d{1,3}\.\d{3,})!3d(-?\d\d?\.\d{3,}))"
)


def microdata(tree: LexborHTMLParser) -> list[dict[str, Any]]:
    """As JSON-LD would give it. Properties outside any scope make one more object."""
    scopes: dict[int, dict[str, Any]] = {}
    loose: dict[str, Any] = {}
    roots = [loose]
    for node in tree.css("[itemprop], [itemscope]")[:MAX_PROPERTIES]:
        attributes = node.attributes
        value: Any
        if "itemscope" in attributes:
            kind = attributes.get("itemtype") or "Thing"
            value = scopes[node.mem_id] = {"@type": kind}
        else:
            value = _value_of(node, attributes)
        owner = node.parent
        while owner and owner.mem_id not in scopes:
            owner = owner.parent
        names = (attributes.get("itemprop") or "").split()
        if isinstance(value, dict) and not (names and owner):
            roots.append(value)
            continue
        scope = scopes[owner.mem_id] if owner else loose
        for name in names[:3]:
            known = scope.setdefault(name, value)
            if known is not value and (isinstance(value, dict) or name in ("image", "author")):
                scope[name] = [*known, value] if isinstance(known, list) else [known, value]
    return roots


def _value_of(node: LexborNode, attributes: dict[str, str | None]) -> str:
    names = ("content", "datetime", "src", "value", *(["href"] * (node.tag == "link")))
    return next(filter(None, map(attributes.get, names)), None) or node.text(separator=" ")


def meta_tags(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    for node in tree.tags("meta"):
        attributes = node.attributes
        name = attributes.get("property") or attributes.get("name")
        if name and (content := attributes.get("content")):
            yield name, content


def attribute_values(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    """Of ``data-`` attributes and hidden inputs, and the point that a map is centred on."""
    for name, double, single in dict.fromkeys(_DATA.findall(tree.raw_html)):
        yield name.decode(), unescape((double or single).decode(errors="replace"))
    for node in tree.tags("input"):
        attributes = node.attributes
        name = attributes.get("name") or attributes.get("id")
        if attributes.get("type") == "hidden" and name and (value := attributes.get("value")):
            yield name, value
    if point := _MAP.search(tree.raw_html):
        yield "map-latitude", (point[1] or point[4]).decode()
        yield "map-longitude", (point[2] or point[3]).decode()
