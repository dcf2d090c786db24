"""Signs that two sites show one item. Flats in one block share them too, so they merge nothing."""

from collections.abc import Mapping
from typing import Any

from adcrawl.extract.mention import key_of
from adcrawl.store.values import digest

_SIGNS = (
    ("vin",),
    ("isbn_13",),
    ("brand", "sku"),
    ("title", "price", "currency"),
    ("title", "company", "location"),
    ("address", "bedrooms", "price"),
    ("postal_code", "bedrooms", "price"),
    ("latitude", "longitude", "price"),
    ("make", "model", "year", "mileage"),
    ("name", "death_date"),
    ("description", "price"),
)


def likenesses(record: Mapping[str, Any]) -> list[str]:
    held = (names for names in _SIGNS if all(record.get(name) for name in names))
    return [
        digest(ascii([(name, _key(record[name])) for name in names]).encode()) for names in held
    ]


def _key(value: Any) -> Any:
    return round(float(value), 4) if isinstance(value, int | float) else key_of(value)
