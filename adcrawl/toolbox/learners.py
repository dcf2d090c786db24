"""The four learners (4.2.3), and a classifier made of the parts."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC

from adcrawl.classify.recipe import Recipe
from adcrawl.page.template import Tokens
from adcrawl.toolbox.selection import Selector
from adcrawl.toolbox.text import Analyser, Text
from adcrawl.verticals import AUTO
from adcrawl.verticals.heuristics import Floats

NEIGHBOURS = 3


class Density(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A feature weighs what it is denser in the positive pages; the threshold is halfway."""

    def fit(self, rows: Floats, labels: Any) -> Self:
        labels, self.classes_ = np.asarray(labels, bool), np.array([False, True])
        positive, negative = rows[labels].mean(axis=0), rows[~labels].mean(axis=0)
        self.coef_ = 2 * (positive - negative) / max(np.sum((positive - negative) ** 2), 1e-9)
        self.intercept_ = -self.coef_ @ (positive + negative) / 2
        return self

    def decision_function(self, rows: Floats) -> Floats:
        return np.asarray(rows @ self.coef_ + self.intercept_)

    def predict(self, rows: Floats) -> Any:
        return self.decision_function(rows) > 0


LEARNERS: dict[str, Callable[[int], Any]] = {
    "density": lambda _: Density(),
    "knn": lambda examples: KNeighborsClassifier(min(NEIGHBOURS, examples)),
    "bayes": lambda _: MultinomialNB(alpha=0.01, fit_prior=False),
    "svm": lambda _: SVC(kernel="linear", class_weight="balanced"),  # LIBSVM's C-SVC
}


def classifier(recipe: Recipe, vertical: str = AUTO) -> Pipeline:
    """It takes pairs of address and HTML, and True or False for each."""
    parts = Text(recipe.steps, vertical), Analyser(recipe.analyser), selector(recipe)
    return make_pipeline(*parts, LEARNERS[recipe.learner or "svm"](NEIGHBOURS))


def selector(recipe: Recipe) -> Selector:
    return Selector(recipe.weights, recipe.selection, recipe.features)


class TextModel:
    """The same for pages whose terms are at hand. It is made from arrays, so it can be stored."""

    def __init__(
        self, recipe: Recipe, vocabulary: Tokens, idf: Floats, rows: Floats, labels: Any
    ) -> None:
        self.arrays: tuple[Any, ...] = vocabulary, idf, rows, labels
        self._selector = selector(recipe)
        self._selector.vocabulary_, self._selector.idf_ = vocabulary, idf
        self._learner = LEARNERS[recipe.learner](len(rows)).fit(rows.astype(float), labels)

    @classmethod
    def fit(cls, recipe: Recipe, positives: Sequence[Tokens], negatives: Sequence[Tokens]) -> Self:
        pages = [*positives, *negatives]
        labels = np.arange(len(pages)) < len(positives)
        chosen = selector(recipe).fit(pages, labels)
        return cls(recipe, chosen.vocabulary_, chosen.idf_, chosen.transform(pages), labels)

    def margin(self, page: Tokens) -> float:
        """Above 0 for a positive page, and about 1 for a sure one."""
        row = self._selector.transform([page])
        if hasattr(self._learner, "decision_function"):
            return float(self._learner.decision_function(row)[0])
        return float(2 * self._learner.predict_proba(row)[0, 1] - 1)
