"""Find the links that turn the pages of a list."""

import re
from collections import defaultdict
from dataclasses import dataclass

from adcrawl.page.cards import Anchor
from adcrawl.page.outline import Outline
from adcrawl.page.urls import address

_NEXT_WORDS = (
    "next older weiter nächste vor suivant suivante siguiente siguientes próxima próximo seguinte "
    "successiva successivo avanti prossima volgende następna następne dalej další ďalšia nästa "
    "neste næste seuraava следующая след далее дальше вперед вперёд наступна следваща următoarea "
    "înainte következő sonraki sljedeća naslednja järgmine kitas nākamā επόμενη sau tiếp "
    "berikutnya selanjutnya التالي بعدی הבא ถัดไป "
    "次へ 次 次のページ 次ページ 下一页 下一頁 下页 다음"
)
LOAD_MORE = (
    r"(?:load|show|view|see) more|more results|mehr (?:laden|anzeigen)|weitere|meer laden|toon meer"
    r"|(?:voir|afficher|charger) plus|(?:ver|cargar|mostrar|carregar) (?:más|mais)|visa fler"
    r"|(?:carica|mostra) altr.|(?:pokaż|załaduj) więcej|načíst další|показать ещ.|xem thêm"
    r"|もっと見る|加载更多|더보기"
)
_NEXT = re.compile(
    rf"\W*(?:(?:page|pagina|página) )?(?:{'|'.join(_NEXT_WORDS.split())}|{LOAD_MORE}|次の\d+件)"
    r"(?:\W+\w+){0,2}\W*",
    re.I,
)
_LOADS_MORE = re.compile(rf"\W*(?:{LOAD_MORE})(?! (?:filter|option|info|detail|photo))", re.I)
_NEXT_NAME = re.compile(r"next|Next|NEXT|load[-_]?[mM]ore|(?:arrow|chevron|angle|caret)[-_]+right")
_OTHER_WAY = re.compile(r"prev(?!_next)|last|first|double|calendar|month|date-", re.I)
_ARROWS = frozenset(">›→❯⟩»▶►＞")
_NUMBER = re.compile(r"\d+")
_PARTS = re.compile(r"[^\W\d_]+|\d+")
_PAGE_NUMBER = re.compile(r"(?:\w+ )?\[?(\d{1,4})\]?")
_MAX_LABEL = 30
_MAX_PAGE_SIZE = 200
_YEARS = 1900


@dataclass(frozen=True, slots=True)
class Pager:
    next_page: str | None
    pages: tuple[str, ...]
    """Every address that shows another page of the same list, the next one first."""
    has_button: bool
    """It has no such link, but a "load more" button."""


def find_pager(outline: Outline, anchors: list[Anchor], url: str, declared: str | None) -> Pager:
    """`declared` is the page's own ``<link rel=next>``."""
    rows: defaultdict[tuple[int, bool], dict[int, str]] = defaultdict(dict)
    worded, arrowed = [], []
    parents = outline.parents
    for node, link in anchors:
        if not address(link).has_number or outline.length(node) > _MAX_LABEL or link == url:
            continue
        label = outline.text_of(node)
        if (number := _PAGE_NUMBER.fullmatch(label)) and _counts_pages(link, int(number[1])):
            rows[parents[parents[node]], label.isdigit()].setdefault(int(number[1]), link)
        elif _says_next(outline, node, label):
            worded.append(link)
        elif label in _ARROWS and "date" not in outline.classes[parents[node]]:
            arrowed.append(link)
    signposted = {*worded, *arrowed}

    def merit(run: tuple[tuple[int, bool], dict[int, str]]) -> tuple[bool, bool, int]:
        """Districts are numbered too, but have no arrow and say more than the number."""
        (_, is_bare), row = run
        return not signposted.isdisjoint(row.values()), is_bare, len(row)

    runs = [run for run in rows.items() if merit(run)[0] or _is_run(run[1], url)]
    numbered = max(runs, key=merit)[1] if runs else {}
    pages = list(numbered.values())
    # "Next" also leads from one item or article to another; a pager changes only a number.
    # The declared link comes late, since sites leave the filters out of it.
    candidates = [
        *(link for link in worded if link in pages),
        *(link for link in worded if _advances(url, link)),
        *([declared] if declared and declared != url and _turns(url, declared) else ()),
        *_after_current(numbered),
        *(link for link in worded if _turns(url, link)),
        *(link for link in arrowed if link in pages or _advances(url, link)),
    ]
    next_page = next(iter(candidates), None)
    buttons = (outline.text_of(node)[:_MAX_LABEL] for node in outline.all("button"))
    has_button = not next_page and any(map(_LOADS_MORE.match, buttons))
    pages = [next_page, *pages] if next_page else pages
    return Pager(next_page, tuple(dict.fromkeys(pages)), has_button)


def _says_next(outline: Outline, node: int, label: str) -> bool:
    if len(label) > 2:
        return bool(_NEXT.fullmatch(label) or _NEXT_NAME.search(outline.classes[node]))
    inner = range(node, min(outline.end[node], node + 4))
    elements = [outline.nodes[n].attrs for n in inner if outline.tags[n][0] != "-"]
    names = [it.sget(name) for it in elements for name in ("rel", "aria-label", "title", "alt")]
    if any(_NEXT.fullmatch(" ".join(name.split()[:3])) for name in (label, *names) if name):
        return True
    styles = " ".join([*outline.classes[inner.start : inner.stop], *names])
    styles += f" {outline.classes[outline.parents[node]]} {elements[-1].sget('src')[-30:]}"
    return bool(_NEXT_NAME.search(styles.replace("prev_next", ""))) and not _OTHER_WAY.search(
        styles
    )


def _numbers(url: str) -> list[int]:
    return [int(n[:18]) for n in _NUMBER.findall(url.partition("://")[2].partition("/")[2])[-12:]]


def _counts_pages(url: str, page: int) -> bool:
    """Does the address hold this page's number, counted from 0 or 1, or an offset?"""
    return any(
        n in (page, page - 1)
        or page == 1
        or (1 < page < n <= page * _MAX_PAGE_SIZE and n % (page - 1) < 2)
        for n in _numbers(url)
    )


def _is_run(row: dict[int, str], url: str) -> bool:
    if len(row) == 1:
        return all(number <= 3 and _turns(url, link) for number, link in row.items())
    return min(row) < _YEARS and any(n + 1 in row or n + 2 in row for n in row)


def _turns(url: str, link: str) -> bool:
    """Is `link` the same address but for a number, or for a short part that holds one?"""
    here, there = (set(_PARTS.findall(one)) for one in (url, link))
    words = [part for part in there - here if not part.isdigit()]
    return "?" in link or (len(words) <= 2 and any(map(str.isdigit, there - here or there)))


def _advances(url: str, link: str) -> bool:
    """And is its number higher, by no more than a page's worth of items?"""
    here, there = _numbers(url), _numbers(link)
    before = max(set(here) - set(there), default=0)
    steps = [number - before for number in there if there.count(number) > here.count(number)]
    return _turns(url, link) and any(0 < step <= _MAX_PAGE_SIZE for step in steps)


def _after_current(numbered: dict[int, str]) -> list[str]:
    """The current page is the first number that a run of page links skips."""
    # Page 1 often has no number in its address, and so is not among them.
    return [
        link
        for n, link in sorted(numbered.items())
        if n > 1 and n - 1 not in numbered and (n < 4 or n - 2 in numbered)
    ][-1:]
