"""Word2vec-Tiling: cut a text into subtopics, where the two sides are least alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adcrawl.topic.vectors import Vectors
from adcrawl.verticals.heuristics import Floats
from adcrawl.verticals.recogniser import Ints

MAX_SENTENCES = 600
"""A longer text is tiled in stretches, since the cost grows with the square."""


class Tiler(NamedTuple):
    vectors: Vectors | None = None
    meaning: float = 0.3
    """How far two words are alike by their vectors, rather than by being the same."""
    power: float = 0.5
    """Below 1, since the first word that two sentences share tells the most."""
    window: int = 4
    depth_weight: float = 0.25
    cohesion_weight: float = 1
    cost: float = 1.4
    """Of a cut."""

    def levels(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        """From each sentence's stems: the coarse, the usual and the fine cuts, each among the
        next."""
        levels: list[list[int]] = [[], [], []]
        for start in range(0, len(sentences), MAX_SENTENCES):
            sums = self._likeness_sums(sentences[start : start + MAX_SENTENCES])
            gains = self.depth_weight * self._depths(sums) - self.cost
            usual = self._best_cuts(sums, gains)
            is_cut = np.isin(np.arange(len(gains)), usual)
            coarse = self._best_cuts(sums, np.where(is_cut, gains - self.cost / 2, -np.inf))
            fine = self._best_cuts(sums, np.where(is_cut, len(gains), gains + self.cost / 4))
            for level, cuts in zip(levels, (coarse, usual, fine), strict=True):
                level += [start] * bool(start) + [start + cut for cut in cuts]
        return levels

    def _likeness_sums(self, sentences: Sequence[Sequence[str]]) -> Floats:
        """The dot products of the sentences' vectors, summed up so that any block is four
        lookups."""
        stems = dict.fromkeys(stem for sentence in sentences for stem in sentence)
        columns = {stem: column for column, stem in enumerate(stems)}
        counts = np.zeros((len(sentences), len(columns)))
        for row, sentence in enumerate(sentences):
            counts[row, [columns[stem] for stem in sentence]] = 1
        likeness = _cosines(counts) ** self.power
        if self.vectors:
            meanings = counts @ self.vectors.of(list(columns))
            likeness += self.meaning * (_cosines(meanings - meanings.mean(axis=0)) - likeness)
        return np.pad(likeness.cumsum(axis=0).cumsum(axis=1), (1, 0))

    def _depths(self, sums: Floats) -> Floats:
        """For each gap, how far the likeness of its two sides lies below the peaks around it."""
        gaps = np.arange(len(sums))
        starts, stops = (gaps - self.window).clip(0), (gaps + self.window).clip(max=gaps[-1])
        across = sums[gaps, stops] - sums[starts, stops] - sums[gaps, gaps] + sums[starts, gaps]
        cosines = across / (_length(sums, starts, gaps) * _length(sums, gaps, stops)).clip(1e-9)
        left, right = cosines.copy(), cosines.copy()
        for gap in range(1, len(gaps)):
            if cosines[gap - 1] >= cosines[gap]:
                left[gap] = left[gap - 1]
            if cosines[-gap] >= cosines[-gap - 1]:
                right[-gap - 1] = right[-gap]
        return np.asarray(left + right - 2 * cosines)

    def _best_cuts(self, sums: Floats, gains: Floats) -> list[int]:
        """Those with the most gain, together with the length of each passage's summed vector."""
        best, last_cut = np.zeros(len(sums)), [0] * len(sums)
        for stop in range(1, len(sums)):
            totals = best[:stop] + self.cohesion_weight * _length(sums, np.arange(stop), stop)
            last_cut[stop] = int(totals.argmax())
            best[stop] = totals.max() + gains[stop]
        cuts = [last_cut[-1]]
        while cuts[-1]:
            cuts.append(last_cut[cuts[-1]])
        return cuts[-2::-1]


def _cosines(rows: Floats) -> Floats:
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
    return np.asarray(rows @ rows.T)


def _length(sums: Floats, starts: Ints, stops: Ints | int) -> Floats:
    square = sums[stops, stops] - 2 * sums[starts, stops] + sums[starts, starts]
    return np.asarray(np.sqrt(square.clip(0)))
