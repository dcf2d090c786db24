"""Labelled pages to train a vertical on, from a user's folders or from a finished crawl."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from adcrawl.classify.general import KINDS
from adcrawl.errors import InputError
from adcrawl.frontier.identity import site_of
from adcrawl.inspection.sources import LOCAL, saved_pages
from adcrawl.page.urls import resolve
from adcrawl.store import STORE_ERRORS, SiteStore

PAGES_A_KIND = 40
"""From each crawled site; more of one template teach nothing new."""


class Labelled(NamedTuple):
    site: str
    kind: str
    url: str
    html: str | bytes


def saved_examples(path: Path, kind: str) -> Iterator[Labelled]:
    """In a folder, each subfolder is a site, and the files beside them are one more."""
    found = False
    for saved in saved_pages(path):
        found, url = True, resolve(saved.url, "") or LOCAL
        site, is_in_subfolder, rest = url.removeprefix(LOCAL).partition("/")
        if not url.startswith(LOCAL):
            site = site_of(url)
        elif is_in_subfolder:
            url = LOCAL + rest
        else:
            site = ""
        yield Labelled(site, kind, url, saved.html)
    if not found:
        raise InputError(f"no HTML pages in {path}")


def crawled_examples(store: Path, vertical: str) -> Iterator[Labelled]:
    paths = [
        p for p in sorted(store.glob("adc/*/*.sqlite")) if p.name.rsplit(".", 2)[0] == vertical
    ]
    if not paths:
        raise InputError(f"no site in {store} was crawled for {vertical}")
    for path in paths:
        try:
            with closing(SiteStore(path)) as site:
                for kind in KINDS:
                    for url, html in site.examples(kind, PAGES_A_KIND):
                        yield Labelled(path.parent.name, kind, url, html)
        except STORE_ERRORS as error:
            raise InputError(f"cannot use {path}: {error}") from None
