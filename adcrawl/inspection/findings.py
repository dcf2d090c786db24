"""What is found on each of a batch of pages. The pages of one site are judged together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from adcrawl.classify.judge import Brief, Judge, Judgement, judge_of
from adcrawl.classify.measures import OWN
from adcrawl.classify.trees import FORM, MANY, ONE, draw
from adcrawl.discovery.evidence import Observation, Referral
from adcrawl.discovery.machine import STEPS, Verdict, lone_verdict
from adcrawl.extract import Extractor, Schema, Sheet, Value, schema_of, spread
from adcrawl.frontier.identity import site_of, url_key
from adcrawl.inspection.sources import LOCAL, Saved
from adcrawl.page import Unreadable
from adcrawl.page.urls import resolve
from adcrawl.sites.readers import on_cores
from adcrawl.sites.reading import Reading, machine_for, read
from adcrawl.sites.summary import clues_of
from adcrawl.store.values import Clues, pack, unpack
from adcrawl.verticals.fields import COMMON

ENOUGH_TO_LEARN = STEPS[0].positives + STEPS[0].negatives
ENOUGH_FACTS = 2
"""A page that does not look like an item is one all the same if so many fields are found."""


class ClusterNote(NamedTuple):
    name: str
    score: float
    links: int
    is_chosen: bool


@dataclass(frozen=True)
class Finding:
    url: str
    title: str
    seen: Observation
    verdict: Verdict
    detail_links: list[str]
    next_page: str | None
    forms: list[str]
    searches_vertical: bool
    clusters: list[ClusterNote]
    recognised: list[str]
    """The object sets that the page's own text tells of."""
    trees: list[tuple[str, list[tuple[str, bool]]]]
    """Each tree's name and lines, if they were asked for."""
    values: dict[str, Value] | None = None
    """Its record, if it shows a single item."""
    trouble: str = ""
    """Why it was not read."""

    @property
    def is_single(self) -> bool:
        return self.verdict.label == "detail" or self.seen.opinion.detail > 0.5

    @property
    def may_be_single(self) -> bool:
        return self.is_single or self.seen.opinion.detail > max(self.seen.opinion.srp, 0.03)

    @property
    def relevant(self) -> bool:
        return self.verdict.has_items or self.searches_vertical

    @property
    def line(self) -> dict[str, Any]:
        values = self.values
        return {
            "url": self.url,
            "label": self.verdict.label,
            "confidence": round(self.verdict.confidence, 3),
            "labelled_by": self.verdict.labelled_by,
            "vertical": self.verdict.vertical,
            "relevant": self.relevant,
            "detail_links": self.detail_links,
            "next_page": self.next_page,
            "forms": [{"type": kind} for kind in self.forms],
            "record": None if values is None else {name: it.value for name, it in values.items()},
        }


class _Read(NamedTuple):
    """What is kept of a page until its site has been learned."""

    finding: Finding
    referrals: list[tuple[Referral, list[str]]]
    cards: dict[str, str]
    url: str
    html: bytes
    clues: Clues | None


def inspect_pages(
    pages: Iterable[Saved], judge: Judge, *, trees: bool = False, workers: int = 0
) -> list[Finding]:
    pages_read = list(on_cores(partial(_read, brief=judge.brief, trees=trees), pages, workers))
    cards = {key: card for page in pages_read for key, card in page.cards.items()}
    by_site: defaultdict[str, dict[int, _Read]] = defaultdict(dict)
    for number, page in enumerate(pages_read):
        by_site[site_of(page.url)][number] = page
    findings: dict[int, Finding] = {}
    for its in by_site.values():
        findings |= zip(its, _together(list(its.values()), cards, judge), strict=True)
    return [findings[number] for number in range(len(pages_read))]


def _read(saved: Saved, brief: Brief, trees: bool) -> _Read:
    judge, url, trouble = judge_of(brief), resolve(saved.url, "") or LOCAL + "page", ""
    html = saved.html.encode(errors="replace")
    try:
        reading = read(url, html, judge)
    except Unreadable as error:
        reading, trouble = read(url, "", judge), str(error)
    referrals = [
        (Referral(it.score, it.name), [url_key(card.url) for card in it.cards])
        for it in reading.clusters
    ]
    finding = replace(_finding(saved, reading, judge, trees=trees), trouble=trouble)
    cards, clues = reading.said_of_items(judge), clues_of(reading, judge)
    return _Read(finding, referrals, cards, reading.page.url, pack(html), clues)


def _together(pages: list[_Read], cards: dict[str, str], judge: Judge) -> list[Finding]:
    """The pages of one site."""
    findings = [page.finding for page in pages]
    if len(pages) >= ENOUGH_TO_LEARN:
        machine = machine_for(judge)
        for referral, keys in (pair for page in pages for pair in page.referrals):
            machine.refer(referral, keys)
        machine.replay(finding.seen for finding in findings)
        machine.finish()
        if machine.model:
            findings = [
                replace(it, verdict=machine.label(it.seen) or it.verdict) for it in findings
            ]
    singles = defaultdict(list)
    for number, finding in enumerate(findings):
        if finding.may_be_single:
            singles[finding.verdict.vertical or judge.vertical].append(number)
    for vertical, its in singles.items():
        schema = schema_of(judge.catalogue, vertical)
        for number, values in zip(
            its, _records([pages[n] for n in its], cards, schema), strict=True
        ):
            facts = [it for it in values if it in schema.fields and it not in COMMON]
            if findings[number].is_single or len(facts) >= ENOUGH_FACTS:
                findings[number] = replace(findings[number], values=values)
    return findings


def _records(
    pages: list[_Read], cards: dict[str, str], schema: Schema
) -> Iterator[dict[str, Value]]:
    def sheet_of(page: _Read) -> Sheet:
        if page.clues and page.clues.vertical == schema.ontology.name:
            sheet = Sheet.decoded(unpack(page.clues.sheet))
        else:
            sheet = Sheet.read(page.url, unpack(page.html), schema)
        return sheet.with_card(cards.get(url_key(page.url)))

    extractor = Extractor(schema, list(map(sheet_of, spread(pages))))
    return map(extractor.values, map(sheet_of, pages))


def _finding(saved: Saved, reading: Reading, judge: Judge, *, trees: bool) -> Finding:
    def shown(url: str) -> str:
        return saved.folder + url.removeprefix(LOCAL) if url.startswith(LOCAL) else url

    page, judgement, opinion = reading.page, reading.judgement, reading.seen.opinion
    chosen = set(reading.detail_links)
    return Finding(
        url=shown(saved.url),
        title=page.title,
        seen=reading.seen,
        verdict=lone_verdict(opinion, judge.vertical),
        detail_links=[shown(link) for link in reading.detail_links if opinion.on_topic > 0.01],
        next_page=page.pager.next_page and shown(page.pager.next_page),
        forms=[form.type for form in page.forms],
        searches_vertical=any(looks_relevant for _, looks_relevant in judgement.searches),
        clusters=[
            ClusterNote(c.name, c.score, len(c.cards), c.cards[0].url in chosen)
            for c in reading.clusters[:4]
        ],
        recognised=judgement.measures.told(OWN, judgement.ontology),
        trees=_trees(judgement, judge) if trees else [],
    )


def _trees(judgement: Judgement, judge: Judge) -> list[tuple[str, list[tuple[str, bool]]]]:
    asked = [(MANY, None), (ONE, None), *((FORM, form) for form, _ in judgement.searches)]
    return [
        (name, list(draw(judge.tree(name, judgement.ontology), judgement.heuristics(name, form))))
        for name, form in asked
    ]
