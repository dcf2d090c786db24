"""What a crawl needs of a page: a small value, since it may come from another process."""

from typing import NamedTuple

from adcrawl.classify.judge import Judge
from adcrawl.discovery.evidence import Observation, Referral
from adcrawl.extract import Sheet
from adcrawl.page.forms import results_address
from adcrawl.page.urls import resolve
from adcrawl.sites.reading import Reading, read
from adcrawl.store.values import Clues, Content, digest, pack

MAY_BE_ITEM = 0.2
"""A page that is less like one has its clues gathered only if the site's model says that it is."""


class Summary(NamedTuple):
    seen: Observation
    content: Content
    robots: frozenset[str]
    refresh: str | None
    links: list[str]
    pager: tuple[str, ...]
    clusters: list[tuple[Referral, list[str]]]
    detail_links: list[str]
    searches: list[tuple[str | None, bool]]
    """For each search form, where it leads if it may be sent, and whether it looks relevant."""


def summarise(url: str, html: bytes, judge: Judge) -> Summary:
    """`html` is in UTF-8."""
    packed = pack(html)
    reading = read(url, html, judge)
    page = reading.page
    own_text = page.title + page.own_text
    content = Content(
        url=url,
        title=page.title,
        heading=page.heading_text.strip() or page.markup.title,
        html=packed,
        body_digest=digest(packed),
        content_digest=digest(own_text.encode(errors="replace")),
        clues=_clues(reading, judge),
        cards=reading.said_of_items(judge),
    )
    all_forms = judge.brief.form_bias == "recall"
    # Sites mark even their items nofollow, so those and the pager are followed all the same.
    barred = page.nofollow.difference(reading.detail_links)
    return Summary(
        seen=reading.seen,
        content=content,
        robots=page.markup.robots,
        refresh=resolve(url, page.markup.refresh) if page.markup.refresh else None,
        links=[link for link in page.links if link not in barred],
        pager=page.pager.pages,
        clusters=[
            (Referral(c.score, c.name), [card.url for card in c.cards if card.url not in barred])
            for c in reading.clusters
        ],
        detail_links=reading.detail_links,
        searches=[
            (results_address(form, page.base) if relevant or all_forms else None, relevant)
            for form, relevant in reading.judgement.searches
        ],
    )


def _clues(reading: Reading, judge: Judge) -> Clues | None:
    if reading.seen.opinion.detail * reading.seen.opinion.on_topic < MAY_BE_ITEM:
        return None
    schema = reading.schema(judge)
    return Clues(schema.ontology.name, pack(Sheet.of(reading.document, schema).encoded()))
