"""What one of the shipped fields says of another."""

from collections.abc import Mapping
from typing import Any

from adcrawl.extract.mention import Mention

FIRST = ("offer", "plot_area")
"""These are chosen before the fields that they bear on."""


def doubted(mention: Mention, known: Mapping[str, Any]) -> Mention:
    if mention.field == "price" and known.get("offer") == "sale" and "periodic" in mention.signs:
        return mention.with_signs("periodic in a sale")  # a mortgage's, more likely than a rent
    if mention.field == "floor_area" and mention.value == known.get("plot_area"):
        return mention.with_signs(*["as large as the plot"] * ("label" not in mention.signs))
    return mention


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
