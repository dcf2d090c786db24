"""The general models: what a page of a site never seen is, and which of its links are items."""

import zlib
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np

from adcrawl import __version__
from adcrawl.classify.blend import Blend
from adcrawl.classify.features import fit_table, group_features, kind_features, topic_features
from adcrawl.classify.measures import Measures
from adcrawl.page import LinkGroup, Page
from adcrawl.verticals import AUTO, Catalogue, load_catalogue
from adcrawl.verticals.heuristics import Floats

KINDS = ("other", "srp", "detail")
NO_FIT = 0.03
"""A topic score below this is no evidence, even where no rival has more."""
FILE_NAME = "general.joblib"


@dataclass(frozen=True)
class GeneralModels:
    topic: Blend
    """Is a page of items about this vertical?"""
    group: Blend
    """Does a group of links lead to this vertical's items?"""
    results: Blend
    """The same, supposing that the page is a result page."""
    kind: Blend
    """One of KINDS, supposing that the site is about this vertical."""

    def save(self, path: Path) -> None:
        joblib.dump(asdict(self), path, compress=3)

    @classmethod
    @cache
    def load(cls, path: Path | None = None) -> "GeneralModels":
        with (path or shipped_models()).open("rb") as file:
            return cls(**{name: Blend(**arrays) for name, arrays in joblib.load(file).items()})


def shipped_models() -> Traversable:
    """A wheel or an egg has `models/` inside the package; a checkout has it beside."""
    packaged = files("adcrawl") / "models" / FILE_NAME
    return packaged if packaged.is_file() else Path(__file__).parents[2] / "models" / FILE_NAME


class Opinion(NamedTuple):
    """What the general models think of one page, seen alone."""

    detail: float
    srp: float
    topic: float
    """How surely its items, if it has any, are of the vertical asked for."""
    vertical: str | None
    """The vertical that fits it, asked for or not."""


class ScoredGroup(NamedTuple):
    group: LinkGroup
    score: float


class Judgement(NamedTuple):
    opinion: Opinion
    groups: list[ScoredGroup]
    measures: Measures
    ontology: int
    """The one that the page was read with."""


@dataclass(frozen=True)
class Judge:
    """The general models, put to one vertical."""

    models: GeneralModels
    catalogue: Catalogue
    vertical: str
    source: str = ""
    """The name or path that it was loaded by."""

    @classmethod
    def for_vertical(cls, vertical: str) -> "Judge":
        return cls(GeneralModels.load(), *load_catalogue(vertical), vertical)

    @cached_property
    def edition(self) -> str:
        """Changes whenever the opinion of a page could."""
        models = zlib.crc32(self.models.kind.leaves.tobytes())
        return f"{__version__}-{models:x}-{self.catalogue.checksum:x}"

    def __call__(self, page: Page) -> Judgement:
        catalogue = self.catalogue
        measures = Measures(page, catalogue)
        table = fit_table(measures)
        topics = self.models.topic.predict(topic_features(measures, table))[:, 1]
        best = int(topics.argmax())
        fitting = catalogue.names[best] if topics[best] >= 0.5 else None
        ontology = catalogue.names.index(
            fitting or AUTO if self.vertical == AUTO else self.vertical
        )
        rows = group_features(measures, table, ontology)
        scores = self.models.group.predict(rows)[:, 1]
        page_row = kind_features(measures, table, ontology, scores)
        _, srp, detail = self.models.kind.predict(page_row[None])[0].tolist()
        if srp > 0.05:
            scores += min(2 * srp, 1) * (self.models.results.predict(rows)[:, 1] - scores)
        groups = list(map(ScoredGroup, measures.groups, scores.tolist()))
        opinion = Opinion(detail, srp, self._on_topic(topics, ontology), fitting)
        return Judgement(opinion, groups, measures, ontology)

    def _on_topic(self, topics: Floats, ontology: int) -> float:
        """A page in a language that no ontology knows fits none, so what counts is the rival."""
        if self.vertical == AUTO:
            return 1.0
        includes = self.catalogue.includes
        own = topics[includes[ontology]].max()
        rival = topics[~(includes[ontology] | includes[:, ontology])].max(initial=0)
        return float(own / (own + rival + NO_FIT))
