"""The signs that come from setting a field's mentions on one page beside one another."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from adcrawl.extract.mention import MACHINE, MARKUP, SAME, Mention, Signs, squeezed
from adcrawl.page.clues import Clue, Source, Trait
from adcrawl.verticals.fields import Field

FAMILIES = dict.fromkeys(MACHINE, "data") | dict.fromkeys(MARKUP, "markup")
NEIGHBOURS = 3
"""A price and the one that it replaces are within so many lines."""
ABOVE = 3
"""A line above the heading counts as so many times further off than one below it."""
_DOUBTS = frozenset(
    {
        "struck",
        "link above",
        "listed",
        "elsewhere",
        "menu",
        "context elsewhere",
        "instalment",
    }
    | {"label against", "led against", "followed against", "label of another"}
)


class Backdrop:
    """What a page's mentions are held against."""

    def __init__(self, clues: list[Clue]) -> None:
        self.url = squeezed(clues[0].text)
        self.title = "".join(squeezed(clue.text) for clue in clues[1:2] if clue.place == "<title>")
        self.struck = {clue.distance for clue in clues if clue.traits & Trait.STRUCK}
        self.titles = [squeezed(clue.text) for clue in clues[1:3] if clue.source == Source.TITLE]


def compared(field: Field, mentions: list[Mention], page: Backdrop) -> Iterator[Mention]:
    sources: defaultdict[Any, Counter[str]] = defaultdict(Counter)
    paths: defaultdict[str, set[Any]] = defaultdict(set)
    clean = []
    for mention in mentions:
        key = mention.key
        paths[mention.clue.kind].add(key)
        if _DOUBTS.isdisjoint(mention.signs):
            source = _source_of(mention)
            sources[key][source] += 1
            if source == Source.TEXT and SAME not in mention.signs:
                clean.append(mention)
    labelled = {it.key for it in clean if "label" in it.signs and "paired" in it.signs}
    first = min(
        clean, key=lambda it: max(it.clue.distance, -ABOVE * it.clue.distance), default=None
    )
    for mention in mentions:
        key = mention.key
        source, its = _source_of(mention), sources[key]
        signs = sorted({f"also in {FAMILIES.get(it, it)}" for it in its if it != source})
        facts = {
            "repeated": its[source] > 1 and source != Source.PROSE,
            "unseen": source in MACHINE and clean and not its[Source.TEXT],
            "outlabelled": labelled and key not in labelled,
            "first": mention is first,
            "crowded": len(paths[mention.clue.kind]) > 2,
            "only value": len(sources) == 1,
        }
        if isinstance(key, str) and len(key) > 2 and field.type != "choice":
            facts["in address"] = source != Source.URL and key in page.url
            facts["in title"] = source != Source.TITLE and any(key in it for it in page.titles)
        signs += [name for name, holds in facts.items() if holds]
        if field.type == "money" and mention.value:
            signs += _among_prices(mention, clean)
            around = mention.clue.distance - 1, mention.clue.distance + 1
            signs += ["beside a struck one"] * (
                source == Source.TEXT and not page.struck.isdisjoint(around)
            )
        yield mention.with_signs(*signs)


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
