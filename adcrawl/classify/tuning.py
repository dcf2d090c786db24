"""What training adds to the general models for one vertical: weights for stems and object sets.

They only correct the general models' odds, so a few examples go a long way and few do little harm.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick, MatchKind

from adcrawl.classify.vocabulary import Text, Words, has_many_sites, telling_stems
from adcrawl.verticals.heuristics import Floats

CAUTIOUS, BOLD = (1.0, 0.3), (0.7, 0.04)
"""How much of the general models' log odds is kept, and the penalty on weights: for examples from
few sites, and from many."""
_BIAS = "bias"


class Sight(NamedTuple):
    """What a tuning sees of a page."""

    prior: Floats
    """The general models' probability of each kind of page."""
    words: Words
    object_sets: list[str]


@dataclass(frozen=True)
class Tuning:
    trust: float
    weights: dict[str, list[float]]
    """By feature and kind of page. A feature is an object set, a stem (it begins with a space), or
    ``^`` and a stem at the top of the page."""

    @cached_property
    def _stems(self) -> AhoCorasick:
        stems = {name.removeprefix("^") for name in self.weights if " " in name}
        return AhoCorasick(stems, MatchKind.LeftmostLongest)

    def features(self, sight: Sight) -> dict[str, float]:
        features = {_BIAS: 1.0} | dict.fromkeys(sight.object_sets, 0.1)
        for mark, words in zip(("^", ""), sight.words, strict=True):
            stems = set(self._stems.find_matches_as_strings(words))
            features |= {mark + stem: (len(stems) + 10) ** -0.5 for stem in stems}
        return {name: value for name, value in features.items() if name in self.weights}

    def correct(self, sight: Sight) -> Floats:
        features = self.features(sight)
        scores = np.array(list(features.values())) @ [self.weights[name] for name in features]
        odds = np.exp(self.trust * _log(sight.prior) + scores)
        return np.asarray(odds / odds.sum())


def _log(prior: Floats) -> Floats:
    return np.asarray(np.log(prior + 0.002))


def fit_tuning(sights: Sequence[Sight], texts: Sequence[Text], weights: Floats) -> Tuning:
    """A logistic regression on top of fixed log odds, which scikit-learn's cannot take."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax
    from sklearn.feature_extraction import DictVectorizer

    stems = [mark + stem for stem in telling_stems(texts) for mark in ("^", "")]
    names = [_BIAS, *stems, *{name for sight in sights for name in sight.object_sets}]
    trust, penalty = BOLD if has_many_sites(texts) else CAUTIOUS
    blank = Tuning(trust, {name: [] for name in names})
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform(map(blank.features, sights))
    priors = trust * _log(np.array([sight.prior for sight in sights]))
    truth = np.eye(priors.shape[1])[[text.kind for text in texts]] * weights[:, None]

    def loss(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(priors + rows @ flat.reshape(rows.shape[1], -1), axis=1)
        slope = rows.T @ (np.exp(logs) * weights[:, None] - truth)
        return -(truth * logs).sum() + penalty * flat @ flat / 2, slope.ravel() + penalty * flat

    best = minimize(loss, np.zeros(rows.shape[1] * priors.shape[1]), jac=True, method="L-BFGS-B").x
    table = best.reshape(rows.shape[1], -1).round(2).tolist()
    return Tuning(trust, dict(zip(vectoriser.feature_names_, table, strict=True)))
