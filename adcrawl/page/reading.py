"""Parse a page once, into a value that everything else reads."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from adcrawl.page.cards import Anchor, group_links
from adcrawl.page.document import Document
from adcrawl.page.forms import read_forms
from adcrawl.page.landmarks import (
    cut_dropdowns,
    find_heading,
    find_menus,
    find_trail,
    repeated_text,
)
from adcrawl.page.limits import MAX_LINKS, Unreadable, check_markup
from adcrawl.page.markup import read_markup, read_scripts
from adcrawl.page.outline import Outline, Span, step
from adcrawl.page.page import Page
from adcrawl.page.pager import find_pager
from adcrawl.page.template import template_of
from adcrawl.page.urls import address, resolve

_UNSEEN = ["script", "style", "svg", "noscript", "template", "datalist"]
_IN_A_MENU = "menu", (0, 0)
_LINKING = (
    "data-href",
    "data-url",
    "data-link",
    "data-next",
    "data-next-url",
    "data-next-page",
    "data-detail-url",
    "data-permalink",
    "onclick",
)
_ADDRESS = re.compile(
    r"""(?:[\w. ]*location(?:\.href)? ?= ?["'])?"""
    r"""((?:https?:|[/?]|[\w-]+[/?.][a-z\d])[^\s"'(){}]*)(?:["'];? ?)?"""
)
_FLIP = bytes.maketrans(b"\0\1", b"\1\0")


def read_page(url: str, html: str | bytes) -> Page:
    return parse(url, html).page


def parse(url: str, html: str | bytes) -> Document:
    """Bytes are UTF-8."""
    html = html.encode(errors="replace") if isinstance(html, str) else html
    check_markup(html)
    # With scripting off, an unclosed tag inside <noscript> swallows the rest of the page.
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS, scripting=True)
    scripts = read_scripts(tree)
    markup = read_markup(tree, scripts)
    tree.strip_tags(_UNSEEN, recursive=True)
    dropdowns = cut_dropdowns(tree)
    body = tree.body or tree.root
    assert body is not None  # the parser always makes a root
    outline = Outline(body)
    if len(outline.by_tag["a"]) > MAX_LINKS:
        raise Unreadable(f"a page has over {MAX_LINKS:,} links")

    url = resolve(url, "") or url
    base = (markup.base and resolve(url, markup.base)) or url
    every_link = sorted([*_anchors(outline, base), *_scripted_anchors(tree, outline, base)])
    targets = [link for _, link in every_link] + [resolve(base, href) for href in dropdowns]
    looks = {link: address(link) for link in targets if link and link != url}
    links = {link: _IN_A_MENU for link, it in looks.items() if not (it.is_picture or it.is_file)}
    anchors = [anchor for anchor in every_link if anchor.url in links]
    menus = find_menus(outline)
    in_menu = outline.mask(menus)
    for node, link in reversed(anchors):
        parent = outline.parents[node]
        links[link] = (
            "menu" if in_menu[node] else step(outline.tags[parent], outline.classes[parent]),
            outline.span(node),
        )
    frames = (outline.nodes[node].attrs for node in outline.all("iframe"))
    sources = filter(None, (it.get("data-src") or it.get("src") for it in frames))
    groups = group_links(outline, [a for a in anchors if not in_menu[a.node]])
    heading = find_heading(outline, markup.title, in_menu)
    cards = [card.node for group in groups if len(group.cards) > 1 for card in group.cards]
    foreign = [n for n in (*menus, *cards) if not (heading and n <= heading < outline.end[n])]
    own = outline.mask(foreign + outline.all("select")).translate(_FLIP)
    declared_next = resolve(base, markup.next_page) if markup.next_page else None
    offsets = outline.offsets
    page = Page(
        url=url,
        base=base,
        markup=markup,
        text=outline.text,
        own=_spans(outline, own),
        own_pieces=tuple((offsets[n], offsets[n + 1]) for n in outline.texts if own[n]),
        own_tags=Counter(compress(outline.tags, own)),
        repeated_text=repeated_text(outline, own),
        heading=outline.span(heading) if heading else (0, 0),
        section=_section(outline, heading),
        template=template_of(outline),
        links=links,
        frames=tuple(filter(None, (resolve(base, source) for source in sources))),
        nofollow=_nofollow(outline, anchors),
        picture_links=sum(it.is_picture for it in looks.values()),
        groups=tuple(groups),
        pager=find_pager(outline, anchors, url, declared_next),
        forms=read_forms(outline),
    )
    return Document(page, tree, outline, scripts, heading, in_menu, own)


def _anchors(outline: Outline, base: str) -> list[Anchor]:
    anchors = []
    for node in outline.all("a", "area", "frame"):
        href = outline.nodes[node].attrs.get("src" if outline.tags[node] == "frame" else "href")
        if href and href[0] != "#" and (url := resolve(base, href)):
            anchors.append(Anchor(node, url))
    return anchors


def _scripted_anchors(tree: LexborHTMLParser, outline: Outline, base: str) -> Iterator[Anchor]:
    """Cards and buttons that a script makes links of."""
    for element in tree.css(", ".join(f"[{name}]" for name in _LINKING)):
        node = outline.numbers.get(element.mem_id)
        if not node or (outline.length(node) <= 5 and "more" not in outline.classes[node]):
            continue
        found = filter(None, (_ADDRESS.fullmatch(element.attrs.sget(name)) for name in _LINKING))
        url = next((resolve(base, it[1]) for it in found), None)
        if url and not element.css_first('a[href]:not([href^="#"]):not([href^="javascript"])'):
            yield Anchor(node, url)


def _nofollow(outline: Outline, anchors: list[Anchor]) -> frozenset[str]:
    marked = [a for a in anchors if "nofollow" in outline.nodes[a.node].attrs.sget("rel")]
    unmarked = set(anchors).difference(marked) if marked else ()
    return frozenset({anchor.url for anchor in marked} - {anchor.url for anchor in unmarked})


def _section(outline: Outline, heading: int | None) -> str:
    trail = find_trail(outline)
    crumbs = outline.text_of(trail) if trail else ""
    crumbs = crumbs.removesuffix(outline.text_of(heading) if heading else "")
    return f"{crumbs} {outline.classes[0][:300]}"


def _spans(outline: Outline, flags: bytearray) -> tuple[Span, ...]:
    """The stretches of text that the flagged nodes cover."""
    spans = []
    start = flags.find(1)
    while start >= 0:
        stop = flags.find(0, start)
        stop = len(flags) if stop < 0 else stop
        if outline.offsets[stop] > outline.offsets[start]:
            spans.append((outline.offsets[start], outline.offsets[stop]))
        start = flags.find(1, stop)
    return tuple(spans)
