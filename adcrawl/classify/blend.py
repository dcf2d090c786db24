"""A classifier kept as plain arrays: the mean of a linear model and of boosted trees.

The two err on different pages, so on sites left out their mean beats each.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adcrawl.verticals.heuristics import Floats

DEPTH = 4
COPIES, JUMBLED_SHARE = 3, 0.2
_FORKS = 2**DEPTH - 1


@dataclass(frozen=True)
class Blend:
    low: Floats
    high: Floats
    """Features are clipped to what training saw, since a line says nonsense beyond it."""
    weights: Floats
    bias: Floats
    fork_features: NDArray[np.intp]
    fork_thresholds: Floats
    """A row for each tree, which is complete: fork ``n`` leads to ``2n + 1`` and ``2n + 2``."""
    leaves: Floats
    tree_classes: Floats
    """For each tree, a 1 under the class that it scores."""

    def predict(self, rows: Floats) -> Floats:
        """The probability of each class for each row."""
        if not len(rows):
            return np.zeros((0, len(self.bias)))
        rows = np.minimum(np.maximum(rows, self.low), self.high)
        trees = np.arange(len(self.leaves))
        cells, roots = rows.astype(np.float32).ravel(), trees * _FORKS
        row_starts = np.arange(0, cells.size, rows.shape[1])[:, None]
        node: Any = 0
        for _ in range(DEPTH):
            fork = roots + node
            value = cells.take(row_starts + self.fork_features.take(fork))
            node = 2 * node + 1 + (value > self.fork_thresholds.take(fork))
        boosted = self.leaves.take(roots + trees + node - _FORKS) @ self.tree_classes
        odds = np.exp(rows @ self.weights + self.bias + boosted)
        return odds / odds.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def fit_blend(rows: Floats, labels: NDArray[np.intp], weights: Floats, trees: int) -> Blend:
    from sklearn.ensemble import GradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression

    low, high = np.percentile(rows, [0.1, 99.9], axis=0)
    rows = _jumbled(np.clip(rows, low, high))
    labels, weights = np.tile(labels, COPIES), np.tile(weights / weights.mean() / COPIES, COPIES)
    mean, scale = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    linear = LogisticRegression(C=0.05, max_iter=1000)
    linear.fit((rows - mean) / scale, labels, sample_weight=weights)
    boosted = GradientBoostingClassifier(
        n_estimators=trees,
        learning_rate=15 / trees,
        max_depth=DEPTH,
        max_features=0.07,
        min_weight_fraction_leaf=0.005,
        subsample=0.5,
        init="zero",
        random_state=0,
    ).fit(rows, labels, sample_weight=weights)

    classes = len(linear.classes_)
    # With two classes scikit-learn scores only the second; the first stays at 0.
    scored = np.eye(classes)[classes - len(linear.coef_) :]
    coefficients = (linear.coef_ / scale).T @ scored
    tables = [_complete(tree.tree_) for tree in boosted.estimators_.ravel()]
    features, thresholds, leaves = map(np.array, zip(*tables, strict=True))
    return Blend(
        low=low,
        high=high,
        weights=coefficients / 2,
        bias=(linear.intercept_ @ scored - mean @ coefficients) / 2,
        fork_features=features,
        fork_thresholds=thresholds,
        leaves=leaves * boosted.learning_rate / 2,
        tree_classes=np.tile(scored, (trees, 1)),
    )


def _jumbled(rows: Floats) -> Floats:
    """Copies with some cells taken from other rows. A site's pages are all alike, so without
    this a model leans on whichever features happen to tell the corpus' sites apart."""
    chance = np.random.default_rng(0)
    rows = np.tile(rows, (COPIES, 1))
    return np.where(chance.random(rows.shape) < JUMBLED_SHARE, chance.permutation(rows), rows)


def _complete(tree: Any) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Pad a tree to the full depth, by repeating each early leaf on both sides."""
    nodes = [0]
    for place in range(_FORKS):
        node = nodes[place]
        children = tree.children_left[node], tree.children_right[node]
        nodes += children if children[0] >= 0 else (node, node)
    forks, leaves = nodes[:_FORKS], nodes[_FORKS:]
    return np.maximum(tree.feature[forks], 0), tree.threshold[forks], tree.value[leaves, 0, 0]
