"""How well a stretch of text fits each ontology (Xu and Embley, section 5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adcrawl.verticals.ontology import Ontology, numbered
from adcrawl.verticals.recogniser import Matches

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Fit:
    """Each measure has a row for each stretch of text and a column for each ontology."""

    density: Floats
    """The share of the characters that are recognised."""
    expected_values: Floats
    """The cosine between the counts of values and the counts that one item is expected to have."""
    coverage: Floats
    """The share of the object sets, weighted by participation, that the text tells of."""
    variety: Floats
    """How many object sets it tells of."""
    mass: Floats
    """The sum, over the object sets, of the logarithm of how often."""
    names: Floats
    """How often it names the kind of item."""
    lookalikes: Floats


class Heuristics:
    def __init__(self, ontologies: Sequence[Ontology]) -> None:
        rows = numbered(ontologies)
        self.object_sets = [
            {n: its.name for n, (owner, its) in enumerate(rows) if owner == column and its.name}
            for column in range(len(ontologies))
        ]
        """For each ontology, the names of its object sets by number."""
        shape = (len(rows), len(ontologies))
        self._names, self._lookalikes, self._members, self._averages = np.zeros((4, *shape))
        self._has_values, self._at_most_one = np.zeros((2, len(rows)), bool)
        for number, (column, object_set) in enumerate(rows[1:], 1):
            self._names[number, column] = object_set is ontologies[column].names
            self._lookalikes[number, column] = object_set is ontologies[column].lookalikes
            self._members[number, column] = bool(object_set.name)
            self._averages[number, column] = object_set.average
            frames = object_set.own, object_set.shared
            self._has_values[number] = any(f.values or f.patterns for f in frames)
            self._at_most_one[number] = object_set.at_most_one and self._has_values[number]
        self._directions = _shares(self._averages, np.linalg.norm(self._averages, axis=0))
        weights = np.minimum(self._averages, 1)
        self._weights = _shares(weights, weights.sum(axis=0))
        self._group_sizes = np.maximum(self._at_most_one @ self._averages, 1).astype(int)

    def fit(self, matches: Matches, stretches: NDArray[np.bool_], lengths: Floats) -> Fit:
        """`stretches` has a row of flags for each stretch: which matches lie in it."""
        stretch, match = np.nonzero(stretches)
        size = len(self._members)
        shift = stretch[:, None] * size

        def count(table: NDArray[np.intp]) -> NDArray[np.intp]:
            cells = (table[match] + shift).ravel()
            return np.bincount(cells, minlength=len(stretches) * size).reshape(-1, size)

        telling = count(matches.telling)
        # An object set with no pattern for its values is counted by its keywords.
        values = np.where(self._has_values, count(matches.values), telling)
        recognised = ((matches.values + matches.keywords) > 0) * matches.lengths[:, None]
        told = (telling > 0).astype(float)
        return Fit(
            density=_shares(stretches.astype(float) @ recognised, lengths[:, None]),
            expected_values=_shares(values @ self._directions, np.sqrt(values**2 @ self._members)),
            coverage=told @ self._weights,
            variety=told @ self._members,
            mass=np.log1p(telling) @ self._members,
            names=telling @ self._names,
            lookalikes=telling @ self._lookalikes,
        )

    def measure(
        self, matches: Matches, inside: NDArray[np.bool_], length: float, ontology: int
    ) -> dict[str, float]:
        """One stretch by the paper's measures. An object set's name stands for its density."""
        fit = self.fit(matches, inside[None], np.array([length]))
        values = matches.values[inside, ontology]
        owners = np.where(values > 0, values, matches.keywords[inside, ontology])
        densities = np.bincount(owners, matches.lengths[inside], len(self._members)) / max(
            length, 1
        )
        return {
            "density": float(fit.density[0, ontology]),
            "expected_values": float(fit.expected_values[0, ontology]),
            "grouping": self.grouping(values, ontology),
            "coverage": float(fit.coverage[0, ontology]),
        } | {
            f"{name} density": float(densities[n]) for n, name in self.object_sets[ontology].items()
        }

    def grouping(self, values: NDArray[np.intp], ontology: int) -> float:
        """How far one ontology's values, in their order, fall into whole records."""
        single = values[self._at_most_one[values]].tolist()
        size = int(self._group_sizes[ontology])
        groups = [set(single[start : start + size]) for start in range(0, len(single), size)]
        return sum(map(len, groups)) / (len(groups) * size) if groups else 0.0


def _shares(parts: Floats, wholes: Floats) -> Floats:
    return parts / np.maximum(wholes, 1e-9)
