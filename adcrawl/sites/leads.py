"""The ways on from a page."""

import re
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from adcrawl.classify.judge import Judge
from adcrawl.discovery.evidence import Referral
from adcrawl.discovery.links import PLAUSIBLE
from adcrawl.discovery.stated import stated_count
from adcrawl.frontier.order import NAMES_VERTICAL
from adcrawl.frontier.traps import first_words
from adcrawl.page.clues.scripts import documents
from adcrawl.page.forms import Submission, page_turns, submission_of
from adcrawl.page.limits import time_limited
from adcrawl.page.listed import Listing, data_addresses, find_listing, link_templates
from adcrawl.page.steady import steady
from adcrawl.sites.reading import Reading

IN_DATA = 0.7
"""How surely the entries of a list in JSON lead to items, if they have prices or the like."""
_NUMBER = re.compile(r"\d+(?:[., '\u202f]\d+)*")
_DATA_ATTRIBUTE = re.compile(rb""" data-[\w-]+=("[^"]{0,200}(?:\.json|api/)[^"]{0,200}")""")


class Mark(NamedTuple):
    """What an item's card says, or its entry in data or a sitemap."""

    cluster: str
    checksum: int
    numbers: tuple[str, ...] = ()
    """Their digits alone."""

    @classmethod
    def of(cls, cluster: str, text: str) -> "Mark":
        said = steady(text)
        numbers = tuple("".join(filter(str.isdigit, it)) for it in _NUMBER.findall(said))
        return cls(cluster, zlib.crc32(said.encode(errors="replace")), numbers)

    @classmethod
    def of_sitemap(cls, modified: str) -> "Mark":
        return cls("", zlib.crc32(modified.encode(errors="replace")))

    @property
    def is_of_sitemap(self) -> bool:
        return not self.cluster

    def shows(self, price: float | None) -> bool:
        """A card without the item's price would not tell of a new one."""
        whole = str(int(price or 0))
        short = (it for it in self.numbers if len(it) > 1)  # as in 450k or 1.2M
        is_whole = any(whole in it for it in self.numbers)
        return not price or is_whole or any(it.ljust(len(whole), "0") == whole for it in short)


class Leads(NamedTuple):
    links: Mapping[str, str] = {}
    """Each with its place, a tab, and its text."""
    pager: tuple[str, ...] = ()
    clusters: tuple[tuple[Referral, list[str]], ...] = ()
    items: frozenset[str] = frozenset()
    searches: tuple[tuple[Submission | None, bool], ...] = ()
    """Each search form, if it may be sent, and whether it looks relevant."""
    pager_posts: tuple[Submission, ...] = ()
    has_button: bool = False
    frames: tuple[str, ...] = ()
    data: tuple[str, ...] = ()
    templates: Mapping[str, str] = {}
    stated: int | None = None
    """How many items it says that its list has."""
    words: frozenset[str] = frozenset()
    marks: Mapping[str, Mark] = {}


def leads_of(reading: Reading, judge: Judge) -> Leads:
    page, document, opinion = reading.page, reading.document, reading.seen.opinion
    items = frozenset(reading.detail_links)
    # Sites mark even their items nofollow, so those and the pager are followed all the same.
    barred = page.nofollow - items
    clusters = [
        (Referral(it.score, it.name), [card.url for card in it.cards if card.url not in barred])
        for it in reading.clusters
    ]
    searches = [(submission_of(form, page.base), its) for form, its in reading.judgement.searches]
    in_data = _listed(reading.listing)
    leads = Leads(
        links={url: looks for url, looks in _looks(reading, judge) if url not in barred},
        clusters=(*clusters, *in_data.clusters),
        items=items,
        searches=tuple(searches),
    )
    if opinion.detail > 0.5:  # on a detail page, "next" is the next item
        return leads
    data = []
    if not page.pager.next_page and (opinion.srp > 0.2 or reading.is_shell):
        attributes = (
            it.decode(errors="replace") for it in _DATA_ATTRIBUTE.findall(document.tree.raw_html)
        )
        data = data_addresses([*(it.text for it in document.scripts), *attributes], page.base)
    is_list = opinion.srp > 0.5 and (items or reading.is_shell)
    return leads._replace(
        pager=page.pager.pages or in_data.pager,
        marks={
            card.url: Mark.of(cluster.name, page.text[slice(*card.span)])
            for cluster in reversed(reading.clusters)
            for card in cluster.cards
            if cluster.score >= PLAUSIBLE
        }
        | dict(in_data.marks),
        pager_posts=tuple(it for form in page.forms for it in page_turns(form, page.base)),
        has_button=bool(is_list and items and page.pager.has_button),
        frames=() if len(items) > 1 else page.frames,
        data=tuple(data),
        templates=link_templates(document.scripts) if data else {},
        stated=stated_count(reading.judgement, len(items)) if is_list else None,
        words=first_words(page.own_text),
    )


@time_limited
def leads_in_data(url: str, body: bytes, templates: Mapping[str, str]) -> Leads:
    return _listed(find_listing(list(documents(body.decode(errors="replace"))), url, templates))


def _listed(listing: Listing) -> Leads:
    if not listing.links:
        return Leads()
    name = listing.name
    marks = {text: Mark.of(name, text) for text in set(listing.entries)}
    return Leads(
        pager=(listing.next_page,) if listing.next_page else (),
        clusters=((Referral(IN_DATA * listing.is_of_items, name), list(listing.links)),),
        items=frozenset(listing.links if listing.is_of_items else ()),
        stated=listing.total if listing.is_of_items else None,
        marks=dict(zip(listing.links, map(marks.__getitem__, listing.entries), strict=True)),
    )


def _looks(reading: Reading, judge: Judge) -> Iterator[tuple[str, str]]:
    page, matches, ontology = (
        reading.page,
        reading.judgement.measures.matches,
        reading.judgement.ontology,
    )
    names = judge.catalogue.number(ontology, "names")
    named = matches.starts[matches.keywords[:, ontology] == names]
    spans = np.array([span for _, span in page.links.values()], np.intp).reshape(-1, 2)
    edges = np.searchsorted(named, spans)
    for (url, (place, (start, stop))), says in zip(
        page.links.items(), (edges[:, 0] < edges[:, 1]).tolist(), strict=True
    ):
        # A long text is a title, which no other link will share.
        text = page.text[start:stop].lower() if stop - start < 25 else ""
        yield url, f"{place}\t{NAMES_VERTICAL * (says and bool(text))} {text}"
