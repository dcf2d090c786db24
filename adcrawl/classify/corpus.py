"""Read a labelled corpus of saved sites and pages. Its format is in docs/design.md."""

import json
import lzma
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from adcrawl.errors import InputError
from adcrawl.page import Page, read_page
from adcrawl.verticals import AUTO, SHIPPED

PAGES_A_KIND = 30
"""More pages of one kind from one site teach nothing new."""
ITEMS_A_SITE = 12
ORIGIN = "http://site.test"
WHOLE_SITE_WEIGHT = 2
"""Only a whole site shows items beside the look-alike pages that a crawl must tell them from."""
_KINDS = {"detail": "detail", "srp": "srp", "other": "other", "blocked": "other"}
Row = dict[str, Any]


@dataclass(frozen=True)
class Example:
    site: str
    page: Page
    kind: str
    vertical: str
    is_item: Callable[[str], bool | None]
    """Does a link of the page lead to a detail page? None where that is not known."""
    weight: float = 1


def read_corpus(folder: Path) -> Iterator[Example]:
    sites, pages = (sorted(folder.glob(f"{part}/*.jsonl.xz")) for part in ("sites", "pages"))
    if not sites and not pages:
        raise InputError(f"{folder} has no sites/*.jsonl.xz and no pages/*.jsonl.xz")
    for path in sites:
        yield from _site(*rows_of(path))
    for path in pages:
        yield from (_single(row) for row in rows_of(path) if row.get("kind") in _KINDS)


def read_items(folder: Path) -> Iterator[Row]:
    """Detail pages, each with its `site`, `vertical`, `url`, `html` and labelled `fields`."""
    for path in sorted(folder.glob("sites/*.jsonl.xz")):
        head, *rows = rows_of(path)
        rows = [row for row in rows if row["kind"] == "detail"]
        vertical = head["vertical"] if head["vertical"] in SHIPPED else AUTO
        for row in rows[:: len(rows) // ITEMS_A_SITE + 1]:
            url = ORIGIN + quote(row["path"])
            yield row | {"site": head["site"], "vertical": vertical, "url": url, "fields": {}}
    for path in sorted(folder.glob("pages/*.jsonl.xz")):
        rows = [row for row in rows_of(path) if row.get("kind") == "detail"]
        yield from (row | {"fields": row.get("fields") or {}} for row in rows)


def rows_of(path: Path) -> list[Row]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines]


def _single(row: Row) -> Example:
    items = {_comparable(url) for url in row.get("detail_links") or ()}
    kind = _KINDS[row["kind"]]

    def is_item(url: str) -> bool | None:
        return _comparable(url) in items if items or kind == "other" else None

    return Example(row["site"], read_page(row["url"], row["html"]), kind, row["vertical"], is_item)


def _comparable(url: str) -> str:
    parts = urlsplit(url)
    return unquote(f"{parts.hostname}{parts.path.rstrip('/')}?{parts.query.partition('&')[0]}")


def _site(head: Row, *rows: Row) -> Iterator[Example]:
    kinds = {file_name(row["path"]): row["kind"] for row in rows}
    vertical = head["vertical"] if head["vertical"] in SHIPPED else AUTO

    def is_item(url: str) -> bool | None:
        if not url.startswith(ORIGIN):
            return False
        kind = kinds.get(file_name(unquote(urlsplit(url).path)))
        return kind == "detail" if kind in _KINDS else None

    by_kind: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_kind[row["kind"]].append(row)
    for kind in sorted(by_kind.keys() & _KINDS.keys()):
        limit = PAGES_A_KIND * (3 if kind == "other" else 1)  # other pages are of many sorts
        for row in by_kind[kind][:: len(by_kind[kind]) // limit + 1]:
            page = read_page(*at_one_origin(head, row))
            yield Example(head["site"], page, _KINDS[kind], vertical, is_item, WHOLE_SITE_WEIGHT)


def at_one_origin(head: Row, row: Row) -> tuple[str, str]:
    """The address and HTML of a site's page."""
    html = row["html"]
    for host in {urlsplit(own).netloc for own in head["origins"]}:
        html = html.replace(f"https://{host}", ORIGIN).replace(f"http://{host}", ORIGIN)
    return ORIGIN + quote(row["path"]), html


def static_examples(folder: Path, vertical: str) -> Iterator[tuple[str, str, str, str]]:
    """Site, kind, address and HTML of five pages of each kind from each site, as in the thesis."""
    for path in sorted(folder.glob("sites/*.jsonl.xz")):
        head, *rows = rows_of(path)
        for kind in ("detail", "srp", "other") if head["vertical"] == vertical else ():
            its = [row for row in rows if row["kind"] == kind]
            yield from (
                (head["site"], kind, *at_one_origin(head, it))
                for it in its[:: len(its) // 5 or 1][:5]
            )
    for path in sorted(folder.glob("pages/*.jsonl.xz")):
        rows = [
            it
            for it in rows_of(path)
            if it.get("vertical") == vertical and it.get("kind") in _KINDS
        ]
        yield from ((it["site"], _KINDS[it["kind"]], it["url"], it["html"]) for it in rows)


def file_name(path: str) -> str:
    """The same for every path at which a static server gives one file."""
    return path.removesuffix(".html").removesuffix(".htm").removesuffix("/index").rstrip("/")
