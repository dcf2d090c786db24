"""The ADC state machine of one site (thesis, 3.2). It does no I/O: events in, decisions out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Set
from enum import StrEnum
from statistics import median
from typing import NamedTuple, Protocol

import numpy as np

from adcrawl.classify.general import OFF_TOPIC, Opinion
from adcrawl.classify.site import SiteModel, confidence, fit_site_model
from adcrawl.discovery.evidence import (
    CERTAIN,
    Evidence,
    Observation,
    Referral,
    corrected,
    cut_near,
    weigh,
)
from adcrawl.discovery.links import LIKELY
from adcrawl.page.template import Tokens
from adcrawl.verticals import AUTO


class State(StrEnum):
    EXPLORING = "exploring"
    """No cards of items seen yet. Pages are held."""
    SAMPLING = "sampling"
    """Fetching a cluster's pages to confirm it. Pages are held."""
    TRAINED = "trained"
    FALLBACK = "fallback"
    """Nothing to learn from, so the general model labels."""


class Model(Protocol):
    def margin(self, page: Tokens) -> float:
        """Above 0 for a detail page."""


class Step(NamedTuple):
    """What it takes to train: so many examples, the positives with at least so much evidence."""

    positives: int
    negatives: int
    bar: float
    cards: float = -np.inf
    """And linked from cards that look at least so much like items'."""


STEPS = (Step(5, 5, 0.2), Step(3, 3, 0.2), Step(2, 1, 0.2), Step(5, 1, -0.1, cards=-1))
"""The thesis' five and five; the lower steps are taken when the site has no more to show."""
UNFAMILIAR_STEP, UNFAMILIAR_NAMED_STEP = Step(5, 1, -1.2, cards=-2.5), Step(5, 1, -1.3, cards=-4.3)
"""One more for a vertical that the models have seen little of, and so underrate: lower still if
the user has said that the site lists it."""
CORRECTED_STEP = Step(1, 1, CERTAIN, cards=CERTAIN)
SPREAD = 0.7
"""Pages within this much of a site's best are of its catalogue too, even if below the bar."""
DOUBT = 1.0
"""A page with few like it is no example of either kind unless this far below the bar."""
LINKED_PAGE_WEIGHT = 3
MEMBERS_KEPT = 30
"""A cluster is judged by those of its first links that are in the sample."""
FIRST_PAGES, PAGES_A_CLUSTER, MAX_SAMPLE = 100, 10, 800
"""The sample has a site's first pages, some of each cluster, and those that the model doubts."""


class Verdict(NamedTuple):
    label: str
    confidence: float
    labelled_by: str
    vertical: str | None
    has_items: bool
    """It shows items of the vertical, if only a few on the side."""


class ClusterVerdict(NamedTuple):
    accepted: bool
    reason: str
    sampled: int

    @property
    def is_settled(self) -> bool:
        return self.accepted or self.sampled >= 3


