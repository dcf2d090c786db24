"""Whether an item has changed, as opposed to its page or our reading of that."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from adcrawl.page.steady import steady

Record = Mapping[str, Any]
_OF_THE_PAGE = re.compile(r"updated|generated|sponsor|advert|^ads?\b|token|session", re.I)


def changed_fields(stored: Record, new: Record, stored_again: Callable[[], Record]) -> set[str]:
    """`stored_again` reads the earlier page as the new one was read."""
    now = _essence(new)
    differing = _differences(_essence(stored), now)
    return differing and differing & _differences(_essence(stored_again()), now)


def _differences(one: Record, other: Record) -> set[str]:
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


def _essence(record: Record) -> Record:
    essence = {name: it for name, it in record.items() if name != "attributes"}
    if "description" in record:
        essence["description"] = steady(record["description"])
    if "images" in record:  # a query signs the address, or beats a cache
        essence["images"] = sorted(url.partition("?")[0] for url in record["images"])
    for label, value in record.get("attributes", {}).items():
        said = steady(f"{label} {value}").removeprefix(label)
        if any(map(str.isalnum, said)) and not _OF_THE_PAGE.search(label):
            essence[f"attributes.{label}"] = said
    return essence


def with_price(prices: list[Any], record: Record, at: str, *, is_change: bool) -> list[Any]:
    """A price that only we read otherwise takes the place of the last."""
    if "price" not in record:
        return prices
    price = {"price": record["price"], "currency": record.get("currency")}
    if is_change or not prices:
        return [*prices, {"at": at, **price}]
    return [*prices[:-1], prices[-1] | price]
