"""The pages on which sites are reviewed and labels corrected."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for

from adcrawl.search.results import Results
from adcrawl.sites import corrections
from adcrawl.sites.archive import StoredSite
from adcrawl.sites.features import strongest_features
from adcrawl.sites.plan import folder_name
from adcrawl.sites.report import Outcome
from adcrawl.store import STORE_ERRORS
from adcrawl.web.library import Library

SITES_A_PAGE, PAGES_SHOWN = 100, 15
_GRAVITY = {Outcome.COMPLETE: 3, Outcome.PARTIAL: 2, Outcome.NO_LISTINGS: 1}


def reviewing(library: Library) -> Blueprint:
    pages = Blueprint("reviewing", __name__)

    def site_named(name: str) -> StoredSite:
        return library.sites().get(name) or abort(404, "The store has no such site.")

    @pages.get("/sites")
    def sites() -> str:
        rows = [it.report | {"key": name, "stored": it} for name, it in library.sites().items()]
        if not library.store:
            rates = Results(library.index, "").fill_rates().items()
            rows = [
                {"site": site, "found": found, "filled": filled} for site, (found, filled) in rates
            ]
        rows.sort(key=_health)
        offset = max(request.args.get("offset", 0, int), 0)
        return render_template("sites.html", rows=rows, offset=offset, size=SITES_A_PAGE)

    @pages.get("/sites/<path:name>")
    def site(name: str) -> str:
        stored, wanted = site_named(name), request.args.get("page", "").strip()
        try:
            with stored.open() as store:
                facts = {it: store.fact(it) for it in ("history", "clusters", "progress")}
                facts["pages"] = store.review.least_sure(PAGES_SHOWN, wanted)
                facts["features"] = strongest_features(store)
        except STORE_ERRORS as error:
            abort(500, f"Cannot use {stored.path}: {error}")
        waiting = len(corrections.waiting(stored.path))
        return render_template(
            "site.html", key=name, site=stored, waiting=waiting, labels=corrections.LABELS, **facts
        )

    @pages.post("/sites/<path:name>")
    def correct(name: str) -> Any:
        label = request.form["label"]
        if label not in (*corrections.LABELS, ""):
            abort(400, f"A label is one of {', '.join(corrections.LABELS)}.")
        library.correct(site_named(name), request.form["key"], label or None)
        return redirect(url_for(".site", name=name, _anchor="pages"), 303)

    @pages.get("/review")
    def review() -> Any:
        """From an item's card to its row on its site's page."""
        site, url = request.args.get("site"), request.args.get("page", "")
        for name, stored in library.sites().items():
            if stored.path.parent.name == folder_name(site or ""):
                with stored.open() as store:
                    if store.review.least_sure(1, url):
                        return redirect(url_for(".site", name=name, page=url, _anchor="pages"))
        return abort(404, "The store has no such live page.")

    return pages


def _health(row: dict[str, Any]) -> tuple[bool, int, float]:
    filled = row.get("filled") or {}
    rate = sum(filled.values()) / max(len(filled) * row.get("found", 0), 1)
    return not row.get("flags"), _GRAVITY.get(row.get("verdict", ""), 0), rate
