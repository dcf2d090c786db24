"""Put the general models, and whatever a vertical's training adds to them, to a page."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adcrawl import __version__
from adcrawl.classify.features import fit_table, group_features, kind_features, topic_features
from adcrawl.classify.general import OFF_TOPIC, GeneralModels, Opinion, ScoredGroup
from adcrawl.classify.measures import OWN, WHOLE, Measures
from adcrawl.classify.recipe import Recipe
from adcrawl.classify.trained import Trained, load_trained, shipped_models
from adcrawl.classify.trees import FORM, MANY, ONE, Tree, probability
from adcrawl.classify.tuning import Sight
from adcrawl.classify.vocabulary import words_of
from adcrawl.errors import InputError
from adcrawl.page import Page
from adcrawl.page.forms import Form
from adcrawl.verticals import AUTO, Catalogue, load_catalogue
from adcrawl.verticals.heuristics import Floats

NO_FIT = 0.03
"""A topic score below this is no evidence, even where no rival has more."""
FAMILIAR_SITES = 5
MAX_FORMS = 10
SURE = 0.98
"""A page that is so surely an item or a list needs no tuning, which would only cost time."""
DECIDERS = ("blend", "trees")
FORM_BIASES = ("precision", "recall")


def static_name(vertical: str) -> str:
    return f"{vertical}.static.npz"


class Brief(NamedTuple):
    """All that it takes to make a judge, in any process."""

    vertical: str = AUTO
    """A name or a path."""
    models: str = ""
    """The folder of the user's trained models."""
    decider: str = DECIDERS[0]
    form_bias: str = FORM_BIASES[0]
    recipe: Recipe | None = None


class Judgement(NamedTuple):
    opinion: Opinion
    groups: list[ScoredGroup]
    searches: list[tuple[Form, bool]]
    """Each search form, with whether it looks as if it searches the vertical."""
    measures: Measures
    ontology: int
    """The one that the page was read with."""

    @property
    def sight(self) -> Sight:
        opinion = self.opinion
        items = np.array([opinion.srp, opinion.detail]) * opinion.on_topic
        prior = np.array([1 - items.sum(), *items])
        return Sight(prior, words_of(self.measures.page), self.measures.told(OWN, self.ontology))

    def heuristics(self, tree: str, form: Form | None = None) -> dict[str, float]:
        """The measures that one of the trees goes by."""
        if form:
            return self.measures.of_span(form.span, self.ontology)
        return self.measures.of_part(WHOLE if tree == MANY else OWN, self.ontology)


