"""What a site's detail pages show together: how it writes, where it keeps each field, and what
is the same on them all."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from adcrawl.extract.dates import shown_orders
from adcrawl.extract.locale import Locale
from adcrawl.extract.mention import VISIBLE, Mention, squeezed
from adcrawl.extract.notation import currency_codes
from adcrawl.extract.search import Choice, Mentions, Searcher
from adcrawl.extract.sheet import Sheet
from adcrawl.page.clues import Clue, Source, Trait

SAMPLE = 16
"""So many of a site's detail pages are searched in full to learn from."""
ENOUGH = 3
MOST, FEW = 0.75, 0.25
SURE = 0.7


@dataclass(frozen=True)
class Layout:
    locale: Locale
    constants: frozenset[tuple[str, Any]] = frozenset()
    """Field and value, for a field in which items differ; else place and text."""
    signs: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """For a field and a place, whether the field is kept there."""
    places: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The fields that are kept at each."""

    def marked(self, mention: Mention) -> Mention:
        clue, signs = mention.clue, []
        if (mention.field, mention.key) in self.constants:
            signs.append("same on all pages")
        elif (clue.place, clue.text) in self.constants and not clue.traits & (
            Trait.OWN | Trait.PAIRED
        ):
            signs.append("same here on all pages")
        if sign := self.signs.get((mention.field, clue.place)):
            signs.append(sign)
        return mention._replace(signs=(*mention.signs, *signs)) if signs else mention


def settle(sheet: Sheet, site: Locale) -> Locale:
    """A page's own locale, filled in from its site's."""
    declared = _commonest(_declared_currencies(sheet))
    own = sheet.locale._replace(currency=declared or "")
    return Locale(*(its or usual for its, usual in zip(own, site, strict=True)))  # type: ignore[arg-type]


def learn(
    sheets: list[Sheet], searcher: Searcher, choose: Callable[[Mentions, Layout], dict[str, Choice]]
) -> Layout:
    layout = Layout(_site_locale(sheets, searcher))
    # Several addresses may show one item, and that says nothing of what items share.
    sheets = list({_identity(sheet): sheet for sheet in sheets}.values())
    if len(sheets) < ENOUGH:
        return layout
    found = [searcher.search(sheet.clues, settle(sheet, layout.locale)) for sheet in sheets]
    layout = replace(layout, constants=_constants(sheets, found, searcher))
    seen, agreed = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    values: defaultdict[tuple[str, str], set[Any]] = defaultdict(set)
    choices = [
        {name: it for name, it in choose(mentions, layout).items() if it.probability > SURE}
        for mentions in found
    ]
    for sheet, mentions, chosen in zip(sheets, found, choices, strict=True):
        bare = defaultdict(list)
        for clue in sheet.clues:
            if clue.source in (Source.TEXT, Source.CARD):
                bare[squeezed(clue.text)].append(clue.place)
        for name, choice in chosen.items():
            places = {it.clue.place for it in choice.mentions}.union(bare[_written(choice)])
            seen.update((name, it) for it in {m.clue.place for m in mentions[name]} - places)
            for place in places:
                agreed[name, place] += 1
                values[name, place].add(choice.best.key)
    present = [{clue.place for clue in sheet.clues} for sheet in sheets]
    signs = {
        it: "misleading place" for it, n in seen.items() if n >= ENOUGH and agreed[it] < FEW * n
    }
    places_of: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    for (name, place), count in agreed.items():
        chances = sum(place in its and name in it for its, it in zip(present, choices, strict=True))
        if len(values[name, place]) > 1 and count >= MOST * chances:
            signs[name, place] = "usual place"
            places_of[place] |= {name}
    return replace(layout, signs=signs, places=dict(places_of))


def _identity(sheet: Sheet) -> tuple[Clue, ...]:
    return tuple(clue for clue in sheet.clues if clue.source in VISIBLE and 0 <= clue.distance < 30)


def _written(choice: Choice) -> str:
    key = choice.best.key
    return key if isinstance(key, str) else f"{key:.0f}" if key and not key % 1 else "?"


def _constants(
    sheets: list[Sheet], found: list[Mentions], searcher: Searcher
) -> frozenset[tuple[str, Any]]:
    counts, placed = Counter[tuple[str, Any]](), Counter[tuple[str, Any, str]]()
    places = Counter[str]()
    for sheet, mentions in zip(sheets, found, strict=True):
        counts.update({(clue.place, clue.text) for clue in sheet.clues})
        pictures = (c for c in sheet.clues if c.source == Source.PICTURES or "image" in c.label)
        counts.update({("images", url) for clue in pictures for url in clue.text.split("\n")})
        places.update({clue.place for clue in sheet.clues})
        for name, its in mentions.items():
            if searcher.schema.fields[name].unique:
                its = [it for it in its if it.value is not None]
                counts.update({(name, it.key) for it in its})
                placed.update({(name, it.key, it.clue.place) for it in its})
    # A template that only some pages have has its own constants.
    return frozenset(it for it, count in counts.items() if _is_all(count, len(sheets))).union(
        it[:2] for it, count in placed.items() if count > ENOUGH and _is_all(count, places[it[2]])
    )


def _is_all(count: int, total: int) -> bool:
    return count >= total - total // 8


def _site_locale(sheets: list[Sheet], searcher: Searcher) -> Locale:
    texts = [c.text for sheet in sheets for c in sheet.clues if c.source == Source.TEXT]
    texts = [text for text in dict.fromkeys(texts) if len(text) < 40 and not text.isalpha()]
    prices = [
        f for text in texts for f in searcher.amounts.figures(text) if f.currencies and f.scale == 1
    ]
    # Three digits after a mark are mostly thousands, so such a price votes for the other mark.
    marks = (it.decimal if it.decimal is not None else ".,"["." in it.digits] for it in prices)
    return Locale(
        language=_commonest(sheet.locale.language for sheet in sheets) or "",
        country=_commonest(sheet.locale.country for sheet in sheets) or "",
        currency=_commonest(it for sheet in sheets for it in _declared_currencies(sheet)) or "",
        decimal=_commonest(marks) or "",
        is_day_first=_commonest(order for text in texts for order in shown_orders(text)),
    )


def _declared_currencies(sheet: Sheet) -> Iterator[str]:
    for clue in sheet.clues:
        is_stated = "currency" in clue.label and not clue.traits & Trait.LISTED
        if is_stated and clue.text.upper() in currency_codes():
            yield clue.text.upper()


def _commonest(votes: Iterable[Any]) -> Any:
    """None if there is a tie."""
    top = Counter(vote for vote in votes if vote != "").most_common(2)
    return top[0][0] if top and (len(top) < 2 or top[0][1] > top[1][1]) else None
