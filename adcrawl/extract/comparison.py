"""The signs that come from setting a field's mentions on one page beside one another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from adcrawl.extract.mention import MACHINE, Mention, Signs, squeezed
from adcrawl.page.clues import Clue, Source, Trait
from adcrawl.verticals.fields import Field

FAMILIES = dict.fromkeys((Source.JSON_LD, Source.MICRODATA, Source.META), "markup")
FAMILIES |= dict.fromkeys((Source.STATE, Source.SCRIPT, Source.ATTRIBUTE), "data")
NEIGHBOURS = 3
"""A price and the one that it replaces are within so many lines."""
_DOUBTS = frozenset(
    {"struck", "listed", "elsewhere", "menu", "context elsewhere", "instalment"}
    | {"label against", "led against", "followed against", "label of another"}
)
_ORDINAL = re.compile(r" #\d+$")


class Page:
    """What a page's mentions are held against."""

    def __init__(self, clues: list[Clue]) -> None:
        self.url = squeezed(clues[0].text)
        self.title = "".join(squeezed(clue.text) for clue in clues[1:2] if clue.place == "<title>")
        self.titles = [squeezed(clue.text) for clue in clues[1:3] if clue.source == Source.TITLE]


def compared(field: Field, mentions: list[Mention], page: Page) -> Iterator[Mention]:
    sources: defaultdict[Any, Counter[str]] = defaultdict(Counter)
    paths: defaultdict[str, set[Any]] = defaultdict(set)
    keys = [mention.key for mention in mentions]
    clean = []
    for key, mention in zip(keys, mentions, strict=True):
        paths[_ORDINAL.sub("", mention.clue.place)].add(key)
        if _DOUBTS.isdisjoint(mention.signs):
            source = _source_of(mention)
            sources[key][source] += 1
            if source == Source.TEXT:
                clean.append(mention)
    first = next((it for it in clean if it.clue.distance >= -NEIGHBOURS), None)
    for key, mention in zip(keys, mentions, strict=True):
        source, its = _source_of(mention), sources[key]
        signs = list({f"also in {FAMILIES.get(it, it)}" for it in its if it != source})
        facts = {
            "repeated": its[source] > 1 and source != Source.PROSE,
            "unseen": source in MACHINE and clean and not its[Source.TEXT],
            "first": mention is first,
            "crowded": len(paths[_ORDINAL.sub("", mention.clue.place)]) > 2,
            "only value": len(sources) == 1,
        }
        if isinstance(key, str) and len(key) > 2 and field.type != "choice":
            facts["in address"] = source != Source.URL and key in page.url
            facts["in title"] = source != Source.TITLE and any(key in it for it in page.titles)
        signs += [name for name, holds in facts.items() if holds]
        if field.type == "money" and mention.value:
            signs += _among_prices(mention, clean)
        yield mention._replace(signs=(*mention.signs, *signs))


def _source_of(mention: Mention) -> str:
    """The copies of one description, in markup and on the page, do not bear one another out."""
    return Source.PROSE if "in a sentence" in mention.signs else mention.clue.source


def _among_prices(mention: Mention, clean: list[Mention]) -> Signs:
    value, clue = mention.value, mention.clue
    top = [it.value for it in clean[:8] if it.value and "marked" in it.signs]
    ratios = [
        it.value / value
        for it in clean[:40]
        if it.value
        and clue.source == Source.TEXT
        and abs(it.clue.distance - clue.distance) <= NEIGHBOURS
        and not it.clue.traits & Trait.HIDDEN
    ]
    facts = {
        "dwarfed": top and max(top) > value * 15,
        "largest": top and value >= max(top),
        "beside a lower": any(0.25 <= ratio < 1 for ratio in ratios),
        "beside a higher": any(1 < ratio <= 4 for ratio in ratios),
    }
    return tuple(name for name, holds in facts.items() if holds)
