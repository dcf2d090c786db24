"""An item in a few words, for a table or a card."""

from collections.abc import Mapping
from typing import Any

_FACTS = {
    "bedrooms": "{} bed",
    "bathrooms": "{} bath",
    "floor_area": "{}",
    "year": "{}",
    "mileage": "{}",
    **dict.fromkeys(
        ("fuel", "transmission", "property_type", "locality", "company", "location"), "{}"
    ),
    **dict.fromkeys(("brand", "author", "publisher", "position", "department", "death_date"), "{}"),
}
MAX_FACTS = 5


def number(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")


def price_of(record: Mapping[str, Any]) -> str:
    amounts = [
        record[it]
        for it in ("price", "salary_min", "salary_max")
        if isinstance(record.get(it), int | float)
    ]
    period = record.get("price_period") or record.get("salary_period")
    price = f"{'–'.join(map(number, amounts))} {record.get('currency') or ''}".rstrip()
    return f"{price}/{period}" if amounts and period else price if amounts else ""


def facts_of(record: Mapping[str, Any]) -> list[str]:
    facts = []
    for name, form in _FACTS.items():
        if (value := record.get(name)) is not None:
            text = (
                ", ".join(map(str, value))
                if isinstance(value, list)
                else number(value)
                if isinstance(value, float)
                else value
            )
            facts.append(f"{form.format(text)} {record.get(f'{name}_unit', '')}".rstrip())
    status = [str(record["status"])] if record.get("status", "available") != "available" else []
    return [*status, *facts][:MAX_FACTS]


def title_of(line: Mapping[str, Any]) -> str:
    return str((line.get("record") or {}).get("title") or line.get("title") or line["url"])
