"""A labelled corpus, read with no network: `train` and `check` folders as in docs/design.md."""

import json
import lzma
from collections import deque
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from adcrawl.classify.corpus import ORIGIN, at_one_origin, file_name, rows_of
from adcrawl.demo.agency import agency, slug_path
from adcrawl.page import read_page


class Saved(NamedTuple):
    url: str
    html: str
    kind: str
    item: str
    """Pages that show one thing share this."""


class Site:
    def __init__(self, path):
        head, *rows = rows_of(path)
        self.name, self.vertical = head["site"], head["vertical"]
        self.pages = {
            file_name(row["path"]): Saved(
                *at_one_origin(head, row), row["kind"], row.get("item", row["path"])
            )
            for row in rows
        }
        self.start = self.pages[file_name(head.get("start", "/"))]

    def find(self, url):
        """The page that a static server would give."""
        if not url.startswith(ORIGIN):
            return None
        path = unquote(url.removeprefix(ORIGIN))
        return self.pages.get(file_name(path)) or self.pages.get(file_name(path.partition("?")[0]))

    def linked(self, page):
        return list(filter(None, map(self.find, read_page(page.url, page.html).links)))

    def breadth_first(self):
        """The pages that links lead to from the start."""
        seen, queue = {self.start.url: self.start}, deque([self.start])
        while queue:
            new = {it.url: it for it in self.linked(queue.popleft()) if it.url not in seen}
            seen |= new
            queue += new.values()
        return list(seen.values())


@cache
def site_at(corpus, part, name):
    return Site(corpus / part / "sites" / f"{name}.jsonl.xz")


def sites_in(corpus, part):
    paths = sorted((corpus / part / "sites").glob("*.jsonl.xz"))
    return [site_at(corpus, part, path.name.removesuffix(".jsonl.xz")) for path in paths]


def write_demo_corpus(corpus):
    """The demo's agency, with addresses of two kinds, and its branches as a topic."""
    paths = {"slugs": slug_path, "numbers": lambda home: f"/homes/{1000 + home.number}"}
    for part, count in (("train", 24), ("check", 18)):
        (corpus / part / "sites").mkdir(parents=True)
        for name, path_of in paths.items():
            rows = [{"site": f"{part}-{name}", "vertical": "real_estate", "origins": []}]
            for path, html in agency(count, path_of).items():
                kind = "detail" if "/homes/" in path else "srp" if "for-sale" in path else "other"
                rows += [{"path": path, "kind": kind, "html": html}] * isinstance(html, str)
            with lzma.open(
                corpus / part / "sites" / f"{name}.jsonl.xz", "wt", encoding="utf-8"
            ) as file:
                file.writelines(json.dumps(row) + "\n" for row in rows)
    topic = {"site": "slugs", "category": "/branches", "keywords": "branch", "kind": "other"}
    return [topic | {"part": part} for part in ("train", "check")]
