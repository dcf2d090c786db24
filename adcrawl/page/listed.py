"""Results that are data and not markup: lists of links in JSON, and the addresses of such data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from html import unescape
from typing import Any, NamedTuple

from adcrawl.page.clues.scripts import documents, unflattened
from adcrawl.page.markup import Script
from adcrawl.page.urls import address, resolve

MAX_DEPTH, MAX_ADDRESSES = 14, 5
_LINK_KEY = re.compile(r"(?:url|uri|href|link|path|slug|^@id)$", re.I)
_NOT_A_PAGE = re.compile(
    r"im(?:a?g)|photo|pic|thumb|logo|icon|video|media|src|api|track|cart", re.I
)
_ITEM_KEY = re.compile(r"pri[cjx]|preis|pre[cç]|cena|salary|company|mileage|bedroom|^offers$", re.I)
_NEXT_KEY = re.compile(r"next[-_]?(?:page)?[-_]?(?:url|link|href)?", re.I)
_TOTAL_KEY = re.compile(r"total[-_]?(?:count|results|items|hits|elements)?|count|nbHits", re.I)
_HREF = re.compile(r"""<a\s[^<>]{0,300}?href=["']([^"'#]+)""")
_BUTTON = re.compile(r"""<button\s[^<>]{0,200}?data-(?:url|href|next[\w-]*)=["']([/?h][^"']+)""")
_HAS_LINKS = re.compile(r"""(?:[uU]r[lL]|href|[lL]ink|[pP]ath|slug|[iI]d)\\*"\s?:""")
_PATH = r"(?:https?://[\w.:-]+)?/[\w/.~%-]*"
_NAMED = re.compile(
    rf"""(?:fetch|getJSON|axios|\.get)\(\s*["'`]([\w/.:~%?=&-]+)["'`]\s*[,)]"""
    rf"""|["'`]({_PATH}(?:\.json|(?<=/)api/[\w/.-]+)(?:\?[\w=&%;.-]*)?)["'`](?!\s*\+)"""
)
_CHANGES = re.compile(
    r"log-?(?:in|out)|cart|basket|delete|remove|subscribe|track|manifest|embed|wp-json", re.I
)
_TEMPLATE = re.compile(r"""(/[\w/.-]{1,60}(?:/|\?\w+=))(?:\$\{|\\?["'] ?\+ ?)\w+\.(\w+)""")


MAX_ENTRY = 100_000


class Listing(NamedTuple):
    """The longest list of pages in some data."""

    links: tuple[str, ...] = ()
    is_of_items: bool = False
    """Its entries have prices, or the like."""
    next_page: str | None = None
    total: int | None = None
    entries: tuple[str, ...] = ()
    """What it says of each link, as text."""

    @property
    def name(self) -> str:
        return f"{address(self.links[0]).pattern} in data"


def embedded_listing(scripts: list[Script], base: str) -> Listing:
    scripts = [script for script in scripts if _HAS_LINKS.search(script.text)] if scripts else []
    data = [
        part
        for script in scripts
        for part in (unflattened if script.id == "__NUXT_DATA__" else documents)(script.text)
    ]
    return find_listing(data, base, link_templates(scripts) if data else {})


def find_listing(data: list[Any], base: str, templates: Mapping[str, str]) -> Listing:
    """`templates` has, for an entry's key, what a script puts before its value to make a link."""
    lists: defaultdict[tuple[str, ...], dict[str, bool]] = defaultdict(dict)
    entries: dict[str, object] = {}
    next_page = total = None
    for path, entry in _objects(data, ()):
        is_item = any(map(_ITEM_KEY.search, entry))
        for key, value in entry.items():
            if isinstance(value, str) and _NEXT_KEY.fullmatch(key) and value[:1] in ("/", "?", "h"):
                next_page = next_page or resolve(base, value)
            elif isinstance(value, str) and "<a " in value:
                is_item = "<img" in value
                if button := _BUTTON.search(value):
                    next_page = next_page or resolve(base, unescape(button[1]))
            elif type(value) is int and _TOTAL_KEY.fullmatch(key) and len(path) < 5:
                total = max(total or 0, value)
            for href in _hrefs(key, value, templates):
                if (url := resolve(base, href)) and not address(url).is_picture:
                    lists[*path, key][url], entries[url] = is_item, entry
    if not (found := max(lists.values(), key=lambda it: (sum(it.values()), len(it)), default={})):
        return Listing()
    texts = {
        number: str(it)[:MAX_ENTRY]
        for number, it in {id(entries[url]): entries[url] for url in found}.items()
    }
    said = tuple(texts[id(entries[url])] for url in found)
    return Listing(tuple(found), sum(found.values()) * 2 > len(found), next_page, total, said)


def _objects(data: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    if isinstance(data, dict):
        yield path, data
    for key, part in data.items() if isinstance(data, dict) else (("", it) for it in data):
        if isinstance(part, dict | list) and len(path) < MAX_DEPTH:
            # Objects that are keyed by their ids are a list too.
            yield from _objects(part, (*path, "" if any(map(str.isdigit, key)) else key))


def _hrefs(key: str, value: Any, templates: Mapping[str, str]) -> Iterable[str]:
    if key in templates and isinstance(value, str | int):
        return [f"{templates[key]}{value}"]
    if not isinstance(value, str):
        return []
    if "<a " in value:  # the markup of the next cards
        return map(unescape, _HREF.findall(value))
    is_link = "/" in value and " " not in value and _LINK_KEY.search(key)
    return [value] if is_link and not _NOT_A_PAGE.search(key) else []


def link_templates(scripts: list[Script]) -> dict[str, str]:
    """As in ``"/homes/" + home.id``."""
    found = (it for script in scripts for it in _TEMPLATE.findall(script.text))
    return {key: start for start, key in found if not _NOT_A_PAGE.search(start)}


def data_addresses(texts: Iterable[str], base: str) -> list[str]:
    """Those that a page's scripts and attributes name, and that seem only to be read."""
    named = (called or quoted for text in texts for called, quoted in _NAMED.findall(text))
    urls = (resolve(base, unescape(it)) for it in named if "/" in it or "." in it)
    return list(dict.fromkeys(url for url in urls if url and not _CHANGES.search(url)))[
        :MAX_ADDRESSES
    ]