class Machine:
    def __init__(self, vertical: str, familiar: Set[str]) -> None:
        self._familiar = familiar
        self.state = State.EXPLORING
        self.model: Model | None = None
        self.fit: Callable[[list[Tokens], list[Tokens]], Model] = fit_site_model
        self.clusters: dict[str, ClusterVerdict] = {}
        self.corrections: dict[str, str] = {}
        """A user's labels, by key."""
        self._referrals: dict[str, Referral] = {}
        self.vertical = None if vertical == AUTO else vertical
        self._auto = vertical == AUTO
        self._sample: dict[str, Observation] = {}
        self._strata: Counter[tuple[str, str]] = Counter()
        self._members: defaultdict[str, set[str]] = defaultdict(set)
        self._patterns: Counter[str] = Counter()
        self._odds: dict[str, float] = {}
        self._news = self._taken = 0
        self._is_stale = False

    def refer(self, referral: Referral, keys: list[str]) -> None:
        """A cluster links to these pages."""
        known, members = self._referrals, self._members[referral.cluster]
        members.update(keys[: max(MEMBERS_KEPT - len(members), 0)])
        # Scores waver from page to page; only a clear gain is worth recording.
        better = [k for k in keys if k not in known or known[k].score + 0.05 < referral.score]
        known.update(dict.fromkeys(better, referral))
        if better and referral.score >= LIKELY:
            self._is_stale = True
            if self.state is State.EXPLORING:
                self.state = State.SAMPLING

    def observe(self, page: Observation) -> None:
        stratum = self.referral(page.key).cluster, page.pattern
        is_news = self._is_news(page)
        is_wanted = len(self._sample) < FIRST_PAGES or self._strata[stratum] < PAGES_A_CLUSTER
        is_known = page.key in self._sample or page.key in self.corrections
        if is_known or ((is_wanted or is_news) and self._has_room(page)):
            self._patterns[page.pattern] += page.key not in self._sample
            self._sample[page.key] = page
            self._strata[stratum] += 1
            self._news += is_news
            self._taken += 1
            self._is_stale = True

    def replay(self, pages: Iterable[Observation]) -> None:
        for page in pages:
            self.observe(page)
            self.learn()

    def reuse(
        self, model: SiteModel, clusters: dict[str, ClusterVerdict], vertical: str | None
    ) -> None:
        """Take up what an earlier pass learned, without the pages that it learned from."""
        self.state, self.model, self.clusters = State.TRAINED, model, clusters
        self.vertical = vertical

    def start_over(self) -> None:
        self.state, self.model, self.clusters = State.SAMPLING, None, {}

    def is_surprised(self, page: Observation, before: Observation | None) -> bool:
        """The model doubts a page, and did not the last time; or takes it for something else."""
        if (
            before
            and self.model
            and self.model.margin(page.features) * self.model.margin(before.features) < 0
        ):
            return True
        return self._is_news(page) and not (before and self._is_news(before))

    def forget(self, key: str) -> None:
        if page := self._sample.pop(key, None):
            self._patterns[page.pattern] -= 1
            self._is_stale = True

    def learn(self) -> bool:
        """Train, or train again, if enough has turned up. Returns whether the model is new."""
        if self._news < max(STEPS[0].positives, self._taken // 4):
            return False
        return self._review(is_last=False)

    def finish(self) -> None:
        """No more pages will come, so make the best of those seen."""
        if (self._is_stale or not self.model) and not (self._sample and self._review(is_last=True)):
            self.state, self.model = State.FALLBACK, None

    def label(self, page: Observation) -> Verdict | None:
        """None while the page has to be held."""
        if label := self.corrections.get(page.key):
            is_items = label != "other"
            return Verdict(label, 1, "user", self.vertical if is_items else None, is_items)
        if self.model:
            detail, source = confidence(self.model.margin(page.features)), "site_model"
        elif self.state is not State.FALLBACK:
            return None
        elif page.key in self._odds:
            detail, source = confidence(self._odds[page.key]), "general_model"
        else:
            return lone_verdict(page.opinion, self.vertical or AUTO)
        srp = _srp(page.opinion)
        # The linked-page check (Xu and Embley, 6.2): a list is of items if it links to some.
        cluster = self.clusters.get(page.lists)
        if cluster and cluster.accepted:
            verdict = _verdict(detail, srp ** (1 / LINKED_PAGE_WEIGHT), source, self.vertical)
            return verdict._replace(has_items=True)
        if cluster and cluster.is_settled:
            srp /= LINKED_PAGE_WEIGHT
        return _verdict(detail, srp, source, self.vertical)

    def referral(self, key: str) -> Referral:
        return self._referrals.get(key) or Referral()

    def hand_on(self, key: str, moved_to: str) -> None:
        """The links that lead to an address lead also to where it redirects."""
        self.refer(self.referral(key), [moved_to])

    def _is_news(self, page: Observation) -> bool:
        """Could the page change what is believed?"""
        opinion, referral = page.opinion, self.referral(page.key)
        if not self.model:
            return True
        margin = self.model.margin(page.features)
        if margin > 0:
            return margin < 0.5 or opinion.detail < 0.05
        return margin > -0.5 or min(opinion.detail + referral.score / 4, opinion.topic) > 0.6

    def _has_room(self, page: Observation) -> bool:
        """A full sample still takes a likely item, or a page of a pattern that it hardly has, in
        place of a page of its commonest pattern."""
        if len(self._sample) < MAX_SAMPLE:
            return True
        patterns = self._patterns
        if page.opinion.detail < 0.3 and patterns[page.pattern] >= PAGES_A_CLUSTER:
            return False
        commonest = patterns.most_common(1)[0][0]
        spare = (
            k
            for k, p in self._sample.items()
            if p.pattern == commonest and k not in self.corrections
        )
        self.forget(next(spare, ""))
        return True

    def _could_be_ours(self, opinion: Opinion) -> bool:
        return opinion.topic > 0.6 or opinion.vertical not in self._familiar - {self.vertical}

    def _steps(self) -> tuple[Step, ...]:
        if self.vertical in self._familiar:
            return STEPS
        return *STEPS, UNFAMILIAR_STEP if self._auto else UNFAMILIAR_NAMED_STEP

    def _train(self, positives: list[Observation], negatives: list[Observation]) -> None:
        sides = ([page.features for page in side] for side in (positives, negatives))
        self.state, self.model = State.TRAINED, self.fit(*sides)

    def _review(self, *, is_last: bool) -> bool:
        pages = list(self._sample.values())
        referrals = [self.referral(page.key) for page in pages]
        evidence = weigh(pages, referrals, auto=self._auto)
        if self.corrections:
            evidence = corrected(evidence, pages, self.corrections)
        self._news = 0
        margins = evidence.odds - STEPS[0].bar * (1 - evidence.support)
        self._odds = dict(zip(self._sample, margins.tolist(), strict=True))
        if self._auto:
            self.vertical = evidence.vertical
        for step in (*self._steps(), CORRECTED_STEP) if is_last else STEPS[:1]:
            eligible = evidence.cards >= step.cards
            if step.bar < 0:  # a low bar is no reason to take another vertical's items
                eligible &= [self._could_be_ours(page.opinion) for page in pages]
            best = np.sort(evidence.odds[eligible])[-step.positives :]
            if len(best) < step.positives or best[0] < step.bar:
                continue
            cut = cut_near(evidence.odds, min(STEPS[0].bar, float(best[0]) - SPREAD))
            is_positive = (evidence.odds >= cut) & eligible
            positives = [pages[n] for n in np.flatnonzero(is_positive)]
            is_negative = evidence.odds < cut - DOUBT * (1 - evidence.support)
            negatives = [pages[n] for n in np.flatnonzero(is_negative)]
            if len(positives) >= step.positives and len(negatives) >= step.negatives:
                self._train(positives, negatives)
                self.clusters = _judge_clusters(pages, self._members, evidence, cut)
                self._is_stale = False
                return True
        self.clusters = _judge_clusters(pages, self._members, evidence, 0)
        return False


def lone_verdict(opinion: Opinion, vertical: str) -> Verdict:
    """The label of a page with nothing else of its site to go by."""
    named = opinion.vertical if vertical == AUTO else vertical
    return _verdict(opinion.detail * opinion.on_topic, _srp(opinion), "general_model", named)


def _srp(opinion: Opinion) -> float:
    """How surely it is a result page, if it is no detail page."""
    return opinion.srp / max(1 - opinion.detail, 0.5) * opinion.on_topic


def _verdict(detail: float, srp: float, source: str, vertical: str | None) -> Verdict:
    if detail > 0.5:
        return Verdict("detail", detail, source, vertical, True)
    if srp > 0.5:
        return Verdict("srp", srp * (1 - detail), source, vertical, True)
    return Verdict(
        "other", (1 - srp) * (1 - detail), source, None, detail + srp * (1 - detail) > 0.5
    )


def _judge_clusters(
    pages: list[Observation], members: dict[str, set[str]], evidence: Evidence, bar: float
) -> dict[str, ClusterVerdict]:
    places = {page.key: place for place, page in enumerate(pages)}
    odds, on_topic = evidence.odds.tolist(), evidence.on_topic.tolist()
    verdicts = {}
    for name, keys in members.items():
        if not name or not (numbers := [places[key] for key in keys if key in places]):
            continue
        accepted = median(odds[n] for n in numbers) >= bar
        if accepted:
            reason = "its pages share a template and each shows one item"
        elif median(pages[n].opinion.srp for n in numbers) > 0.5:
            reason = "its pages are lists"
        elif median(on_topic[n] for n in numbers) < OFF_TOPIC:
            reason = "its pages are about something else"
        else:
            reason = "its pages do not each show one item"
        verdicts[name] = ClusterVerdict(accepted, reason, len(numbers))
    return verdicts
