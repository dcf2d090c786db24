"""The search page and its JSON API."""

from typing import Any

from flask import Blueprint, abort, render_template, request, url_for

from adcrawl.errors import InputError
from adcrawl.search.results import Results
from adcrawl.search.syntax import Term, parse, straightened
from adcrawl.web.library import Library

PAGE_SIZE, MAX_LIMIT, MAX_OFFSET = 24, 1000, 1_000_000
CHANGES = {"": "All", "new": "New", "changed": "Changed", "gone": "Gone"}


def searching(library: Library) -> Blueprint:
    pages = Blueprint("searching", __name__)

    @pages.get("/")
    def search() -> Any:
        asked = request.args
        filters, change = asked.getlist("f"), asked.get("change", "")
        parts = [*filters, *([str(_exactly("change", change))] if change else [])]
        text, offset = straightened(asked.get("q", "").strip()), _number("offset", 0, MAX_OFFSET)
        shown: dict[str, Any] = {"changes": CHANGES, "link": _link, "exactly": _exactly}
        try:
            parse(text)
            results = Results(
                library.index, " ".join([f"({text})" * bool(text), *parts]), asked.get("sort", "")
            )
            lines, facets = results.page(PAGE_SIZE, offset)
        except InputError as error:
            return render_template("search.html", mistake=str(error), **shown), 400
        figures = library.index.columns.figures_of(next(iter(facets["vertical"]), ""))
        shown |= {"results": results, "lines": lines, "facets": facets, "figures": figures}
        return render_template("search.html", offset=offset, size=PAGE_SIZE, **shown)

    @pages.get("/api/search")
    def api() -> Any:
        asked = request.args
        names = asked["facets"].replace(",", " ").split() if "facets" in asked else None
        limit, offset = _number("limit", PAGE_SIZE, MAX_LIMIT), _number("offset", 0, MAX_OFFSET)
        try:
            results = Results(library.index, asked.get("q", ""), asked.get("sort", ""))
            hits, facets = results.page(limit, offset, names)
        except InputError as error:
            abort(400, str(error))
        return {"total": results.total, "hits": hits, "facets": facets, "notes": results.notes}

    return pages


def _number(name: str, default: int, most: int) -> int:
    text = request.args.get(name) or str(default)
    if not (text.isascii() and text.isdecimal() and len(text) < 10 and int(text) <= most):
        abort(400, f"{name} is {text!r}, not a whole number up to {most:,}")
    return int(text)


def _exactly(name: str, value: str) -> Term:
    return Term(value, name, is_exact=True, is_phrase=not value.isalnum())


def _link(**changes: Any) -> str:
    """To this search with some arguments changed, from its first page."""
    kept: dict[str, Any] = {
        name: request.args.getlist(name) for name in ("q", "f", "change", "sort")
    }
    return url_for(".search", **{name: it for name, it in (kept | changes).items() if it})
