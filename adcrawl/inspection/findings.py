"""What is found on each of a batch of pages. The pages of one site are judged together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from adcrawl.classify.judge import Judge, Judgement
from adcrawl.classify.measures import OWN
from adcrawl.classify.trees import FORM, MANY, ONE, draw
from adcrawl.discovery.evidence import Observation, Referral
from adcrawl.discovery.machine import STEPS, Machine, Verdict, lone_verdict
from adcrawl.extract import SAMPLE, Extractor, Schema, Sheet, Value, schema_of
from adcrawl.frontier.identity import site_of, url_key
from adcrawl.inspection.sources import LOCAL, Saved
from adcrawl.page import Unreadable
from adcrawl.page.urls import resolve
from adcrawl.sites.reading import Reading, read
from adcrawl.store.values import pack, unpack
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


def inspect_pages(pages: Iterable[Saved], judge: Judge, *, trees: bool = False) -> list[Finding]:
    findings: list[Finding] = []
    machines: defaultdict[str, Machine] = defaultdict(
        lambda: Machine(judge.vertical, judge.familiar)
    )
    by_site = defaultdict(list)
    bodies: list[tuple[str, bytes]] = []
    cards: dict[str, str] = {}
    for saved in pages:
        url, trouble = resolve(saved.url, "") or LOCAL + "page", ""
        try:
            reading = read(url, saved.html, judge)
        except Unreadable as error:
            reading, trouble = read(url, "", judge), str(error)
        site = site_of(reading.page.url)
        for cluster in reading.clusters:
            keys = [url_key(card.url) for card in cluster.cards]
            machines[site].refer(Referral(cluster.score, cluster.name), keys)
        cards |= reading.said_of_items(judge)
        bodies.append((reading.page.url, pack(saved.html.encode(errors="replace"))))
        by_site[site].append(len(findings))
        findings.append(replace(_finding(saved, reading, judge, trees=trees), trouble=trouble))
    for site, numbers in by_site.items():
        if len(numbers) >= ENOUGH_TO_LEARN:
            machine = machines[site]
            machine.replay(findings[number].seen for number in numbers)
            machine.finish()
            for number in numbers:
                if machine.model and (verdict := machine.label(findings[number].seen)):
                    findings[number] = replace(findings[number], verdict=verdict)
        singles = defaultdict(list)
        for number in numbers:
            if (finding := findings[number]).may_be_single:
                singles[finding.verdict.vertical or judge.vertical].append(number)
        for vertical, its in singles.items():
            schema = schema_of(judge.catalogue, vertical)
            found = _records([bodies[n] for n in its], cards, schema)
            for number, values in zip(its, found, strict=True):
                facts = [it for it in values if it in schema.fields and it not in COMMON]
                if findings[number].is_single or len(facts) >= ENOUGH_FACTS:
                    findings[number] = replace(findings[number], values=values)
    return findings


def _records(
    bodies: list[tuple[str, bytes]], cards: dict[str, str], schema: Schema
) -> Iterator[dict[str, Value]]:
    """Of the detail pages of one site."""

    def sheet_of(number: int) -> Sheet:
        url, html = bodies[number]
        return Sheet.read(url, unpack(html), schema).with_card(cards.get(url_key(url)))

    sample = {n: sheet_of(n) for n in range(0, len(bodies), len(bodies) // SAMPLE + 1)}
    extractor = Extractor(schema, list(sample.values()))
    return (extractor.values(sample.get(n) or sheet_of(n)) for n in range(len(bodies)))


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
