"""Find every ontology's values and keywords in a text, in one scan (Xu and Embley, 5.2)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import re2
from ahocorasick_rs import AhoCorasick, MatchKind
from numpy.typing import NDArray

from adcrawl.verticals.ontology import Ontology, numbered
from adcrawl.verticals.terms import flattened, lowered, needles

Ints = NDArray[np.intp]

NOTHING = 0
"""The number that stands for no object set."""
_CLASH = -1
KEYWORD_REACH = 60
"""How many characters may lie between a value and the keyword that claims it."""
WINDOW, OVERLAP = 4000, 200
_NUMBER_AFTER = re.compile(r"0*(?: 000(?!0))*")
_NUMBER_BEFORE = re.compile(r"(?:(?:000 )*0*)")
_LONGEST_NUMBER = 16


@dataclass(frozen=True, slots=True)
class Matches:
    """One row for each recognised string, in order. The tables have a column for each ontology."""

    starts: Ints
    lengths: Ints
    values: Ints
    """The object set whose value the string is."""
    keywords: Ints
    """The object set whose keyword it is."""
    telling: Ints
    """The object set that it points to by itself: as a keyword, or a value of no shared frame."""


class _Sense(NamedTuple):
    ontology: int
    object_set: int
    is_value: bool
    is_telling: bool


class Recogniser:
    def __init__(self, ontologies: Sequence[Ontology]) -> None:
        terms: defaultdict[str, list[_Sense]] = defaultdict(list)
        patterns: defaultdict[str, list[_Sense]] = defaultdict(list)
        self._needs_keyword = {
            n for n, (_, its) in enumerate(numbered(ontologies)) if its.needs_keyword
        }
        for is_pattern, written, sense in _senses(ontologies):
            (patterns if is_pattern else terms)[written].append(sense)
        senses: defaultdict[str, tuple[_Sense, ...]] = defaultdict(tuple)
        stems = set()
        for term, its_senses in terms.items():
            for needle in needles(term):
                senses[needle.text] += tuple(its_senses)
                if not needle.whole_word:
                    stems.add(needle.text)
        # Leftmost-longest matching is the paper's rule for subsumption and for overlap.
        self._automaton = AhoCorasick(senses, MatchKind.LeftmostLongest)
        self._patterns = [re2.compile(f"(?i){pattern}") for pattern in patterns]
        meanings: dict[tuple[_Sense, ...], int] = {}
        self._needles = [
            (meanings.setdefault(its, len(meanings)), text in stems, text[0], text[-1] == "0")
            for text, its in senses.items()
        ]
        self._pattern_meanings = [
            meanings.setdefault(tuple(its), len(meanings)) for its in patterns.values()
        ]
        self._tabulate(list(meanings), len(ontologies))

    def _tabulate(self, meanings: list[tuple[_Sense, ...]], ontologies: int) -> None:
        self._tables = np.zeros((3, len(meanings), ontologies), np.intp)
        values, keywords, telling = self._tables
        self._rivals: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for row, senses in enumerate(meanings):
            for column, number, is_value, is_telling in senses:
                if not is_value:
                    keywords[row, column] = number
                elif number not in self._rivals[row, column]:
                    self._rivals[row, column].append(number)
                if is_telling:
                    telling[row, column] = number
        for cell, rivals in self._rivals.items():
            is_plain = len(rivals) == 1 and rivals[0] not in self._needs_keyword
            values[cell] = rivals[0] if is_plain else _CLASH

    def find(self, text: str) -> Matches:
        lower = lowered(text)
        found = self._find_terms(f" {flattened(lower)} ")
        for pattern, meaning in zip(self._patterns, self._pattern_meanings, strict=True):
            found += [(start, start - stop, meaning) for start, stop in _spans(pattern, lower)]
        found.sort()
        kept: list[int] = []
        reached = 0
        for match in found:
            if match[0] >= reached:
                kept += match
                reached = match[0] - match[1]
        starts, negated_lengths, meanings = np.array(kept, np.intp).reshape(-1, 3).T
        values, keywords, telling = self._tables[:, meanings]
        matches = Matches(starts, -negated_lengths, values, keywords, telling)
        self._settle_clashes(matches, meanings)
        return matches

    def _find_terms(self, flat: str) -> list[tuple[int, int, int]]:
        """Each as its start, its negated length (so that the longest sorts first) and meaning."""
        found = []
        for index, start, stop in self._automaton.find_matches_as_indexes(flat):
            meaning, is_stem, first, ends_in_digit = self._needles[index]
            if not is_stem and flat[stop : stop + 1].isalpha():
                continue
            if first == " ":
                start += 1
            elif first == "0":
                before = flat[start : max(start - _LONGEST_NUMBER, 0) : -1]
                start -= _NUMBER_BEFORE.match(before).end() - 1  # type: ignore[union-attr]
            if ends_in_digit:
                stop = _NUMBER_AFTER.match(flat, stop).end()  # type: ignore[union-attr]
            found.append((start - 1, start - stop, meaning))
        return found

    def _settle_clashes(self, matches: Matches, meanings: Ints) -> None:
        """A value that several object sets could have goes to the one with the nearest keyword."""
        rows, columns = np.nonzero(matches.values == _CLASH)
        if not len(rows):
            return
        starts, stops = matches.starts.tolist(), (matches.starts + matches.lengths).tolist()
        keywords = {
            column: matches.keywords[:, column].tolist() for column in set(columns.tolist())
        }
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
            rivals = self._rivals[int(meanings[row]), column]
            nearest = KEYWORD_REACH + 1
            winner = next((n for n in rivals if n not in self._needs_keyword), NOTHING)
            for near in range(max(row - 4, 0), min(row + 5, len(starts))):
                if keywords[column][near] in rivals:
                    gap = max(starts[near] - stops[row], starts[row] - stops[near])
                    if gap < nearest:
                        nearest, winner = gap, keywords[column][near]
            matches.values[row, column] = winner


def _spans(pattern: Any, text: str) -> Iterator[tuple[int, int]]:
    """The values that a pattern finds: its first group if it has one, and the rest is context.

    RE2 takes linear time for one match, but may read to the end for each of many. So it gets the
    text in windows, which overlap and begin at a space.
    """
    start = 0
    while start < len(text):
        following = text.rfind(" ", start + WINDOW // 2, start + WINDOW) + 1 or start + WINDOW
        is_last = start + WINDOW + OVERLAP >= len(text)
        for match in pattern.finditer(text[start : start + WINDOW + OVERLAP]):
            first, last = match.span(min(pattern.groups, 1))
            if first < last and (is_last or start + match.start() < following):
                yield start + first, start + last
        start = len(text) if is_last else following


def _senses(ontologies: Sequence[Ontology]) -> Iterator[tuple[bool, str, _Sense]]:
    """Each term or pattern, with whether it is a pattern and what it means."""
    for number, (column, object_set) in enumerate(numbered(ontologies)):
        keyword = _Sense(column, number, is_value=False, is_telling=True)
        for frame in (object_set.own, object_set.shared):
            value = _Sense(column, number, is_value=True, is_telling=frame is object_set.own)
            yield from ((False, term, value) for term in frame.values)
            yield from ((True, pattern, value) for pattern in frame.patterns)
            yield from ((False, term, keyword) for term in frame.keywords)
