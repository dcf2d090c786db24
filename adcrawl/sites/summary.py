"""What a crawl needs of a page: a small value, since it may come from another process."""

from typing import NamedTuple

from adcrawl.classify.general import Judge
from adcrawl.discovery.evidence import Observation, Referral
from adcrawl.extract import record_of
from adcrawl.frontier.identity import url_key
from adcrawl.page.urls import resolve
from adcrawl.sites.reading import read
from adcrawl.store.site import Content, digest, pack


class Summary(NamedTuple):
    seen: Observation
    content: Content
    robots: frozenset[str]
    refresh: str | None
    links: tuple[str, ...]
    pager: tuple[str, ...]
    clusters: list[tuple[Referral, list[str]]]
    detail_links: list[str]


def summarise(url: str, html: bytes, judge: Judge) -> Summary:
    """`html` is in UTF-8."""
    packed = pack(html)
    reading = read(url, html, judge)
    page = reading.page
    own_text = page.title + "".join(page.text[start:stop] for start, stop in page.own)
    content = Content(
        url=url,
        title=page.title,
        record=record_of(page),
        html=packed,
        body_digest=digest(packed),
        content_digest=digest(own_text.encode(errors="replace")),
    )
    clusters = [
        (Referral(cluster.score, cluster.name), [card.url for card in cluster.cards])
        for cluster in reading.clusters
    ]
    refresh = resolve(url, page.markup.refresh) if page.markup.refresh else None
    return Summary(
        seen=reading.seen,
        content=content,
        robots=page.markup.robots,
        refresh=refresh if refresh and url_key(refresh) != reading.seen.key else None,
        links=page.links,
        pager=page.pager.pages,
        clusters=clusters,
        detail_links=reading.detail_links,
    )
