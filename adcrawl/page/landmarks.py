"""The parts of a page that frame its content: menus and dialogs around it, the heading over it."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import compress, count

from selectolax.lexbor import LexborHTMLParser

from adcrawl.page.outline import Outline

_FURNITURE = re.compile(r"(?:^|\s)(?:[a-z]+[-_])?(?:footer|navbar|menu|modal|popup)(?:\s|$)|cookie")
MENU_LINKS = 5
"""A header or footer with this many links is the site's, not a card's."""
MAX_BOX, BOX_NODES = 800, 12
MAX_DROPDOWNS = 200
MAX_TRAIL = 300
MAX_SHARE = 0.6
"""A class name does not make furniture of a box that holds more of the page's text."""


def cut_dropdowns(tree: LexborHTMLParser) -> list[str]:
    """Take submenus out of the tree and return their links. They are often half of a page."""
    hrefs = []
    for band in tree.tags("nav")[:4] + tree.tags("header")[:2]:  # any more are cards' or nested
        for box in band.css("li > ul, li > div")[:MAX_DROPDOWNS]:
            links = box.css("a[href], form")
            if len(links) > 2 and all(link.tag == "a" for link in links):
                hrefs += [link.attrs.sget("href") for link in links]
                box.decompose()
    return hrefs


def find_menus(outline: Outline) -> list[int]:
    links = outline.all("a")
    bands = [n for n in outline.all("header", "footer") if outline.count(links, n) >= MENU_LINKS]
    furniture = set(filter(_is_furniture, set(outline.classes)))
    named = [
        node
        for node in compress(count(), map(furniture.__contains__, outline.classes))
        if outline.tags[node] in ("div", "section", "ul")
        and outline.length(node) < MAX_SHARE * len(outline.text)
        and (outline.length(node) > 200 or outline.count(links, node) >= MENU_LINKS)
    ]
    return bands + named + outline.all("nav", "dialog")


@lru_cache(maxsize=1 << 14)
def _is_furniture(classes: str) -> bool:
    return bool(_FURNITURE.search(classes))


def find_trail(outline: Outline) -> int | None:
    """The breadcrumbs."""
    boxes = outline.all("nav", "ol", "ul", "div", "p")
    trails = (node for node in boxes if "readcrumb" in outline.classes[node])
    return next((node for node in trails if 0 < outline.length(node) < MAX_TRAIL), None)


def find_heading(outline: Outline, title: str, in_menu: bytearray) -> int | None:
    """The heading that says what the page is: the one most like its title, else the first h1."""
    title_words = set(title.lower().split())

    def likeness(node: int) -> float:
        words = outline.text_of(node)[:300].lower().split()
        if not words:
            return 0
        shared = len(title_words.intersection(words))
        return (
            min(shared, 3) * shared / len(words) + 2 * (outline.tags[node] == "h1") - in_menu[node]
        )

    best = max(outline.all("h1")[:5] + outline.all("h2", "h3")[:8], key=likeness, default=None)
    return best if best and likeness(best) >= 1 else None


def repeated_text(outline: Outline, own: bytearray) -> int:
    """How much own text is in the longest run of like boxes: cards that scripts will link."""
    runs = defaultdict(list)
    offsets, end = outline.offsets, outline.end
    for tag in ("div", "li", "article"):
        for node in outline.by_tag.get(tag, ()):
            if own[node] and 20 < (length := offsets[end[node]] - offsets[node]) < MAX_BOX:
                runs[outline.parents[node], outline.classes[node]].append(
                    (length, end[node] - node)
                )
    return max(
        (
            sum(length for length, nodes in run if nodes >= BOX_NODES)
            for run in runs.values()
            if len(run) >= MENU_LINKS
        ),
        default=0,
    )
