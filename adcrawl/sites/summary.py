"""What a crawl needs of a page: a small value, since it may come from another process."""

import re
from typing import NamedTuple

import numpy as np

from adcrawl.classify.judge import Judge
from adcrawl.discovery.evidence import Observation
from adcrawl.extract import Sheet
from adcrawl.frontier.identity import link_hash, url_key
from adcrawl.frontier.sitemaps import Entries
from adcrawl.page import Page
from adcrawl.page.limits import time_limited
from adcrawl.page.steady import without_tokens
from adcrawl.page.urls import address, resolve
from adcrawl.sites.leads import Leads, leads_of
from adcrawl.sites.reading import Reading, read
from adcrawl.store.values import Clues, Stored, digest, pack

MAY_BE_ITEM = 0.2
"""A page that is less like one has its clues gathered only if the site's model says that it is."""
ENOUGH_TEXT = 80
"""With less, pages that read the same may still differ in what their scripts show."""
MAX_WALL, MAX_WALL_LINKS = 1500, 8
_WALL = re.compile(
    r"captcha|are (?:not )?a (?:ro)?bot|are you a (?:robot|human)|(?:you are|you're) (?:a )?human"
    r"|checking your browser|just a moment|access (?:to this page has been )?denied|unusual traffic"
    r"|been blocked|request blocked|pardon our interruption|kein roboter|pas un robot|не робот",
    re.I,
)


class Summary(NamedTuple):
    seen: Observation
    content: Stored
    robots: frozenset[str]
    refresh: str | None
    leads: Leads
    prints: tuple[str, ...]
    """Pages that share one of these fingerprints are the same."""
    likeness: str
    """A looser one."""
    is_shell: bool
    is_wall: bool
    """It asks whether the visitor is human, or turns robots away."""


Content = Summary | Leads | Entries | None
"""Of a page, of data, of a sitemap, or of a miss."""


@time_limited
def summarise(url: str, html: bytes, judge: Judge) -> Summary:
    """`html` is in UTF-8."""
    packed = pack(html)
    reading = read(url, html, judge)
    page = reading.page
    prints, clues = _prints(reading), clues_of(reading, judge)
    translations = filter(None, (resolve(page.base, it) for it in page.markup.translations))
    content = Stored(
        url=url,
        title=page.title,
        heading=page.heading_text.strip() or page.markup.title,
        html=packed,
        body_digest=digest(packed),
        prints=prints if clues else (),
        clues=clues,
        cards=reading.said_of_items(judge),
        links=np.fromiter(map(link_hash, page.links), "<u4").tobytes(),
        translations=frozenset(map(url_key, translations)) - {reading.seen.key},
    )
    return Summary(
        seen=reading.seen,
        content=content,
        robots=page.markup.robots,
        refresh=resolve(url, page.markup.refresh) if page.markup.refresh else None,
        leads=leads_of(reading, judge),
        prints=prints or (content.body_digest,),
        likeness=_likeness(reading),
        is_shell=reading.is_shell,
        is_wall=not _has_own_form(page)
        and is_wall(f"{page.title} {page.text[:MAX_WALL]}", len(page.links)),
    )


def clues_of(reading: Reading, judge: Judge) -> Clues | None:
    opinion = reading.seen.opinion
    if opinion.detail * opinion.on_topic < max(MAY_BE_ITEM, opinion.srp):
        return None
    schema = reading.schema(judge)
    return Clues(schema.ontology.name, pack(Sheet.of(reading.document, schema).encoded()))


def _prints(reading: Reading) -> tuple[str, ...]:
    page = reading.page
    if reading.seen.opinion.detail < MAY_BE_ITEM:
        links = without_tokens(" ".join(reading.detail_links))
        texts = [f"{page.title} {page.text} {links}"] if len(page.text) >= ENOUGH_TEXT else []
    else:
        # What comes before the heading, such as breadcrumbs, depends on the way to the page.
        own = "".join(page.text[max(start, page.heading[0]) : stop] for start, stop in page.own)
        pictures = [it.partition(";")[0] for it in reading.document.own_pictures]
        texts = [f"{page.title} {own} {pictures}"] if len(own) >= ENOUGH_TEXT else []
        # A canonical link is believed only as far as the pages agree in all their figures.
        canonical = page.markup.canonical and resolve(page.base, page.markup.canonical)
        if texts and canonical and (address(canonical).segments or address(canonical).parameters):
            figures = [word for word in own.split() if any(map(str.isdigit, word))]
            texts.append(f"{url_key(canonical)} {page.heading_text} {figures} {pictures}")
    return tuple(digest(text.encode(errors="replace")) for text in texts)


def _likeness(reading: Reading) -> str:
    page, is_item = reading.page, reading.seen.opinion.detail >= MAY_BE_ITEM
    shown = reading.document.own_pictures[:1] if is_item else reading.detail_links[:3]
    text = without_tokens(f"{page.title} {page.heading_text} {shown}")
    return digest(text.encode(errors="replace"))


def is_wall(text: str, links: int) -> bool:
    return len(text) < MAX_WALL and links <= MAX_WALL_LINKS and bool(_WALL.search(text))


def _has_own_form(page: Page) -> bool:
    return any(form.type in ("contact", "login", "registration") for form in page.forms)
