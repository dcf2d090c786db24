"""An item's pictures."""

import re
from collections.abc import Container
from typing import Any

from adcrawl.extract.mention import MACHINE, MARKUP
from adcrawl.extract.schema import Schema
from adcrawl.extract.sheet import Sheet
from adcrawl.page.clues import Clue, Source, Trait
from adcrawl.page.clues.clue import code_words
from adcrawl.page.urls import resolve

MAX_PICTURES = 50
_DECOR = re.compile(
    r"logo|icon|avatar|banner|sprite|placeholder|load(?:er|ing)|spinner|blank|pixel"
    r"|\.(?:svg|gif|pdf|mp4)$",
    re.I,
)


def find_pictures(
    sheet: Sheet, schema: Schema, constants: Container[tuple[str, Any]]
) -> tuple[list[str], Clue] | None:
    """Those of one place, since the others mostly hold the same pictures in other sizes."""
    groups: dict[str, tuple[Clue, dict[str, None]]] = {}
    for clue in sheet.clues:
        if _may_show_item(clue, schema):
            urls = groups.setdefault(clue.place, (clue, {}))[1]
            for written in clue.text.split("\n"):
                url = resolve(sheet.base, written) if "/" in written else None
                if url and ("images", written) not in constants and not _is_decor(url):
                    urls[url] = None
    declared = {url for clue, urls in groups.values() if clue.source in MACHINE for url in urls}

    def merit(group: tuple[Clue, dict[str, None]]) -> float:
        clue, urls = group
        is_gallery = "images" in schema.naming(code_words(clue.place)).named
        is_full_size = clue.place.rpartition(">")[2].startswith("a") or clue.source in MACHINE
        is_vouched_for = not declared.isdisjoint(urls)
        return min(len(urls), 12) * (1 + is_gallery + is_vouched_for) * (1 + is_full_size / 2)

    best = max(groups.values(), key=merit, default=None)
    return (list(best[1])[:MAX_PICTURES], best[0]) if best and best[1] else None


def _may_show_item(clue: Clue, schema: Schema) -> bool:
    if clue.traits & Trait.ELSEWHERE:
        return False
    if clue.source == Source.PICTURES:
        return "images" not in schema.naming(code_words(clue.place)).barred
    if clue.source not in MARKUP and not clue.traits & Trait.OWN:
        return False
    label = schema.naming(clue.label)
    is_named = "images" in label.named and "images" not in label.barred
    return is_named and not schema.naming(clue.context).is_elsewhere


def _is_decor(url: str) -> bool:
    name = url.partition("?")[0].rpartition("/")[2]
    return bool(_DECOR.search(name[-80:]))
