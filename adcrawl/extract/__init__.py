"""A detail page's record."""

from typing import Any

from adcrawl.page import Page


def record_of(page: Page) -> dict[str, Any]:
    """An unknown field is left out."""
    fields = {
        "title": page.heading_text.strip() or page.markup.title,
        "description": page.markup.description,
    }
    return {name: value for name, value in fields.items() if value}
