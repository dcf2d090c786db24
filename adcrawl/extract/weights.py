"""How much each sign speaks for a value: a log-linear model, shared by all fields."""

import json
from collections.abc import Mapping
from functools import cache

from adcrawl.classify.trained import shipped_models
from adcrawl.verticals.fields import Field

FILE_NAME = "_records.json"


def features(field: Field, sign: str) -> tuple[str, str, str]:
    """A sign has a weight for any field, one more for the field's type, and one for the field."""
    return sign, f"{field.type}: {sign}", f"[{field.name}]: {sign}"


class Weights(dict[str, float]):
    """Of each sign, for one field."""

    def __init__(self, field: Field, model: Mapping[str, float]) -> None:
        self._field, self._model = field, model

    def __missing__(self, sign: str) -> float:
        self[sign] = sum(self._model.get(name, 0) for name in features(self._field, sign))
        return self[sign]


@cache
def shipped_weights() -> dict[str, float]:
    model: dict[str, float] = json.loads((shipped_models() / FILE_NAME).read_bytes())
    return model
