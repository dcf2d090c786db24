"""What a page declares about itself: meta tags, JSON-LD and microdata."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from adcrawl import ROBOT_NAME

MAX_TRANSLATIONS = 100
# A pattern, not a JSON parser: it reads the many blocks that are not valid JSON too.
_JSON_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"([^"]{1,80})"')
_REFRESH = re.compile(r"""\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.I)
_JSON_PRICE = re.compile(rb'rice\\?":')
_LANGUAGE = re.compile(r"^[a-z]{2}\b")
_VALUED_DIRECTIVES = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}


@dataclass(frozen=True, slots=True)
class Markup:
    title: str
    description: str
    language: str
    locale: str
    """As the page gives it, such as ``en-AU``."""
    base: str
    next_page: str
    canonical: str
    translations: tuple[str, ...]
    has_scripts: bool
    refresh: str
    """Where it sends a browser at once."""
    robots: frozenset[str]
    embedded_prices: int
    """How many its scripts hold: a list may be there and not in the text."""
    types: tuple[str, ...]
    """The schema.org type of each thing on the page, and ``og:`` + its Open Graph type."""


class Script(NamedTuple):
    type: str
    id: str
    text: str


def read_scripts(tree: LexborHTMLParser) -> list[Script]:
    nodes = [node for node in tree.tags("script") if node.first_child]
    return [Script(n.attrs.sget("type").lower(), n.attrs.sget("id"), n.text()) for n in nodes]


def read_markup(tree: LexborHTMLParser, scripts: list[Script]) -> Markup:
    meta: dict[str, str] = {}
    robots: set[str] = set()
    for node in tree.tags("meta"):
        attributes = node.attributes
        name = next(
            filter(None, map(attributes.get, ("name", "property", "http-equiv"))), ""
        ).lower()
        meta[name] = attributes.get("content") or ""
        if name in ("robots", ROBOT_NAME):
            robots |= robots_directives(meta[name])
    types = [node.attrs.sget("itemtype") for node in tree.css("[itemtype]")]
    for script in scripts:
        if "ld+json" in script.type:
            types += _JSON_TYPE.findall(script.text)
    types = [name.rpartition("/")[2].strip().lower() for name in types]
    if "og:type" in meta:
        types.append("og:" + meta["og:type"].lower())
    lang = tree.root.attrs.sget("lang") if tree.root else ""
    titles = [node.text() for node in tree.tags("title")[:1]]
    links = defaultdict(list)
    for link in (node.attrs for node in tree.tags("link")):
        is_translation = link.sget("hreflang") not in ("", "x-default")
        links["hreflang" if is_translation else link.sget("rel").lower()].append(link.sget("href"))
    return Markup(
        title=" ".join("".join(titles).split()),
        description=" ".join((meta.get("description") or meta.get("og:description", "")).split()),
        language="".join(_LANGUAGE.findall(lang.lower())),
        locale=max(lang, meta.get("og:locale", ""), meta.get("content-language", ""), key=len)[:12],
        base=next((node.attrs.sget("href") for node in tree.tags("base")), ""),
        next_page="".join(links["next"][:1]),
        canonical="".join(links["canonical"][:1]),
        translations=tuple(links["hreflang"][:MAX_TRANSLATIONS]),
        has_scripts=any("json" not in node.attrs.sget("type") for node in tree.tags("script")),
        refresh=refresh[1] if (refresh := _REFRESH.match(meta.get("refresh", ""))) else "",
        embedded_prices=len(_JSON_PRICE.findall(tree.raw_html)),
        robots=frozenset(robots),
        types=tuple(types),
    )


def robots_directives(value: str) -> set[str]:
    """Read a robots meta tag or ``X-Robots-Tag`` header, skipping what it asks of other robots."""
    directives: set[str] = set()
    for_us = True
    for part in value.lower().split(","):
        name, colon, rest = (piece.strip() for piece in part.partition(":"))
        if colon and name not in _VALUED_DIRECTIVES and " " not in name:
            for_us, name = name == ROBOT_NAME, rest
        if for_us:
            directives.update(re.split(r"[\s;]+", name))
    return directives | ({"noindex", "nofollow"} if "none" in directives else set())
