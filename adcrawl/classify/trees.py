"""Xu and Embley's three decision trees (section 6): less accurate than the blends, but readable."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Tree = dict[str, Any]
"""A leaf is ``{"yes": n, "no": n}``, with its training examples. A fork is ``{"measure": name,
"at_most": number, "then": tree, "else": tree}``."""

MANY, ONE, FORM = "many records", "one record", "search form"
MAX_DEPTH = 4


class Case(NamedTuple):
    measures: Mapping[str, float]
    is_relevant: bool
    weight: float


def probability(tree: Tree, measures: Mapping[str, float]) -> float:
    while "measure" in tree:
        tree = tree[_branch(tree, measures)]
    return float(tree["yes"] + 0.5) / float(tree["yes"] + tree["no"] + 1)


def _branch(fork: Tree, measures: Mapping[str, float]) -> str:
    return "then" if measures.get(fork["measure"], 0) <= fork["at_most"] else "else"


def draw(
    tree: Tree, measures: Mapping[str, float] | None, depth: int = 0
) -> Iterator[tuple[str, bool]]:
    """The tree's lines as the paper prints them, each with whether the measures' path takes it."""
    if "measure" not in tree:
        yield _leaf(tree), True
        return
    for branch, sign in (("then", "<="), ("else", ">")):
        is_taken = measures is not None and _branch(tree, measures) == branch
        line = f"{'|  ' * depth}{tree['measure']} {sign} {tree['at_most']:g}"
        below = tree[branch]
        if "measure" not in below:
            line += f": {_leaf(below)}"
        if measures is not None and is_taken:
            line += f"  <- {measures.get(tree['measure'], 0):.3g}"
        yield line, is_taken
        if "measure" in below:
            yield from draw(below, measures if is_taken else None, depth + 1)


def _leaf(leaf: Tree) -> str:
    yes, no = leaf["yes"], leaf["no"]
    return f"{'Y' if yes > no else 'N'} ({yes + no}/{min(yes, no)})"


def fit_tree(cases: Sequence[Case]) -> Tree:
    """CART by information gain, pruned, stands in for the paper's C4.5."""
    from sklearn.tree import DecisionTreeClassifier

    if not cases:
        return {"yes": 0, "no": 1}
    names = list(cases[0].measures)
    rows = np.array([[case.measures[name] for name in names] for case in cases])
    labels = np.array([case.is_relevant for case in cases])
    weights = np.array([case.weight for case in cases], float)
    weights /= weights.mean()
    learner = DecisionTreeClassifier(
        criterion="entropy",
        max_depth=MAX_DEPTH,
        min_samples_leaf=4,
        ccp_alpha=0.004,
        random_state=0,
    )
    fitted = learner.fit(rows, labels, sample_weight=weights).tree_
    leaves = learner.apply(rows)

    def build(node: int) -> Tree:
        if fitted.children_left[node] < 0:
            here = leaves == node
            return {
                "yes": round(weights[here & labels].sum()),
                "no": round(weights[here & ~labels].sum()),
            }
        then, otherwise = build(fitted.children_left[node]), build(fitted.children_right[node])
        sides = (then, otherwise)
        if all("yes" in s for s in sides) and len({s["yes"] > s["no"] for s in sides}) == 1:
            return {answer: then[answer] + otherwise[answer] for answer in ("yes", "no")}
        at_most = float(f"{fitted.threshold[node]:.3g}")
        return {
            "measure": names[fitted.feature[node]],
            "at_most": at_most,
            "then": then,
            "else": otherwise,
        }

    return build(0)
