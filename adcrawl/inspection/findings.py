"""What is found on each of a batch of pages. The pages of one site are judged together."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from adcrawl.classify.general import Judge
from adcrawl.classify.measures import FORMS, OWN
from adcrawl.discovery.evidence import OFF_TOPIC, Observation, Referral
from adcrawl.discovery.machine import STEPS, Machine, Verdict, lone_verdict
from adcrawl.extract import record_of
from adcrawl.frontier.identity import site_of, url_key
from adcrawl.inspection.sources import LOCAL, Saved
from adcrawl.page.urls import resolve
from adcrawl.sites.reading import Reading, read
from adcrawl.verticals import AUTO
from adcrawl.verticals.ontology import numbered

ENOUGH_TO_LEARN = STEPS[0].positives + STEPS[0].negatives
FORM_VARIETY = 3
"""A form searches a vertical if it names this many of its object sets, and of no other's more."""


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
    record: dict[str, Any]
    clusters: list[ClusterNote]
    recognised: list[str]
    """The object sets that the page's own text tells of."""

    @property
    def relevant(self) -> bool:
        opinion = self.seen.opinion
        has_items = opinion.detail + opinion.srp > 0.5 and opinion.topic > OFF_TOPIC
        return self.verdict.label != "other" or has_items or self.searches_vertical

    @property
    def line(self) -> dict[str, Any]:
        is_single = self.verdict.label == "detail" or self.seen.opinion.detail > 0.5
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
            "record": self.record if is_single else None,
        }


def inspect_pages(pages: Iterable[Saved], judge: Judge) -> list[Finding]:
    findings: list[Finding] = []
    machines: defaultdict[str, Machine] = defaultdict(lambda: Machine(judge.vertical))
    by_site = defaultdict(list)
    for saved in pages:
        reading = read(resolve(saved.url, "") or LOCAL + "page", saved.html, judge)
        site = site_of(reading.page.url)
        for cluster in reading.clusters:
            keys = [url_key(card.url) for card in cluster.cards]
            machines[site].refer(Referral(cluster.score, cluster.name), keys)
        by_site[site].append(len(findings))
        findings.append(_finding(saved, reading, judge))
    for site, numbers in by_site.items():
        if len(numbers) >= ENOUGH_TO_LEARN:
            machine = machines[site]
            machine.replay(findings[number].seen for number in numbers)
            machine.finish()
            for number in numbers:
                if verdict := machine.label(findings[number].seen):
                    findings[number] = replace(findings[number], verdict=verdict)
    return findings


def _finding(saved: Saved, reading: Reading, judge: Judge) -> Finding:
    def shown(url: str) -> str:
        return saved.folder + url.removeprefix(LOCAL) if url.startswith(LOCAL) else url

    page, opinion = reading.page, reading.seen.opinion
    measures, ontology = reading.judgement.measures, reading.judgement.ontology
    in_forms = measures.fit.variety[FORMS, : judge.catalogue.verticals]
    asked = in_forms.max() if judge.vertical == AUTO else in_forms[ontology]
    object_sets = numbered(judge.catalogue.ontologies)
    told = sorted(set(measures.matches.telling[measures.inside[OWN], ontology].tolist()))
    chosen = set(reading.detail_links)
    return Finding(
        url=shown(saved.url),
        title=page.title,
        seen=reading.seen,
        verdict=lone_verdict(opinion, judge.vertical),
        detail_links=list(map(shown, reading.detail_links)),
        next_page=page.pager.next_page and shown(page.pager.next_page),
        forms=[form.type for form in page.forms],
        searches_vertical=bool(asked >= max(FORM_VARIETY, in_forms.max())),
        record=record_of(page),
        clusters=[
            ClusterNote(c.name, c.score, len(c.cards), c.cards[0].url in chosen)
            for c in reading.clusters[:4]
        ],
        recognised=[name for number in told if (name := object_sets[number][1].name)],
    )
