"""What one of the shipped fields says of another."""

from collections.abc import Mapping
from typing import Any

from adcrawl.extract.mention import Mention

FIRST = ("offer", "plot_area")
"""These are chosen before the fields that they bear on."""


def checked(name: str, mentions: list[Mention], known: Mapping[str, Any]) -> list[Mention]:
    if name == "price" and known.get("offer") == "sale":  # then an amount a month is a mortgage's
        return [
            it.with_signs(*["periodic in a sale"] * ("periodic" in it.signs)) for it in mentions
        ]
    if name == "floor_area" and "plot_area" in known:
        return [it for it in mentions if it.value != known["plot_area"] or "label" in it.signs]
    return mentions


def implied(record: Mapping[str, Any]) -> dict[str, Any]:
    """The fields to change; those that are None go."""
    changes: dict[str, Any] = {}
    if "price_period" in record and record.get("offer") != "rent":
        changes["offer"] = "rent"
    if record.get("availability") == "out_of_stock" and record.get("status") == "available":
        changes["status"] = None
    if ("latitude" in record) != ("longitude" in record):
        changes |= {"latitude": None, "longitude": None}
    return changes
