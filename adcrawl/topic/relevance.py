"""How far a text, a link or a page is about the topic."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from adcrawl.page.prose import Prose
from adcrawl.page.urls import address
from adcrawl.topic.words import language

RELEVANT = 0.5
PARTLY = 0.4
"""For a keyword of several words that are there, but not in a row."""
USUAL_WORDS = 60
"""A passage that is about a keyword has it about once in so many words."""
FRAME_SHARE, FRAME_PAGES = 0.6, 5
_TITLE_PARTS = re.compile(r" [|–—·»-] ")


class Weights(NamedTuple):
    """How surely each sign alone makes a page relevant."""

    name: float = 0.9
    place: float = 0.55
    prose: float = 0.9
    structured: float = 0.55
    listed: float = 0.7
    related: float = 0.1
    """What a related word counts for, beside a keyword."""


class Topic:
    def __init__(self, keywords: Sequence[str], weights: Weights) -> None:
        self.keywords, self.weights = keywords, weights
        self.related: dict[str, float] = {}
        """Stems from the seed pages and from word vectors, each with how near it is."""
        self._phrases: dict[str, list[tuple[str, ...]]] = {}

    def phrases(self, code: str) -> list[tuple[str, ...]]:
        """The keywords' stems in a language."""
        if code not in self._phrases:
            stems = (tuple(language(code).stems(it)) for it in self.keywords)
            self._phrases[code] = list(dict.fromkeys(filter(None, stems)))
        return self._phrases[code]

    def mentions(self, text: str, code: str) -> tuple[float, int]:
        """How often a text has a keyword or the like, and how many words it has."""
        stems = language(code).stems(text)
        present, count = set(stems), 0.0
        for phrase in (it for it in self.phrases(code) if present.issuperset(it)):
            runs = zip(*(stems[n:] for n in range(len(phrase))), strict=False)
            count += sum(run == phrase for run in runs) or PARTLY
        near = sum(self.related[stem] for stem in present & self.related.keys())
        return count + self.weights.related * near, len(stems)

    def match(self, text: str, code: str) -> float:
        """For a short text, such as a title."""
        return min(self.mentions(text, code)[0], 1)

    def density(self, text: str, code: str) -> float:
        count, words = self.mentions(text, code)
        return count / (count + 1 + words / USUAL_WORDS / 2)

    def name(self, page: Prose, frame: "Frame") -> float:
        names = frame.own(page, [page.heading, *_TITLE_PARTS.split(page.title)])
        return self.match(" | ".join(names), page.language)

    def relevance(self, page: Prose, frame: "Frame", prose: float, listed: float) -> float:
        """`prose` is the score of its text, and `listed` the name of the best list that has it."""
        code, weights = page.language, self.weights
        signs = (
            weights.name * self.name(page, frame),
            weights.place
            * self.match(
                f"{address_words(page.url)} | {''.join(frame.own(page, [page.section]))}", code
            ),
            weights.prose * prose,
            weights.structured * self.match(" | ".join(frame.own(page, _facts(page))), code),
            weights.listed * listed,
        )
        return 1 - math.prod(1 - sign for sign in signs)


class Frame:
    """What most pages of a site have, or most of one URL pattern, says nothing of any."""

    def __init__(self) -> None:
        self._pages: Counter[str] = Counter()
        self._counts: defaultdict[str, Counter[int]] = defaultdict(Counter)

    def add(self, page: Prose) -> None:
        names = page.heading, page.section, *_TITLE_PARTS.split(page.title)
        parts = set(map(hash, (*names, *page.paragraphs, *_facts(page), *page.listed)))
        for group in _groups(page):
            self._pages[group] += 1
            self._counts[group].update(parts)

    def own(self, page: Prose, parts: Iterable[str]) -> list[str]:
        bars = [
            (self._counts[group], FRAME_SHARE * pages)
            for group in _groups(page)
            if (pages := self._pages[group]) >= FRAME_PAGES
        ]
        return [it for it in parts if all(counts[hash(it)] <= bar for counts, bar in bars)]


class Spread:
    """In how many pages each stem is, for TF-IDF."""

    def __init__(self) -> None:
        self._pages, self._counts = 0, Counter[str]()

    def add(self, stems: Iterable[str]) -> None:
        self._pages += 1
        self._counts.update(set(stems))

    def share(self, stem: str) -> float:
        return self._counts[stem] / max(self._pages, 1)

    def vector(self, stems: Iterable[str]) -> dict[str, float]:
        """Of length 1."""
        weights = {
            stem: (1 + math.log(count)) * math.log((self._pages + 2) / (self._counts[stem] + 1))
            for stem, count in Counter(stems).items()
        }
        length = math.hypot(*weights.values()) or 1
        return {stem: weight / length for stem, weight in weights.items()}


def dot(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    return sum(weight * other.get(stem, 0) for stem, weight in one.items())


def address_words(url: str) -> str:
    return unquote(url.split("/", 3)[3])


def _groups(page: Prose) -> tuple[str, ...]:
    """The pages of one list have a pattern to themselves, and one name."""
    return ("",) if page.listed else ("", address(page.url).pattern)


def _facts(page: Prose) -> Iterator[str]:
    yield from (" ".join(row) for table in page.tables for row in table)
    for part in page.markup:
        yield from _own_values(part)


def _own_values(data: Any) -> Iterator[str]:
    """Of the thing that the page is about, and not of those that it lists."""
    if isinstance(data, dict):
        for key, value in data.items():
            if key in ("@graph", "mainEntity", "brand", "about"):
                yield from _own_values(value)
            elif key in ("name", "headline", "category", "keywords", "articleSection", "genre"):
                yield str(value)
    elif isinstance(data, list):
        yield from (text for part in data for text in _own_values(part))
