"""All that is worked out from a page alone. The crawl and `inspect` both start here."""

from typing import NamedTuple

from adcrawl.classify.judge import Judge, Judgement
from adcrawl.classify.site import tokens_of
from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.links import Cluster, cluster_links, detail_links, main_cluster
from adcrawl.frontier.identity import url_key
from adcrawl.page import Page, read_page
from adcrawl.page.urls import address


class Reading(NamedTuple):
    page: Page
    judgement: Judgement
    seen: Observation
    clusters: list[Cluster]
    detail_links: list[str]


def read(url: str, html: str | bytes, judge: Judge) -> Reading:
    page = read_page(url, html)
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
    return Reading(page, judgement, seen, clusters, detail_links(clusters, main) if main else [])
