"""A site's model as a scikit-learn pipeline, which takes pairs of address and HTML."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from adcrawl.classify.judge import Brief, judge_of
from adcrawl.classify.site import SiteModel, tokens_of
from adcrawl.page import read_page
from adcrawl.page.template import Tokens

Pages = Iterable[tuple[str, str | bytes]]


class TemplateTokens(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A column for each token of the vocabulary."""

    def __init__(self, vocabulary: Tokens, vertical: str) -> None:
        self.vocabulary, self.vertical = vocabulary, vertical

    def fit(self, pages: Pages, labels: Any = None) -> Self:
        return self

    def transform(self, pages: Pages) -> csr_array:
        judge = judge_of(Brief(self.vertical))
        read = (read_page(url, html) for url, html in pages)
        tokens = (tokens_of(page, judge(page).opinion.vertical) for page in read)
        return csr_array(np.array([np.isin(self.vocabulary, it) for it in tokens]), dtype=float)


def as_estimator(model: SiteModel, vertical: str) -> Pipeline:
    """It predicts True for a detail page."""
    svc = LinearSVC()
    svc.coef_, svc.intercept_ = np.array([model.weights]), np.array([model.bias])
    svc.classes_, svc.n_features_in_ = np.array([False, True]), len(model.weights)
    return make_pipeline(TemplateTokens(np.array(model.tokens), vertical), svc)
