"""All that is worked out from a page alone. The crawl and `inspect` both start here."""

from typing import NamedTuple

from adcrawl.classify.judge import Judge, Judgement
from adcrawl.classify.site import tokens_of
from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.links import Cluster, cluster_links, item_cards, main_cluster
from adcrawl.extract import Schema, read_cards, schema_of
from adcrawl.frontier.identity import url_key
from adcrawl.page import Card, Document, Page, parse
from adcrawl.page.urls import address


class Reading(NamedTuple):
    document: Document
    judgement: Judgement
    seen: Observation
    clusters: list[Cluster]
    cards: list[Card]

    @property
    def page(self) -> Page:
        return self.document.page

    @property
    def detail_links(self) -> list[str]:
        return [card.url for card in self.cards]

    def said_of_items(self, judge: Judge) -> dict[str, str]:
        """What a result page's cards say, by the key of each item."""
        cards = self.cards if self.seen.opinion.srp > self.seen.opinion.detail + 0.1 else []
        said = read_cards(self.document, cards, self.schema(judge))
        return {url_key(url): card for url, card in said}

    def schema(self, judge: Judge) -> Schema:
        return schema_of(judge.catalogue, judge.catalogue.names[self.judgement.ontology])


def read(url: str, html: str | bytes, judge: Judge) -> Reading:
    document = parse(url, html)
    page = document.page
    judgement = judge(page)
    opinion, clusters = judgement.opinion, cluster_links(judgement.groups)
    main = main_cluster(clusters, is_srp=opinion.srp > 0.3)
    seen = Observation(
        key=url_key(page.url),
        pattern=address(page.url).pattern,
        tokens=tokens_of(page, opinion.vertical),
        opinion=opinion,
        lists=next((c.name for c in (main, *clusters) if c and len(c.cards) > 1), ""),
    )
    return Reading(document, judgement, seen, clusters, item_cards(clusters, main) if main else [])
