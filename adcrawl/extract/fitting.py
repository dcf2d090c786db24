"""Fit the weights of the signs: a conditional logit over each field's values, and having none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from adcrawl.extract.mention import Mention
from adcrawl.extract.ranking import features
from adcrawl.verticals.fields import Field
from adcrawl.verticals.heuristics import Floats

PULLS = (6.0, 6.0, 12.0)
"""How hard a weight is drawn to its prior: that for any field, for a type, and for one field."""
SHARPNESS = 3
"""Stands in for the maximum over a value's mentions, which has no gradient."""
CASES_A_SITE = 9
"""For one field. More of one template share this much weight."""
NOISE = 0.1
"""Keeps a wrong label, or a site's whim, from bending the weights to fit it."""


class Case(NamedTuple):
    """One field on one page."""

    site: str
    field: Field
    mentions: list[Mention]
    right: set[Any]
    """The keys of the values that are accepted. Empty if the page has none."""
    weight: float


def fit(cases: Sequence[Case], priors: Mapping[str, float]) -> dict[str, float]:
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    columns = {name: number for number, name in enumerate(priors)}
    values: dict[tuple[int, Any], int] = {}
    cells: list[int] = []
    rows, owners = [0], []
    for number, case in enumerate(cases):
        for mention in case.mentions:
            owners.append(values.setdefault((number, mention.key), len(values)))
            names = (name for sign in mention.signs for name in features(case.field, sign))
            cells += [columns.setdefault(name, len(columns)) for name in names]
            rows.append(len(cells))
    matrix = csr_array((np.ones(len(cells)), cells, rows), (len(rows) - 1, len(columns)))
    value_of, case_of = np.array(owners), np.array([number for number, _ in values])
    is_right = np.array([key in (cases[number].right or {None}) for number, key in values])
    wants_none = np.array([not case.right for case in cases])
    crowd = Counter((case.site, case.field.name) for case in cases)
    weights = np.array(
        [c.weight * min(CASES_A_SITE / crowd[c.site, c.field.name], 1) for c in cases]
    )
    prior = np.array([priors.get(name, 0) for name in columns], float)
    pull = np.array([PULLS[(": " in name) + (name[0] == "[")] for name in columns])

    def loss(model: Floats) -> tuple[float, Floats]:
        powers = np.exp(SHARPNESS * np.clip(matrix @ model, -40, 40))
        sums = np.bincount(value_of, powers)
        odds = sums ** (1 / SHARPNESS)
        total = 1 + np.bincount(case_of, odds)
        right = wants_none + np.bincount(case_of, odds * is_right)
        likelihood = right / total + NOISE
        trust = weights * (1 - NOISE / likelihood)
        slopes = trust[case_of] * odds * (1 / total[case_of] - is_right / right[case_of])
        shift = model - prior
        gradient = matrix.T @ (slopes[value_of] * powers / sums[value_of]) + pull * shift
        return pull @ shift**2 / 2 - weights @ np.log(likelihood), gradient

    model = minimize(loss, prior, jac=True, method="L-BFGS-B").x.round(2).tolist()
    return {name: weight for name, weight in sorted(zip(columns, model, strict=True)) if weight}
