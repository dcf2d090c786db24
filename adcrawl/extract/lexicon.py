"""Find terms in a short text, with what each means."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from adcrawl.verticals.terms import flattened, lowered, needles

_PUNCTUATION = str.maketrans(dict.fromkeys("«»“”„‘’–—·•（）：／、。", " "))
Sense = tuple[str, str]
"""A role, such as ``label``, and what it is the role for."""


class Hit(NamedTuple):
    start: int
    stop: int
    senses: frozenset[Sense]

    def meaning(self, role: str) -> str:
        return min((what for its, what in self.senses if its == role), default="")


class Lexicon:
    def __init__(self, entries: Iterable[tuple[str, Sense]]) -> None:
        senses: defaultdict[tuple[str, bool], set[Sense]] = defaultdict(set)
        for term, sense in entries:
            for needle in needles(term.strip("# ").translate(_PUNCTUATION)):
                senses[needle].add(sense)
        self._needles = [(*needle, frozenset(its)) for needle, its in senses.items()]
        self._automaton = AhoCorasick([text for text, _ in senses])

    def find(self, text: str) -> list[Hit]:
        """Of terms that overlap, the earlier, and of those that start together, the longer."""
        hits: list[Hit] = []
        for start, negated_stop, senses in sorted(self._matches(text)):
            if hits and hits[-1][:2] == (start, -negated_stop):
                hits[-1] = Hit(start, -negated_stop, hits[-1].senses | senses)
            elif not hits or start >= hits[-1].stop:
                hits.append(Hit(start, -negated_stop, senses))
        return hits

    def _matches(self, text: str) -> Iterator[tuple[int, int, frozenset[Sense]]]:
        lower = text.lower() if text.isascii() else lowered(text).translate(_PUNCTUATION)
        flat = f" {flattened(lower)} "
        for index, start, stop in self._automaton.find_matches_as_indexes(flat, overlapping=True):
            needle, is_whole_word, senses = self._needles[index]
            if not is_whole_word and needle[-1] < "\u0e00" and needle[-1].isalpha():
                while flat[stop].isalpha():
                    stop += 1
            elif is_whole_word and flat[stop].isalpha() and flat[stop] < "\u0e00":
                continue
            if needle[0] == " ":
                start += 1
            elif needle[0] < "\u0e00" and needle[0].isalpha():
                start = flat.rfind(" ", 0, start) + 1
            yield start - 1, 1 - stop, senses
