"""A vertical's static classifiers of result pages and detail pages, from `scrapy train`."""

import json
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources.abc import Traversable
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from sklearn.metrics import f1_score

from adcrawl.classify.general import Opinion
from adcrawl.classify.recipe import Recipe
from adcrawl.classify.site import confidence
from adcrawl.classify.vertical_training import FOLDS
from adcrawl.errors import InputError
from adcrawl.page import Document, parse
from adcrawl.page.template import Tokens
from adcrawl.toolbox.learners import TextModel
from adcrawl.toolbox.text import Analyser, Text, usable

KINDS = ("srp", "detail")


def terms_of(document: Document, recipe: Recipe, vertical: str) -> Tokens:
    tokens = Text(recipe.steps, vertical).tokens(document)
    return Analyser(recipe.analyser).transform([tokens or [""] * 2])[0]


class Static(NamedTuple):
    recipe: Recipe
    models: dict[str, TextModel]

    @classmethod
    def fit(cls, recipe: Recipe, examples: Iterable[tuple[str, Tokens]]) -> "Static":
        """From each page's kind and terms."""
        pages, models = list(examples), {}
        for kind in KINDS:
            sides = [
                [terms for its, terms in pages if (its == kind) == side] for side in (True, False)
            ]
            if all(sides):
                models[kind] = TextModel.fit(recipe, *sides)
        return cls(recipe, models)

    def opinion(self, document: Document, vertical: str, general: Opinion) -> Opinion:
        terms = terms_of(document, self.recipe, vertical)
        said = {kind: confidence(model.margin(terms)) for kind, model in self.models.items()}
        return general._replace(**said, topic=1)  # type: ignore[arg-type]

    def save(self, path: Path) -> None:
        arrays = {
            f"{kind}{n}": it
            for kind, model in self.models.items()
            for n, it in enumerate(model.arrays)
        }
        small = {name: it.astype(np.float16) if it.ndim > 1 else it for name, it in arrays.items()}
        np.savez_compressed(path, recipe=json.dumps(self.recipe), **small)

    @classmethod
    def load(cls, path: Traversable) -> "Static":
        try:
            arrays = np.load(BytesIO(path.read_bytes()))
            recipe = Recipe(*json.loads(str(arrays["recipe"])))
            kinds = (kind for kind in KINDS if f"{kind}0" in arrays)
            return cls(
                recipe,
                {it: TextModel(recipe, *(arrays[f"{it}{n}"] for n in range(4))) for it in kinds},
            )
        except (OSError, ValueError, KeyError, BadZipFile) as error:
            raise InputError(f"{path} is not a model that `scrapy train` wrote: {error}") from None


def train_static(
    recipe: Recipe, vertical: str, examples: Iterable[tuple[str, str, str, str | bytes]]
) -> tuple[Static, dict[str, float]]:
    """From each page's site, kind, address and HTML. Also the F1 of each kind on sites held out."""
    recipe = recipe._replace(learner=recipe.learner or "svm", text=",".join(usable(recipe.steps)))
    pages = [
        (site, kind, terms_of(parse(url, html), recipe, vertical))
        for site, kind, url, html in examples
    ]
    sites = sorted({site for site, _, _ in pages})
    answers = defaultdict[str, list[tuple[bool, bool]]](list)
    for held in (sites[fold::FOLDS] for fold in range(min(FOLDS, len(sites)))):
        others = Static.fit(recipe, (it[1:] for it in pages if it[0] not in held))
        for kind, model in others.models.items():
            answers[kind] += [
                (its == kind, model.margin(terms) > 0) for site, its, terms in pages if site in held
            ]
    scores = {
        kind: float(f1_score(*zip(*its, strict=True), zero_division=0))
        for kind, its in answers.items()
    }
    return Static.fit(recipe, (it[1:] for it in pages)), scores
