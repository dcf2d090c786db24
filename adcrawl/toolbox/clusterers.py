"""Clusterers of a page's links by their addresses alone (4.2.4).

After `fit`, `labels_` numbers the clusters, with -1 for none; 0 is the one taken for the items.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.feature_extraction.text import TfidfVectorizer

ATTEMPTS, STEP, SAME_LENGTH = 20, 0.1, 0.001
MAX_PHRASE, TOP_NODES = 6, 500
LABEL_SHARE, LIKE_LABEL, SAME_LABEL = 0.7, 0.25, 0.6
Phrase = tuple[str, ...]


class _Clusterer(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    def fit(self, urls: Sequence[str], labels: Any = None) -> Self:
        self.labels_ = np.full(len(urls), -1)
        for number, members in reversed(
            list(enumerate(self._clusters(urls) if len(urls) > 1 else []))
        ):
            self.labels_[list(members)] = number
        return self

    def _clusters(self, urls: Sequence[str]) -> list[Any]:
        """The places of each one's links, the best first."""
        raise NotImplementedError


class ByFullUrl(_Clusterer):
    """Algorithm 5. It succeeds only if exactly one cluster has addresses of one length."""

    def _clusters(self, urls: Sequence[str]) -> list[Any]:
        distances, lengths = (
            cdist(urls, urls, scorer=Levenshtein.distance),
            np.array(list(map(len, urls))),
        )
        pairs = distances[np.triu_indices(len(urls), 1)]
        for attempt in range(ATTEMPTS):
            # A higher threshold could only merge clusters, so each attempt takes a lower one.
            count, labels = connected_components(
                distances < pairs.mean() - attempt * STEP * pairs.std()
            )
            clusters = (np.flatnonzero(labels == it) for it in range(count))
            if good := [it for it in clusters if len(it) > 1 and lengths[it].std() < SAME_LENGTH]:
                return good if len(good) == 1 else []
        return []


class SuffixTree(_Clusterer):
    """Algorithm 4. The tree's nodes are the phrases that several addresses share."""

    def _clusters(self, urls: Sequence[str]) -> list[Any]:
        nodes = sorted(_phrases(urls).items(), key=lambda it: -len(it[1]) * len(it[0]))[:TOP_NODES]
        holds = np.array([np.isin(range(len(urls)), list(its)) for _, its in nodes], int).reshape(
            -1, len(urls)
        )
        sizes = holds.sum(axis=1)
        count, labels = connected_components(2 * holds @ holds.T >= np.maximum.outer(sizes, sizes))
        scores = np.bincount(labels, sizes * [len(phrase) for phrase, _ in nodes], count)
        return [np.flatnonzero(holds[labels == it].any(axis=0)) for it in np.argsort(-scores)]


class Lingo(_Clusterer):
    """Algorithm 3: the phrases nearest to the leading singular vectors name the clusters."""

    def _clusters(self, urls: Sequence[str]) -> list[Any]:
        if not (phrases := list(_phrases(urls))):
            return []
        space = TfidfVectorizer(analyzer=list, min_df=2)
        links, named = (
            space.fit_transform(map(_words, urls)).toarray(),
            space.transform(phrases).toarray(),
        )
        _, values, concepts = np.linalg.svd(links, full_matrices=False)
        fits = np.abs(
            concepts[: np.searchsorted(values.cumsum(), LABEL_SHARE * values.sum()) + 1] @ named.T
        )
        labels: dict[int, float] = {}
        for row in sorted(fits, key=lambda it: -it.max()):
            if all(named[row.argmax()] @ named[other] < SAME_LABEL for other in labels):
                labels[int(row.argmax())] = float(row.max())
        members = {it: np.flatnonzero(links @ named[it] > LIKE_LABEL) for it in labels}
        return [members[it] for it in sorted(labels, key=lambda it: -labels[it] * len(members[it]))]


CLUSTERERS = {"urls": ByFullUrl, "lingo": Lingo, "stc": SuffixTree}


def _words(url: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", url.split("/", 3)[-1].lower())


def _phrases(urls: Sequence[str]) -> dict[Phrase, set[int]]:
    found: defaultdict[Phrase, set[int]] = defaultdict(set)
    for number, words in enumerate(map(_words, urls)):
        for start in range(len(words)):
            for stop in range(start + 1, min(start + MAX_PHRASE, len(words)) + 1):
                found[tuple(words[start:stop])].add(number)
    return {phrase: its for phrase, its in found.items() if len(its) > 1}
