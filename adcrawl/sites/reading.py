"""All that is worked out from a page alone. The crawl and `inspect` both start here."""

from typing import TYPE_CHECKING, NamedTuple

from adcrawl.classify.judge import Judge, Judgement
from adcrawl.classify.site import tokens_of
from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.links import Cluster, cluster_links, item_cards, main_cluster
from adcrawl.discovery.machine import Machine
from adcrawl.extract import Schema, read_cards, schema_of
from adcrawl.frontier.identity import url_key
from adcrawl.page import Card, Document, Page, parse
from adcrawl.page.listed import Listing, embedded_listing
from adcrawl.page.urls import address

if TYPE_CHECKING:
    from adcrawl.toolbox.kit import Kit

ENOUGH_CARDS = 3
LISTS_IN_DATA = 0.8
"""How surely a page is a result page if it shows no cards, but holds a list of items as data."""
BARE_TEXT, MAX_BLURB, TEXT_AN_ENTRY = 120, 600, 60


class Reading(NamedTuple):
    document: Document
    judgement: Judgement
    seen: Observation
    clusters: list[Cluster]
    cards: list[Card]
    listing: Listing
    """The list in its scripts, if that has more than its cards."""

    @property
    def page(self) -> Page:
        return self.document.page

    @property
    def detail_links(self) -> list[str]:
        in_data = self.listing.links if self.listing.is_of_items else ()
        return list(dict.fromkeys([*(card.url for card in self.cards), *in_data]))

    @property
    def is_shell(self) -> bool:
        """Its scripts have yet to fill it in."""
        page, opinion = self.page, self.seen.opinion
        if not page.markup.has_scripts or self.detail_links or self.document.own_pictures:
            return False
        return opinion.srp > 0.5 or sum(stop - start for start, stop in page.own) < BARE_TEXT

    def said_of_items(self, judge: Judge) -> dict[str, str]:
        """What a result page's cards say, by the key of each item."""
        cards = self.cards if self.seen.opinion.srp > self.seen.opinion.detail + 0.1 else []
        said = read_cards(self.document, cards, self.schema(judge))
        return {url_key(url): card for url, card in said}

    def schema(self, judge: Judge) -> Schema:
        return schema_of(judge.catalogue, judge.catalogue.names[self.judgement.ontology])


def machine_for(judge: Judge) -> Machine:
    kit = _kit(judge)
    return kit.machine() if kit else Machine(judge.vertical, judge.familiar)


def _kit(judge: Judge) -> "Kit | None":
    if judge.brief.recipe is None:
        return None
    from adcrawl.toolbox.kit import kit_of

    return kit_of(judge.brief)


def _is_action(card: Card, page: Page) -> bool:
    """Such as "add to cart", which leads back to its own page and asks robots to keep off."""
    return card.url in page.nofollow and card.url.partition("?")[0] == page.url.partition("?")[0]


def read(url: str, html: str | bytes, judge: Judge) -> Reading:
    document = parse(url, html)
    page = document.page
    judgement = judge(page)
    opinion, clusters = judgement.opinion, cluster_links(judgement.groups)
    if kit := _kit(judge):
        opinion = kit.opinion(document, opinion)
        clusters = kit.clusters(page, opinion, clusters)
    main = main_cluster(clusters, is_srp=opinion.srp > 0.3)
    cards = [it for it in item_cards(clusters, main) if not _is_action(it, page)] if main else []
    lists = next((c.name for c in (main, *clusters) if c and len(c.cards) > 1), "")
    listing = Listing()
    may_list = opinion.srp > 0.05 or page.markup.embedded_prices or len(page.own_text) < MAX_BLURB
    may_list = may_list and not (judge.brief.recipe and judge.brief.recipe.clusterer != "cards")
    if may_list and opinion.detail < 0.5 and len(cards) < ENOUGH_CARDS:
        listing = embedded_listing(document.scripts, page.base)
        if len(listing.links) < ENOUGH_CARDS:
            listing = Listing()
        elif listing.is_of_items:
            # An article may carry a few products in its data, but has text of its own.
            if len(page.own_text) < TEXT_AN_ENTRY * len(listing.links):
                opinion = opinion._replace(
                    srp=max(opinion.srp, LISTS_IN_DATA * (1 - opinion.detail))
                )
            lists = listing.name
    seen = Observation(
        key=url_key(page.url),
        pattern=address(page.url).pattern,
        tokens=tokens_of(page, opinion.vertical),
        opinion=opinion,
        lists=lists,
        terms=kit.terms(document) if kit else None,
    )
    return Reading(document, judgement, seen, clusters, cards, listing)
