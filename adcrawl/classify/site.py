"""A site's own detail-page classifier: a LinearSVC over its templates, kept as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp
from typing import TYPE_CHECKING

import numpy as np

from adcrawl.page import Page
from adcrawl.page.template import Tokens, distinct, hashed
from adcrawl.page.urls import address
from adcrawl.verticals.heuristics import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SHARPNESS = 3.0
"""Turns a margin into a confidence: 0.95 on the edge of the margin."""


def tokens_of(page: Page, vertical: str | None) -> Tokens:
    """Template and address, and the vertical for a site that shows homes and cars alike."""
    return distinct(np.concatenate([page.template, hashed(address_tokens(page.url, vertical))]))


def address_tokens(url: str, vertical: str | None) -> list[str]:
    looks = address(url)
    return [f"url {looks.pattern}", f"url /{''.join(looks.segments[:-1][:1])}", f"is {vertical}"]


def token_table(pages: Sequence[Tokens]) -> tuple[Tokens, "csr_array"]:
    """All their tokens, and a row for each page that has a 1 for each of its own."""
    from scipy.sparse import csr_array

    vocabulary, columns = np.unique(np.concatenate(pages), return_inverse=True)
    starts = np.cumsum([0, *map(len, pages)], dtype=np.int32)
    return vocabulary, csr_array((np.ones(len(columns)), columns.astype(np.int32), starts))


@dataclass(frozen=True)
class SiteModel:
    tokens: Tokens
    weights: Floats
    bias: float

    def margin(self, page: Tokens) -> float:
        """Above 0 for a detail page."""
        places = np.minimum(self.tokens.searchsorted(page), len(self.tokens) - 1)
        return float(self.weights[places] @ (self.tokens[places] == page)) + self.bias


def confidence(margin: float) -> float:
    return 1 / (1 + exp(min(-SHARPNESS * margin, 50)))


def fit_site_model(positives: Sequence[Tokens], negatives: Sequence[Tokens]) -> SiteModel:
    from sklearn.svm import LinearSVC

    vocabulary, table = token_table([*positives, *negatives])
    # What is on every page tells nothing, and would only slow the solver down.
    telling = np.flatnonzero(table.sum(axis=0) < table.shape[0])
    if not len(telling):
        return SiteModel(vocabulary, np.zeros(len(vocabulary)), 0.0)
    labels = np.arange(table.shape[0]) < len(positives)
    svc = LinearSVC(C=0.3, class_weight="balanced", dual=False, tol=1e-3)
    svc.fit(table[:, telling], labels)
    return SiteModel(vocabulary[telling], svc.coef_[0], float(svc.intercept_[0]))
