"""Rank each field's values by a log-linear model of their signs, which all fields share."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from adcrawl.classify.trained import shipped_models
from adcrawl.extract.mention import Mention
from adcrawl.verticals.fields import Field

FILE_NAME = "_records.json"


class Choice(NamedTuple):
    """A field's likeliest value."""

    mentions: list[Mention]
    """Of that value, the best first."""
    probability: float

    @property
    def best(self) -> Mention:
        return self.mentions[0]


def features(field: Field, sign: str) -> tuple[str, str, str]:
    """A sign has a weight for any field, one more for the field's type, and one for the field."""
    return sign, f"{field.type}: {sign}", f"[{field.name}]: {sign}"


class Ranker(dict[str, float]):
    """The weight of each sign, for one field."""

    def __init__(self, field: Field, model: Mapping[str, float]) -> None:
        self._field, self._model = field, model

    def __missing__(self, sign: str) -> float:
        self[sign] = sum(self._model.get(name, 0) for name in features(self._field, sign))
        return self[sign]

    def score(self, mention: Mention) -> float:
        """In log odds against the field's having no value."""
        return sum(map(self.__getitem__, mention.signs))

    def choose(self, mentions: list[Mention]) -> Choice:
        """A value scores what its best mention does."""
        values: defaultdict[Any, list[Mention]] = defaultdict(list)
        scores: dict[Any, float] = {}
        scored = zip(map(self.score, mentions), mentions, strict=True)
        for score, mention in sorted(scored, key=lambda pair: -pair[0]):
            values[mention.key].append(mention)
            scores.setdefault(mention.key, score)
        # The usual value is stated out of habit, as "for sale" is over a sold home.
        usual = self._field.usual
        if usual and any(score > 0 for key, score in scores.items() if key != usual):
            scores.pop(usual, None)
        (key, best), *others = scores.items()
        rivals = [0, *(score for other, score in others if not _overlap(key, other))]
        return Choice(values[key], 1 / (1 + sum(math.exp(score - best) for score in rivals)))


def _overlap(one: Any, other: Any) -> bool:
    """Such as "Leeds" and "Leeds, UK", which are no rivals."""
    return isinstance(one, str) and isinstance(other, str) and (one in other or other in one)


@cache
def shipped_model() -> dict[str, float]:
    model: dict[str, float] = json.loads((shipped_models() / FILE_NAME).read_bytes())
    return model