@dataclass(frozen=True)
class Judge:
    models: GeneralModels
    catalogue: Catalogue
    vertical: str
    trained: Mapping[str, Trained] = field(default_factory=dict)
    brief: Brief = field(default=Brief())

    @classmethod
    def of(cls, brief: Brief) -> "Judge":
        if brief.decider not in DECIDERS:
            raise InputError(f"ADC_DECIDER is {brief.decider!r}, not {' or '.join(DECIDERS)}")
        if brief.form_bias not in FORM_BIASES:
            raise InputError(
                f"ADC_FORM_BIAS is {brief.form_bias!r}, not {' or '.join(FORM_BIASES)}"
            )
        catalogue, name = load_catalogue(brief.vertical)
        trained = load_trained(catalogue.names, brief.models)
        judge = cls(GeneralModels.load(), catalogue, name, trained, brief)
        if brief.recipe and brief.recipe.preset and not judge.static_file:
            raise InputError(
                f"ADC_PRESET needs a classifier of result pages for {name}: use the vertical"
                " real_estate, or make one with scrapy train and name its folder in ADC_MODELS"
            )
        return judge

    @property
    def static_file(self) -> Traversable | None:
        """Of the toolbox's classifiers for the vertical, if they are to be used."""
        recipe, own = self.brief.recipe, self.brief.models
        folders: list[Traversable] = [Path(own).expanduser()] if recipe and own else []
        folders += [shipped_models()] if recipe and recipe.preset else []
        return next(
            (path for it in folders if (path := it / static_name(self.vertical)).is_file()), None
        )

    @cached_property
    def edition(self) -> str:
        """Changes whenever the opinion of a page could."""
        models = (
            self.models.kind.leaves.tobytes() + repr((self.trained, self.brief.decider)).encode()
        )
        if self.brief.recipe:
            static = self.static_file
            models += repr(self.brief.recipe).encode() + (static.read_bytes() if static else b"")
        return f"{__version__}-{zlib.crc32(models):x}-{self.catalogue.checksum:x}"

    @property
    def familiar(self) -> set[str]:
        """The verticals whose items the models have seen on enough sites to be trusted with."""
        return {name for name, trained in self.trained.items() if trained.sites >= FAMILIAR_SITES}

    def tree(self, name: str, ontology: int) -> Tree:
        """The vertical's own, or else the one that holds for any."""
        own = self.trained.get(self.catalogue.names[ontology])
        return (own and own.trees.get(name)) or self.trained[AUTO].trees[name]

    def __call__(self, page: Page) -> Judgement:
        judgement = self.in_general(Measures(page, self.catalogue))
        opinion, ontology = judgement.opinion, judgement.ontology
        trained = self.trained.get(self.catalogue.names[ontology])
        if self.brief.decider == "trees":
            detail, srp = (
                probability(self.tree(name, ontology), judgement.heuristics(name))
                for name in (ONE, MANY)
            )
            opinion = opinion._replace(detail=detail, srp=srp * (1 - detail))
        elif (
            trained
            and trained.tuning
            and max(opinion.detail, opinion.srp) * opinion.on_topic < SURE
        ):
            _, srp, detail = trained.tuning.correct(judgement.sight).tolist()
            opinion = opinion._replace(
                detail=detail, srp=srp, topic=max(opinion.topic, detail + srp)
            )
        searches = [
            (form, opinion.topic > OFF_TOPIC and self._searches_vertical(judgement, form))
            for form in [form for form in page.forms if form.type == "search"][:MAX_FORMS]
        ]
        return judgement._replace(opinion=opinion, searches=searches)

    def _searches_vertical(self, judgement: Judgement, form: Form) -> bool:
        if form.is_bare:
            return False
        tree = self.tree(FORM, judgement.ontology)
        return probability(tree, judgement.heuristics(FORM, form)) > 0.5

    def in_general(self, measures: Measures) -> Judgement:
        """By the general models alone, and with no word on forms."""
        names, models = self.catalogue.names, self.models
        table = fit_table(measures)
        topics = models.topic.predict(topic_features(measures, table))[:, 1]
        fitting = names[int(topics.argmax())] if topics.max() >= 0.5 else None
        ontology = names.index((fitting or AUTO) if self.vertical == AUTO else self.vertical)
        rows = group_features(measures, table, ontology)
        scores = models.group.predict(rows)[:, 1]
        page_row = kind_features(measures, table, ontology, scores)
        _, srp, detail = models.kind.predict(page_row[None])[0].tolist()
        if srp > 0.05:
            scores += min(2 * srp, 1) * (models.results.predict(rows)[:, 1] - scores)
        groups = list(map(ScoredGroup, measures.groups, scores.tolist()))
        opinion = Opinion(detail, srp, self._topic(topics, ontology), fitting)
        return Judgement(opinion, groups, [], measures, ontology)

    def _topic(self, topics: Floats, ontology: int) -> float:
        """A page in a language that no ontology knows fits none, so what counts is the rival."""
        if self.vertical == AUTO:
            return 1.0
        includes = self.catalogue.includes
        own = topics[includes[ontology]].max()
        rival = topics[~(includes[ontology] | includes[:, ontology])].max(initial=0)
        return float(own / (own + rival + NO_FIT))


judge_of = cache(Judge.of)
