"""The general models: what a page of a site never seen is, and which of its links are items."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import joblib

from adcrawl.classify.blend import Blend
from adcrawl.classify.trained import shipped_models
from adcrawl.page import LinkGroup

KINDS = ("other", "srp", "detail")
FILE_NAME = "general.joblib"
OFF_TOPIC = 0.3
"""A page that is less surely of the vertical counts for less, the lower it is."""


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
        with (path or shipped_models() / FILE_NAME).open("rb") as file:
            return cls(**{name: Blend(**arrays) for name, arrays in joblib.load(file).items()})


class Opinion(NamedTuple):
    """What the general models think of one page, seen alone."""

    detail: float
    srp: float
    topic: float
    """How surely its items, if it has any, are of the vertical asked for."""
    vertical: str | None
    """The vertical that fits it, asked for or not."""

    @property
    def on_topic(self) -> float:
        return min(self.topic / OFF_TOPIC, 1) ** 2


class ScoredGroup(NamedTuple):
    group: LinkGroup
    score: float
