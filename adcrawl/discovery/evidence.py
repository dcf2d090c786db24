"""Weigh a site's pages together: one page can mislead the general models, its template seldom.

The bias and the weights down to LIKE_BEST_WEIGHT are a logistic regression's, rounded, on training
sites judged by models that had not seen them. The other constants are chosen, not fitted.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adcrawl.classify.general import OFF_TOPIC, Opinion
from adcrawl.classify.site import token_table
from adcrawl.discovery.links import PLAUSIBLE
from adcrawl.page.template import Tokens
from adcrawl.verticals.heuristics import Floats

SIBLING_SHARE = 0.55
"""How far a page is judged by the other pages of the link cluster that led to it."""
CARD_WEIGHT = 0.08
"""For the look of the cards that link to the template."""
SIZE_WEIGHT, FULL_SIZE = 0.7, 10
"""For how many pages share it: a catalogue has many."""
BEST_WEIGHT = 0.45
"""Against it, for the site's likeliest template: beside real listings, a look-alike is none."""
LIKE_BEST_WEIGHT = 0.45
"""For its likeness to that one, as a template for lets has to that for sales."""
LIST_WEIGHT = 8
"""Against a page that looks far more like a list than others of its template do."""
SURE = 1.5
"""The log odds above which a page, seen alone, is plainly an item's."""
DISAGREEMENT = 3.5
"""The gap in log odds at which the pages of two URL patterns plainly differ."""
BIAS = -0.95
KIN, TO_OVERTURN, CERTAIN = 0.5, 3, 9.0
"""For corrections: the likeness of one template, how many overturn a catalogue, and their odds."""


class Observation(NamedTuple):
    """What discovery keeps of a page."""

    key: str
    pattern: str
    tokens: Tokens
    opinion: Opinion
    lists: str = ""
    """The link cluster that is likeliest to hold its results."""
    terms: Tokens | None = None
    """Of its text, if the site's model is to go by that."""

    @property
    def features(self) -> Tokens:
        return self.tokens if self.terms is None else self.terms


class Referral(NamedTuple):
    """The likeliest link cluster that leads to a page."""

    score: float = 0.0
    cluster: str = ""


@dataclass(frozen=True)
class Evidence:
    """A figure for each page."""

    odds: Floats
    """Above 0 where a detail page is the likelier."""
    support: Floats
    """From 0 to 1, as more pages like it bear that out."""
    on_topic: Floats
    cards: Floats
    """The odds, by their look alone, that the cards which link to pages like it are items'."""
    vertical: str | None
    """The vertical of the site's main catalogue."""


def cut_near(odds: Floats, bar: float) -> float:
    """A threshold near the bar where few pages lie, so that it cuts no template in two."""
    shifts = np.linspace(-0.6, 0.6, 25)
    crowds = np.exp(-(((odds[:, None] - bar - shifts) / 0.15) ** 2)).sum(axis=0)
    return bar + float(shifts[np.argmin(np.log1p(crowds) + 2 * np.abs(shifts))])


