"""Train one vertical on labelled pages, and measure the result on sites held out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adcrawl.classify.general import KINDS
from adcrawl.classify.judge import Judgement
from adcrawl.classify.trained import Trained
from adcrawl.classify.trees import FORM, MANY, ONE, Case, fit_tree
from adcrawl.classify.tuning import Sight, Tuning, fit_tuning
from adcrawl.classify.vocabulary import Text
from adcrawl.verticals.heuristics import Floats

OTHER, SRP, DETAIL = range(len(KINDS))
FOLDS = 5
TREE_SITES = 3
"""A tree from fewer sites than this would describe those sites, not the vertical."""


class Pupil(NamedTuple):
    """What training keeps of a page."""

    text: Text
    sight: Sight
    heuristics: dict[str, dict[str, float]]
    forms: list[tuple[dict[str, float], bool]]
    """The measures of each search form, and whether it has labels or choices."""

    @classmethod
    def of(cls, site: str, kind: str, judgement: Judgement) -> "Pupil":
        page, sight = judgement.measures.page, judgement.sight
        return cls(
            Text(site, page.markup.language or "en", sight.words, KINDS.index(kind)),
            sight,
            {name: judgement.heuristics(name) for name in (MANY, ONE)},
            [
                (judgement.heuristics(FORM, form), not form.is_bare)
                for form in page.forms
                if form.type == "search"
            ],
        )


class Score(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


class HeldOut(NamedTuple):
    """For each kind of page that there are examples of, the score before and after training."""

    scores: dict[str, tuple[Score, Score]]
    gain: float
    """In F1, over the kinds by their weight."""


def train_vertical(pupils: Sequence[Pupil], *, tune: bool = True) -> Trained:
    trees = {}
    for name in (MANY, ONE, FORM):
        cases = list(tree_cases(pupils, name))
        sites = Counter(answer for answer, _ in {(case.is_relevant, site) for site, case in cases})
        if sites[True] >= TREE_SITES and sites[False]:
            trees[name] = fit_tree([case for _, case in cases])
    return Trained(
        len({p.text.site for p in pupils if p.text.kind == DETAIL}),
        trees,
        _tune(pupils) if tune else None,
    )


def tree_cases(pupils: Sequence[Pupil], tree: str) -> Iterator[tuple[str, Case]]:
    """Each with its site. As in the paper, a tree tells its kind of page from irrelevant ones."""
    listing = {pupil.text.site for pupil in pupils if pupil.text.kind != OTHER}
    for pupil, weight in zip(pupils, _weights(pupils).tolist(), strict=True):
        site, kind = pupil.text.site, pupil.text.kind
        if tree == FORM:
            for measures, is_labelled in pupil.forms:
                yield site, Case(measures, is_labelled and site in listing, weight)
        elif tree == ONE or kind != DETAIL:
            yield (
                site,
                Case(pupil.heuristics[tree], kind == (DETAIL if tree == ONE else SRP), weight),
            )


def hold_out(pupils: Sequence[Pupil]) -> HeldOut | None:
    """Each site is judged by a model trained on others. None unless two have detail pages."""
    kinds = np.array([pupil.text.kind for pupil in pupils])
    with_items = sorted({p.text.site for p in pupils if p.text.kind == DETAIL})
    if len(with_items) < 2:
        return None
    sites = dict.fromkeys([*with_items, *sorted(pupil.text.site for pupil in pupils)])
    fold_of = {site: place % FOLDS for place, site in enumerate(sites)}
    folds = np.array([fold_of[pupil.text.site] for pupil in pupils])
    before = np.array([pupil.sight.prior for pupil in pupils])
    after = before.copy()
    for fold in set(folds.tolist()):
        tuning = _tune(list(compress(pupils, folds != fold)))
        after[folds == fold] = [tuning.correct(p.sight) for p in compress(pupils, folds == fold)]
    weights = _weights(pupils)
    scores, gains, shares = {}, [], []
    for kind in sorted({DETAIL, SRP}.intersection(kinds.tolist()), reverse=True):
        old, new = (_score(odds, kinds, kind, weights) for odds in (before, after))
        scores[KINDS[kind]] = old, new
        gains.append(new.f1 - old.f1)
        shares.append(weights[kinds == kind].sum())
    return HeldOut(scores, float(np.average(gains, weights=shares)))


def _tune(pupils: Sequence[Pupil]) -> Tuning:
    weights = _weights(pupils)
    # How many other pages happen to be at hand says little of how common they are.
    is_other = np.array([pupil.text.kind == OTHER for pupil in pupils])
    weights[is_other] *= min(weights[~is_other].sum() / (weights[is_other].sum() or 1), 1) ** 0.5
    return fit_tuning([p.sight for p in pupils], [p.text for p in pupils], weights)


def _weights(pupils: Sequence[Pupil]) -> Floats:
    """A site's many pages of one kind are nearly one example."""
    sizes = Counter((pupil.text.site, pupil.text.kind) for pupil in pupils)
    return np.array([sizes[pupil.text.site, pupil.text.kind] ** -0.5 for pupil in pupils])


def _score(odds: Floats, kinds: NDArray[np.intp], kind: int, weights: Floats) -> Score:
    said, true = odds.argmax(axis=1) == kind, kinds == kind
    right = float(weights[said & true].sum())
    return Score(right / (weights[said].sum() or 1), right / weights[true].sum())
