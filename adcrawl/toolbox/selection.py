"""Weights and the choice of features (4.2.2.5)."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import chi2

from adcrawl.page.template import Tokens
from adcrawl.verticals.heuristics import Floats


class Selector(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From arrays of terms to rows of weighted features, of length 1."""

    def __init__(
        self, weights: str = "tfidf", selection: str = "top", features: int = 1000
    ) -> None:
        self.weights, self.selection, self.features = weights, selection, features

    def fit(self, pages: Sequence[Tokens], labels: Any) -> Self:
        vocabulary, labels = np.unique(np.concatenate(pages)), np.asarray(labels, bool)
        counts = _counts(pages, vocabulary)
        spread = (counts > 0).sum(axis=0)
        idf = np.log((1 + len(pages)) / spread)
        table = self._weighted(counts, idf)
        if self.selection == "top":  # as many for each class
            scores = [table[labels == side].sum(axis=0) for side in (True, False)]
        elif self.selection == "chi2":
            scores = [np.nan_to_num(chi2(table, labels)[0])]
        else:
            scores = [_information_gain((counts[labels] > 0).sum(axis=0), spread, labels)]
        best = [
            np.argsort(-it, kind="stable")[: max(self.features // len(scores), 1)] for it in scores
        ]
        chosen = np.unique(np.concatenate(best))
        self.vocabulary_, self.idf_ = vocabulary[chosen], idf[chosen]
        return self

    def transform(self, pages: Sequence[Tokens]) -> Floats:
        rows = self._weighted(_counts(pages, self.vocabulary_), self.idf_).toarray()
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9))

    def _weighted(self, counts: csr_array, idf: Floats) -> csr_array:
        if self.weights == "df":
            return (counts > 0).astype(float)
        return csr_array(counts * idf) if self.weights == "tfidf" else counts


def _counts(pages: Sequence[Tokens], vocabulary: Tokens) -> csr_array:
    terms, rows = np.concatenate(pages), np.repeat(np.arange(len(pages)), list(map(len, pages)))
    columns = vocabulary.searchsorted(terms).clip(max=len(vocabulary) - 1)
    known = vocabulary[columns] == terms
    cells = np.ones(known.sum()), (rows[known], columns[known])
    return csr_array(cells, shape=(len(pages), len(vocabulary)))


def _information_gain(positives: Floats, spread: Floats, labels: Any) -> Floats:
    """From how many positive pages, and how many of all, have each term."""

    def entropy(part: Any, whole: Any) -> Any:
        share = part / np.maximum(whole, 1)
        return whole * (entr(share) + entr(1 - share))

    count, total = labels.sum(), len(labels)
    left = entropy(positives, spread) + entropy(count - positives, total - spread)
    return np.asarray((entropy(count, total) - left) / total)