def weigh(pages: Sequence[Observation], referrals: Sequence[Referral], *, auto: bool) -> Evidence:
    opinions = [page.opinion for page in pages]
    verticals = [opinion.vertical for opinion in opinions]
    same_cluster = _same([referral.cluster for referral in referrals])
    same_vertical = _same(verticals)
    likeness = _template_likeness([page.tokens for page in pages])
    kinship = likeness**2 * np.where(same_cluster, 1, 0.5) * np.where(same_vertical, 1, 0.5)
    own = _logit([opinion.detail for opinion in opinions])
    same_pattern = _pattern_likeness([page.pattern for page in pages], kinship, own)
    kinship *= same_pattern
    sizes = kinship.sum(axis=1)
    pool = kinship / sizes[:, None]

    detail = pool @ (pool @ own)
    in_cards = [referral.score >= PLAUSIBLE for referral in referrals]
    siblings = same_cluster * same_pattern * in_cards + np.eye(len(pages)) * 1e-3
    detail += SIBLING_SHARE * (siblings @ detail / siblings.sum(axis=1) - detail)
    cards = pool @ _logit([referral.score for referral in referrals])
    cards *= any(referral.cluster for referral in referrals)  # loose saved pages show no links
    odds = detail + CARD_WEIGHT * cards + SIZE_WEIGHT * np.log(np.minimum(sizes, FULL_SIZE)) + BIAS

    votes: Counter[str | None] = Counter()
    for vertical, vote in zip(verticals, np.exp(np.minimum(odds, 3)).tolist(), strict=True):
        votes[vertical] += vote
    main = votes.most_common(1)[0][0]
    if auto:
        on_topic = pool @ [vertical == main for vertical in verticals]
    else:
        # One template may show homes and cars, so a page that is sure of its own is not outvoted.
        topics = np.array([opinion.topic for opinion in opinions])
        voters = kinship * np.where(same_vertical, 1, 2 * np.minimum(topics, 0.1)[:, None])
        on_topic = voters @ topics / voters.sum(axis=1)
    # The fewer pages there are like it, the more surely a page has to be of the vertical asked for.
    support = np.minimum(sizes / FULL_SIZE, 1)
    needed = OFF_TOPIC if auto else np.minimum(OFF_TOPIC + 1 - support, 0.8)
    penalty = 3 * np.log(np.clip(on_topic / needed, 1e-3, 1))
    srp = np.array([opinion.srp for opinion in opinions])
    odds += penalty - LIST_WEIGHT * np.maximum(srp - pool @ srp - 0.3, 0)
    best = np.argsort(odds)[-3:]
    odds += LIKE_BEST_WEIGHT * likeness[:, best].mean(axis=1)
    odds -= BEST_WEIGHT * max((detail + penalty)[best].mean(), -1)
    # Where the items share no template, as academics' own pages do not, each speaks for itself.
    is_sure = own + penalty > SURE
    untemplated = (is_sure & (support < 0.5)).sum() / (is_sure.sum() + 3)
    odds += min(untemplated * 1.5, 1) ** 2 * (1 - support) * (own + penalty - odds)
    return Evidence(odds, support, on_topic, cards, main)


def corrected(
    evidence: Evidence, pages: Sequence[Observation], labels: Mapping[str, str]
) -> Evidence:
    """A user's label holds for the pages of the same template and URL pattern too, unless
    another contradicts it. It takes several to overturn the site's main catalogue."""
    said = np.array([{None: 0, "detail": 1}.get(labels.get(page.key), -1) for page in pages])
    kin = (_template_likeness([page.tokens for page in pages]) > KIN) & _same(
        [page.pattern for page in pages]
    )
    ayes, noes = kin @ (said > 0).astype(int), kin @ (said < 0).astype(int)
    is_item = evidence.odds > 0
    is_main = kin @ is_item.astype(int) > is_item.sum() / 2
    spread = ((ayes > 0) & (noes == 0)) * 1 - (
        (ayes == 0) & (noes >= np.where(is_main, TO_OVERTURN, 1))
    )
    said = np.where(said, said, spread)
    odds = np.where(said, said * CERTAIN, evidence.odds)
    return replace(evidence, odds=odds, cards=np.where(said > 0, CERTAIN, evidence.cards))


def _pattern_likeness(patterns: list[str], kinship: Floats, own: Floats) -> Floats:
    """Two URL patterns count less for each other, and not at all where their pages plainly
    differ: a site may show its items and its articles in one template."""
    same = _same(patterns)
    peers = kinship * same
    typical = peers @ own / (peers.sum(axis=1) + 1)
    return np.where(same, 1, 0.3 * np.exp(-(((typical[:, None] - typical) / DISAGREEMENT) ** 4)))


def _template_likeness(pages: Sequence[Tokens]) -> Floats:
    """Jaccard similarity, in which rare tokens count more and the site's frame not at all."""
    _, table = token_table(pages)
    counts = table.sum(axis=0)
    shares = counts / len(pages)
    weights = np.log1p(1 / shares) * np.clip((1 - shares) * 10, 0, 1)
    weights[counts == 1] = 0.3  # mostly the page's own content, which is no part of a template
    telling = np.flatnonzero((counts > 1) & (weights > 0))
    shared = table[:, telling].astype(np.float32).toarray()
    common = (shared * weights[telling].astype(np.float32)) @ shared.T
    own = table @ weights
    np.fill_diagonal(common, own)
    return (common + 0.5) / (own[:, None] + own - common + 0.5)  # type: ignore[no-any-return]


def _same(values: Sequence[object]) -> NDArray[np.bool_]:
    numbers: dict[object, int] = {}
    coded = np.array([numbers.setdefault(value, len(numbers)) for value in values])
    return np.asarray(coded[:, None] == coded)


def _logit(probabilities: list[float]) -> Floats:
    clipped = np.clip(probabilities, 0.01, 0.995)
    return np.asarray(np.log(clipped / (1 - clipped)))
