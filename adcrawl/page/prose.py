"""A page's main text, with what is structured kept apart from the prose."""

import json
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

from adcrawl.page.cards import Card
from adcrawl.page.clues.scripts import linked_data
from adcrawl.page.document import Document
from adcrawl.page.landmarks import find_trail
from adcrawl.page.limits import Unreadable, time_limited
from adcrawl.page.outline import Outline
from adcrawl.page.reading import parse
from adcrawl.page.urls import resolve

MAX_TEXT, MAX_PDF_PAGES, MAX_MARKUP = 500_000, 200, 20_000
MAX_ROW, MAX_CARD = 300, 200
FEW_CARDS, MAX_LEAD, SHORT_PIECE = 8, 150, 3
_RUNNING = frozenset(
    {"a", "abbr", "b", "cite", "code", "em", "font", "i", "mark", "q", "small", "span", "strong"}
    | {"sub", "sup", "time", "u"}
)


class Prose(NamedTuple):
    url: str
    title: str
    heading: str = ""
    language: str = ""
    section: str = ""
    """Its breadcrumbs."""
    paragraphs: Sequence[str] = ()
    tables: Sequence[list[list[str]]] = ()
    markup: Sequence[Any] = ()
    links: Mapping[str, tuple[str, str]] = {}
    """Each with its place, and its text or its card's."""
    listed: Sequence[str] = ()
    """If the page is mostly a list, the pages that it lists."""
    pager: Sequence[str] = ()
    robots: Sequence[str] = ()
    refresh: str | None = None


@time_limited
def read_prose(url: str, html: bytes) -> Prose:
    document = parse(url, html)
    page, outline = document.page, document.outline
    lists = [it.cards for it in page.groups if _are_teasers(outline, it.cards) and not it.in_aside]
    cards = [card for its in lists for card in its]
    others = [card.node for card in cards] + outline.all("select", "aside", "button", "footer")
    foreign = outline.mask([n for n in others if not n <= document.heading < outline.end[n]])
    own = [n for n in outline.texts if not foreign[n] and not document.in_menu[n]]
    tables = {
        n: rows
        for n in outline.all("table", "dl")
        if not foreign[n] and (rows := _rows(outline, n))
    }
    in_table = outline.mask(list(tables))
    paragraphs = list(_paragraphs(outline, [n for n in own if not in_table[n]]))
    longest = max(lists, key=lambda its: sum(outline.length(it.node) for it in its), default=())
    is_list = sum(outline.length(it.node) for it in longest) * 2 > sum(map(len, paragraphs))
    # An item's page shows a few like it too, but below its own text.
    lead = sum(outline.length(n) for n in own if longest and document.heading < n < longest[0].node)
    is_list &= len(longest) > FEW_CARDS or lead < MAX_LEAD
    links = {
        link: (place, page.text[slice(*span)][:MAX_CARD])
        for link, (place, span) in page.links.items()
    }
    links |= {
        card.url: (links[card.url][0], outline.text_of(card.node)[:MAX_CARD]) for card in cards
    }
    markup = [
        part for it in document.scripts if "ld+json" in it.type for part in linked_data(it.text)
    ]
    return Prose(
        url=page.url,
        title=page.title,
        heading=page.heading_text.strip(),
        language=page.markup.language,
        section=outline.text_of(trail) if (trail := find_trail(outline)) else "",
        paragraphs=_within(paragraphs),
        tables=list(tables.values()),
        markup=json.loads(text, parse_constant=str)
        if len(text := json.dumps(markup)) < MAX_MARKUP
        else [],
        links={
            it: looks
            for it, looks in (links | _documents(document)).items()
            if it not in page.nofollow
        },
        listed=[card.url for card in longest] if is_list else [],
        pager=list(page.pager.pages),
        robots=sorted(page.markup.robots),
        refresh=resolve(url, page.markup.refresh) if page.markup.refresh else None,
    )


@time_limited
def read_pdf(url: str, body: bytes) -> Prose:
    from pypdf import PdfReader
    from pypdf.errors import PyPdfError

    try:
        reader = PdfReader(BytesIO(body))
        texts = [" ".join(page.extract_text().split()) for page in reader.pages[:MAX_PDF_PAGES]]
        title = str((reader.metadata and reader.metadata.title) or "")
    except PyPdfError as error:
        raise Unreadable(f"a PDF cannot be read: {error}") from None
    whole = [it.encode(errors="replace").decode() for it in (title, *texts)]
    return Prose(url, whole[0], paragraphs=_within(list(filter(None, whole[1:]))))


def _are_teasers(outline: Outline, cards: tuple[Card, ...]) -> bool:
    """Paragraphs with a link in each make a group of cards too."""
    titled = (
        it.pictures or it.link_has_heading or it.label * 3 > outline.length(it.node) for it in cards
    )
    return len(cards) > 1 and sum(map(bool, titled)) * 2 > len(cards)


def _paragraphs(outline: Outline, texts: list[int]) -> Iterator[str]:
    def block_of(node: int) -> int:
        node = outline.parents[node]
        while outline.tags[node] in _RUNNING:
            node = outline.parents[node]
        return node

    in_link = outline.mask(outline.all("a"))
    for _, run in groupby(texts, block_of):
        nodes = list(run)
        if not all(in_link[node] for node in nodes):
            joints = ["", *(_joint(outline, *pair) for pair in pairwise(nodes))]
            yield "".join(
                joint + outline.text_of(n) for joint, n in zip(joints, nodes, strict=True)
            )


def _joint(outline: Outline, before: int, after: int) -> str:
    """Pages style spans as lines of their own, so two only make one word if one is very short."""
    element = outline.nodes[after]
    while element.prev is None and element.parent:
        element = element.parent
    previous = element.prev
    if previous is None or previous.tag == "br" or previous.text()[-1:].isspace():
        return " "
    start = (outline.nodes[after].text_content or " ")[0]
    is_piece = min(map(outline.length, (before, after))) <= SHORT_PIECE or previous.tag == "wbr"
    return "" if not start.isspace() and (is_piece or start in ".,;:!?)") else " "


def _rows(outline: Outline, table: int) -> list[list[str]]:
    """Empty for a table that only lays the page out."""
    if outline.tags[table] == "dl":
        inside = (
            range(table, outline.end[table])
            if outline.count(outline.by_tag["dl"], table) == 1
            else ()
        )
        rows: list[list[str]] = []
        for node in (n for n in inside if outline.tags[n] in ("dt", "dd")):
            rows += [[]] * (outline.tags[node] == "dt" or not rows)
            rows[-1].append(outline.text_of(node))
    elif outline.count(outline.by_tag["table"], table) == 1:
        inside = range(table, outline.end[table])
        rows = [
            list(map(outline.text_of, outline.children(n)))
            for n in inside
            if outline.tags[n] == "tr"
        ]
    else:
        return []
    return rows if outline.length(table) <= MAX_ROW * len(rows) else []


def _documents(document: Document) -> dict[str, tuple[str, str]]:
    outline = document.outline
    hrefs = ((node, outline.nodes[node].attrs.sget("href")) for node in outline.all("a"))
    found = (
        (resolve(document.page.base, href), node) for node, href in hrefs if ".pdf" in href.lower()
    )
    return {url: ("pdf", outline.text_of(node)[:MAX_CARD]) for url, node in found if url}


def _within(paragraphs: list[str]) -> list[str]:
    starts = accumulate(map(len, paragraphs), initial=0)
    return [
        it[: MAX_TEXT - at] for it, at in zip(paragraphs, starts, strict=False) if at < MAX_TEXT
    ]
