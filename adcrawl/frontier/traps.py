"""Leave the links that keep giving nothing new.

Filters, calendars and runaway pagers all make endless addresses from a few parts. So a link whose
parts have all been tried before is given little patience, and shares that with its like.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from functools import lru_cache

from adcrawl.frontier.link import Link, Rank
from adcrawl.page.steady import is_token
from adcrawl.page.urls import address

PATIENCE = {
    "known parts": 8,
    "echoes": 15,
    "list": 15,
    "other lists": 25,
    "filtered lists": 8,
    "new query": 20,
    "new choice": 60,
    "new path": 60,
}
"""How many pages of a family in a row may give nothing."""
NEW_WORDS = 5
"""A page with so many that the site has not used before has something new to say."""
MAX_WORDS, WORDS_A_PAGE = 200_000, 400


def first_words(text: str) -> frozenset[str]:
    """Those that `is_news` goes by."""
    return frozenset(filter(str.isalpha, text[: WORDS_A_PAGE * 8].lower().split()[:WORDS_A_PAGE]))


class Traps:
    def __init__(self) -> None:
        self._parts: set[str] = set()
        self._words: set[str] = set()
        self._endings: dict[str, str] = {}
        self._streaks: Counter[str] = Counter()
        self._parked: defaultdict[str, deque[Link]] = defaultdict(deque)
        self._leniency = 1

    @property
    def left(self) -> int:
        return len({link for links in self._parked.values() for link in links if not link.taken})

    def admit(self, link: Link) -> bool:
        """Else it is kept until its family bears fruit."""
        link.family = family = self._family(link)
        if family and self._room(family) <= 0:
            self._parked[family].append(link)
            return False
        return True

    def count(self, link: Link) -> None:
        """It is being fetched, and counts as giving nothing until it gives something."""
        link.family = link.family or self._family(link)
        self._streaks[link.family] += 1
        self._parts.update(*_parts(link.url, link.body))

    def is_echo(self, link: Link) -> bool:
        """As when a page that answers to any address has relative links to items."""
        ending = link.key.rstrip("/").rpartition("/")[2]
        is_name = any(map(str.isdigit, ending)) or ending.count("-") > 1
        return is_name and self._endings.setdefault(ending, link.key) != link.key

    def is_news(self, link: Link, words: frozenset[str]) -> bool:
        """A calendar's days differ in text too, so text alone does not keep their like going."""
        new = words - self._words
        if len(self._words) < MAX_WORDS:
            self._words |= new
        return len(new) >= NEW_WORDS and not link.family.startswith("known parts")

    def reward(self, link: Link) -> Iterator[Link]:
        """Its page had news, so the way to it was no trap. Gives the links to try again."""
        for family in {link.family, link.parent.family if link.parent else ""} - {""}:
            self._streaks[family] = 0
            yield from self._released(family)

    def excuse(self, link: Link) -> Iterator[Link]:
        """It gave no page. Some sites have more dead paths than live ones, but dead queries are
        mostly actions, such as "save"."""
        if link.family.startswith("new path"):
            self._streaks[link.family] = max(self._streaks[link.family] - 1, 0)
            yield from self._released(link.family)
        elif link.family.startswith("new choice"):
            self._streaks[link.family] += 2

    def persevere(self, leniency: int) -> Iterator[Link]:
        self._leniency = leniency
        for family in list(self._parked):
            yield from self._released(family)

    def _room(self, family: str) -> int:
        return PATIENCE[family.partition(":")[0]] * self._leniency - self._streaks[family]

    def _released(self, family: str) -> Iterator[Link]:
        parked, room = self._parked.get(family), self._room(family)
        while parked and room > 0:
            link = parked.popleft()
            room -= not link.taken
            yield link

    def _family(self, link: Link) -> str:
        parent, looks = link.parent, address(link.url)
        if link.is_echo:
            return "echoes:"
        if parent is None or link.rank in (Rank.SEED, Rank.ITEM, Rank.RECHECK):
            return ""
        if link.head:
            if link.head.has_items:
                return f"list: {link.head.key}"
            return "filtered lists:" if _is_filtered(link.head) else "other lists:"
        words, numbers = _parts(link.url, link.body)
        if words - self._parts or (parent.is_fruitful and numbers - self._parts):
            kinds = {0: "new path", 1: "new choice"}
            kind = "new query" if link.body else kinds.get(len(looks.parameters), "new query")
            return f"{kind}: {looks.pattern.partition('?')[0]}"
        return f"known parts: {''.join(looks.segments[:1])}"


def _is_filtered(head: Link) -> bool:
    """It narrows another list, by a query or by a longer path."""
    wider = head.parent and (head.parent.head or head.parent)
    is_within = (
        wider and wider.has_items and wider.rank is not Rank.SEED and head.key.startswith(wider.key)
    )
    return bool(is_within) or not head.family.startswith("new path")


@lru_cache(maxsize=1 << 8)
def _parts(url: str, body: str | None) -> tuple[set[str], set[str]]:
    """Of an address: those with a word for a value, and those that only count or are random."""
    looks = address(url)
    pairs = f"{url.partition('?')[2]}&{body or ''}".split("&")
    words, numbers = set[str](), set[str]()
    for part in (*looks.segments, *filter(None, pairs)):
        values = part.rpartition("=")[2].replace("%2C", ",").split(",")
        for value in values:
            is_word = any(map(str.isalpha, value)) and not is_token(value)
            (words if is_word else numbers).add(f"{part.rpartition('=')[0]}={value}")
    return words, numbers
