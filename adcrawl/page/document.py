"""A parsed page, from which its item's clues can be read while the tree is at hand."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from adcrawl.page.cards import Card
from adcrawl.page.clues import Clue, Source, Trait
from adcrawl.page.clues.clue import code_words, is_unfilled
from adcrawl.page.clues.declared import attribute_values, meta_tags, microdata
from adcrawl.page.clues.objects import Objects, plain_text
from adcrawl.page.clues.scripts import assignments, documents, linked_data, unflattened
from adcrawl.page.clues.visible import Visible
from adcrawl.page.markup import Script
from adcrawl.page.outline import Outline
from adcrawl.page.page import Page
from adcrawl.page.urls import address, resolve

LINES_BEFORE, LINES_AFTER = 100, 500
"""How far from the heading text is read."""
CARDS_NEAR = 40
"""What looks like a card or a menu may be the item's own facts, if so near to its heading."""
MAX_DATA, MAX_ALIKE = 500, 12
"""Clues from code and data: in all, and with one source and label."""
MIN_TITLE = 5
MAX_CODE = 30_000
"""A longer script that is not JSON is a library."""
_PICTURE_SOURCES = (
    "data-zoom-image",
    "data-src",
    "data-lazy-src",
    "data-lazy",
    "data-original",
    "src",
)
_NOT_WORD = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Document:
    page: Page
    tree: LexborHTMLParser
    outline: Outline
    scripts: list[Script]
    found_heading: int | None
    in_menu: bytearray
    own: bytearray

    @cached_property
    def heading(self) -> int:
        """Or, on a page that has none, the text that is most like its title; else 0."""
        outline, title = self.outline, self.page.markup.title.casefold()
        if self.found_heading:
            return self.found_heading
        fitting = (
            n
            for n in outline.texts[:LINES_AFTER]
            if MIN_TITLE < outline.length(n) <= len(title) + 1
        )
        places = {
            n: title.find(outline.text_of(n).casefold()) for n in fitting if not self.in_menu[n]
        }
        likeness = {n: outline.length(n) - place for n, place in places.items() if place >= 0}
        return max(likeness, key=likeness.__getitem__, default=0)

    @cached_property
    def own_pictures(self) -> list[str]:
        """The first few after its heading, as they are written."""
        nodes = (
            n for n in self.outline.all("img") if self.own[n] and n > (self.found_heading or 0)
        )
        pictures = (self.outline.nodes[node].attrs for node in islice(nodes, 5))
        return [it.sget("data-src") or it.sget("src") for it in pictures]

    def clues(self, is_wanted: Callable[[str], bool]) -> list[Clue]:
        """`is_wanted` tells whether a key in code or data could name a field."""
        visible = Visible(self.outline, is_wanted, self.heading)
        found = [*self._named(), *self._text(visible), *self._pictures(visible)]
        alike: defaultdict[tuple[str, str], dict[Clue, None]] = defaultdict(dict)
        for clue in self._data(is_wanted):
            alike[clue.source, clue.label][clue] = None
        data = [c for clues in alike.values() for c in sorted(clues, key=_remoteness)[:MAX_ALIKE]]
        found += sorted(data, key=_remoteness)[:MAX_DATA]
        return [clue for clue in found if not is_unfilled(clue.text)]

    def card_clues(
        self, cards: list[Card], is_wanted: Callable[[str], bool]
    ) -> Iterator[list[Clue]]:
        """What each card says of the page that it links to."""
        outline, visible = self.outline, Visible(self.outline, is_wanted)
        for card in cards:
            first, stop = (
                bisect_left(outline.texts, n) for n in (card.node, outline.end[card.node])
            )
            clues = visible.clues(outline.texts[first:stop][:CARDS_NEAR], {})
            yield [
                clue._replace(source=Source.CARD, context="", traits=clue.traits & ~Trait.ELSEWHERE)
                for clue in clues
                if clue.source == Source.TEXT and not is_unfilled(clue.text)
            ]

    def _named(self) -> Iterator[Clue]:
        page = self.page
        yield Clue(Source.URL, "address", unquote(page.url.split("/", 3)[3]))
        if page.markup.title:
            yield Clue(Source.TITLE, "<title>", page.markup.title[:300], traits=Trait.COMPOSITE)
        if self.heading and (heading := self.outline.text_of(self.heading)):
            yield Clue(Source.TITLE, "heading", heading[:300], traits=Trait.HEADING)

    def _text(self, visible: Visible) -> list[Clue]:
        outline, in_menu = self.outline, self.in_menu
        lists = [group.cards for group in self.page.groups if len(group.cards) > 1]
        # Links to authors, brands or tags make cards too, but of little more than the link.
        cards = [card for its in lists if _are_teasers(its) for card in its]
        cards = [card for card in cards if not card.node <= self.heading < outline.end[card.node]]
        listed = outline.mask([card.node for card in cards])
        texts, start = outline.texts, bisect_left(outline.texts, self.heading)
        near = texts[max(start - CARDS_NEAR // 4, 0) : start + CARDS_NEAR] if self.heading else []
        read = [node for node in texts if self.own[node] or not (listed[node] or in_menu[node])]
        start = bisect_left(read, self.heading)
        nodes = sorted({*near, *read[max(start - LINES_BEFORE, 0) : start + LINES_AFTER]})
        return visible.clues(nodes, {Trait.MENU: in_menu, Trait.LISTED: listed})

    def _pictures(self, visible: Visible) -> Iterator[Clue]:
        """One clue for the pictures of each place."""
        outline = self.outline
        groups: defaultdict[tuple[str, int], dict[str, None]] = defaultdict(dict)
        for node in outline.all("img", "a"):
            if not self.own[node] or (outline.tags[node] == "a" and outline.length(node) > 30):
                continue
            attributes = outline.nodes[node].attributes
            names = _PICTURE_SOURCES if outline.tags[node] == "img" else ("href",)
            link = next(filter(None, map(attributes.get, names)), "")
            width = attributes.get("width") or ""
            url = link and resolve(self.page.base, link)
            if not url or (width.isdecimal() and len(width) < 3):
                continue
            if outline.tags[node] == "img" or address(url).is_picture:
                groups[visible.place(node)][url] = None
        for (place, traits), urls in groups.items():
            yield Clue(Source.PICTURES, place, "\n".join(list(urls)[:100]), traits=traits)

    def _data(self, is_wanted: Callable[[str], bool]) -> Iterator[Clue]:
        objects = Objects(is_wanted, self._namer())
        for script in self.scripts:
            yield from _script_clues(script, objects, is_wanted)
        yield from objects.clues(Source.MICRODATA, microdata(self.tree))
        for name, content in meta_tags(self.tree):
            label = code_words(name).removeprefix("og ").removeprefix("twitter ")
            if is_wanted(label) and (text := plain_text(content)):
                yield Clue(
                    Source.META, name, text, label, traits=Trait.COMPOSITE * (label == "title")
                )
        for name, value in attribute_values(self.tree):
            if value[0] in "[{":
                for data in documents(value):
                    yield from objects.clues(Source.STATE, data, name)
            elif len(value) < 100 and is_wanted(label := code_words(name)):
                yield Clue(Source.ATTRIBUTE, name, value, label)

    def _namer(self) -> Callable[[str], bool]:
        page = self.page
        names = [_NOT_WORD.sub("", text.lower()) for text in (page.heading_text, page.markup.title)]
        path = page.url.split("/", 3)[3].rstrip("/")
        tokens = {
            token for token in _NOT_WORD.split(path) if len(token) > 3 and not token.isalpha()
        }

        def is_ours(text: str) -> bool:
            if text in tokens or (len(path) > 5 and text.rstrip("/").endswith(path)):
                return True
            name = _NOT_WORD.sub("", text[:300].lower())
            return len(name) > 5 and any(name in it and len(name) * 2 > len(it) for it in names)

        return is_ours


def _are_teasers(cards: tuple[Card, ...]) -> bool:
    extra = sum(card.span[1] - card.span[0] - card.label for card in cards) / len(cards)
    return len(cards) > 8 or extra > 25 or all(card.pictures and card.label > 12 for card in cards)


def _script_clues(
    script: Script, objects: Objects, is_wanted: Callable[[str], bool]
) -> Iterator[Clue]:
    # Most scripts are the same on every page of a site.
    data, assigned = (_cached if len(script.text) < MAX_CODE else _script_data)(script, is_wanted)
    source = Source.JSON_LD if "ld+json" in script.type else Source.STATE
    for part in data:
        yield from objects.clues(source, part)
    yield from assigned


def _script_data(script: Script, is_wanted: Callable[[str], bool]) -> tuple[list[Any], list[Clue]]:
    """Its JSON, and the clues in its code."""
    if "template" in script.type or "html" in script.type:
        return [], []
    is_linked = "ld+json" in script.type
    read = linked_data if is_linked else unflattened if script.id == "__NUXT_DATA__" else documents
    data = list(read(script.text))
    is_code = "json" not in script.type or (is_linked and not _is_whole(data))
    named = assignments(script.text) if is_code and len(script.text) < MAX_CODE else ()
    clues = (Clue(Source.SCRIPT, name, value, code_words(name)) for name, value in named)
    return data, [clue for clue in clues if is_wanted(clue.label)]


_cached = lru_cache(maxsize=1 << 10)(_script_data)


def _is_whole(data: list[object]) -> bool:
    return len(data) == 1 and (not isinstance(data[0], dict) or "@context" in data[0])


def _remoteness(clue: Clue) -> int:
    is_remote = bool(clue.traits & (Trait.LISTED | Trait.ELSEWHERE))
    return is_remote * 2 + (clue.source == Source.STATE and not clue.traits & Trait.OWN)
