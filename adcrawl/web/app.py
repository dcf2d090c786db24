"""The app, and what keeps other sites and crawled text from using it."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from flask import Flask, Response, abort, render_template, request
from werkzeug.exceptions import HTTPException

from adcrawl.frontier.identity import host_of, registered_domain
from adcrawl.page.urls import resolve
from adcrawl.search import shown
from adcrawl.store.lines import Line
from adcrawl.web import plots
from adcrawl.web.library import Library
from adcrawl.web.reviewing import reviewing
from adcrawl.web.searching import searching

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src http: https:;"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def make_app(library: Library) -> Flask:
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=100_000)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_env.globals.update(library=library, shown=shown, plots=plots)
    app.jinja_env.filters.update(
        web_address=_web_address, picture=_picture, thousands="{:,}".format
    )
    app.register_blueprint(searching(library))
    app.register_blueprint(reviewing(library))
    app.before_request(_refuse_other_sites)
    app.after_request(_protect)
    app.register_error_handler(HTTPException, _explain)
    return app


def _refuse_other_sites() -> None:
    own = request.host_url.rstrip("/")
    is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    if request.method not in ("GET", "HEAD") and not (is_ours and (request.origin or own) == own):
        abort(403, "Another site may not change anything here.")


def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _explain(error: HTTPException) -> Any:
    if request.path.startswith("/api/") or error.code in (400, 403):
        return {"error": error.description}, error.code
    return render_template("error.html", error=error), error.code


def _web_address(url: object) -> str:
    """Empty for ``javascript:`` and the like."""
    return resolve(str(url), "") or ""


def _picture(line: Line) -> str:
    """A page may not have the browser call on a private host other than its own."""
    images = (line.get("record") or {}).get("images")
    url, page = _web_address(images[0]) if images else "", _web_address(line["url"])
    if not url or not page or host_of(url) == host_of(page):
        return url if page else ""
    with suppress(ValueError):
        return url if ip_address(host_of(url).strip("[]")).is_global else ""
    return url if registered_domain(host_of(url)) else ""
