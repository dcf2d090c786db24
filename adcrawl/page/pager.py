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
    "neste næste seuraava следующая далее вперед вперёд наступна следваща următoarea înainte "
    "következő sonraki sljedeća επόμενη sau tiếp berikutnya selanjutnya التالي הבא ถัดไป "
    "次へ 次のページ 下一页 下一頁 다음"
)
_NEXT = re.compile(rf"\W*(?:{'|'.join(_NEXT_WORDS.split())})(?:\W+\w+){{0,2}}\W*", re.I)
_ARROWS = frozenset(">›→❯⟩»")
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


def find_pager(outline: Outline, anchors: list[Anchor], url: str, declared: str | None) -> Pager:
    """`declared` is the page's own ``<link rel=next>``."""
    rows: defaultdict[int, dict[int, str]] = defaultdict(dict)
    worded, arrowed = [declared] if declared else [], []
    parents = outline.parents
    for node, link in anchors:
        if not address(link).has_number or outline.length(node) > _MAX_LABEL:
            continue
        label = outline.text_of(node)
        if (number := _PAGE_NUMBER.fullmatch(label)) and _counts_pages(link, int(number[1])):
            rows[parents[parents[node]]].setdefault(int(number[1]), link)
        elif _says_next(outline, node, label):
            worded.append(link)
        elif label in _ARROWS:
            arrowed.append(link)
    runs = [row for row in rows.values() if _is_run(row, url)]
    numbered = max(runs, key=len, default={})
    pages = list(numbered.values())
    # "Next" also leads from one item or article to another; a pager changes only a number.
    candidates = [
        *(link for link in worded if link in pages or _turns(url, link)),
        *_after_current(numbered),
        *(link for link in arrowed if _turns(url, link)),
    ]
    next_page = next((link for link in candidates if link != url), None)
    return Pager(next_page, tuple(dict.fromkeys([next_page, *pages] if next_page else pages)))


def _says_next(outline: Outline, node: int, label: str) -> bool:
    if len(label) > 2:
        return bool(_NEXT.fullmatch(label)) or "next" in outline.classes[node]
    attributes = outline.nodes[node].attrs
    names = [attributes.sget(name) for name in ("rel", "aria-label", "title")]
    styles = outline.classes[node] + outline.classes[outline.parents[node]]
    return "next" in styles.lower() or any(map(_NEXT.fullmatch, [label, *names]))


def _counts_pages(url: str, page: int) -> bool:
    """Does the address hold this page's number, counted from 0 or 1, or an offset?"""
    numbers = map(int, _NUMBER.findall(url.partition("://")[2].partition("/")[2])[-12:])
    return any(
        n in (page, page - 1)
        or page == 1
        or (1 < page < n <= page * _MAX_PAGE_SIZE and n % (page - 1) < 2)
        for n in numbers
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


def _after_current(numbered: dict[int, str]) -> list[str]:
    """The current page is the first number that a run of page links skips."""
    # Page 1 often has no number in its address, and so is not among them.
    return [
        link
        for n, link in sorted(numbered.items())
        if n > 1 and n - 1 not in numbered and (n < 4 or n - 2 in numbered)
    ][-1:]
