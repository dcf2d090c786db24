"""The parts that a recipe puts into the reading of a page."""

from functools import cache, partial

from adcrawl.classify.general import Opinion
from adcrawl.classify.judge import Brief, Judge, judge_of
from adcrawl.classify.recipe import Recipe
from adcrawl.discovery.links import Cluster
from adcrawl.discovery.machine import Machine
from adcrawl.page import Card, Document, Page
from adcrawl.page.template import Tokens
from adcrawl.page.urls import address
from adcrawl.toolbox.clusterers import CLUSTERERS
from adcrawl.toolbox.learners import TextModel
from adcrawl.toolbox.static import Static, terms_of
from adcrawl.toolbox.thesis import ThesisMachine

MAX_LINKS = 500
FOUND = 0.9
"""The score of the cluster that a clusterer takes for the items."""


class Kit:
    def __init__(self, judge: Judge, recipe: Recipe) -> None:
        self._judge, self._recipe = judge, recipe
        self._static = Static.load(path) if (path := judge.static_file) else None

    def opinion(self, document: Document, general: Opinion) -> Opinion:
        static = self._static
        return static.opinion(document, self._judge.brief.vertical, general) if static else general

    def terms(self, document: Document) -> Tokens | None:
        recipe = self._recipe
        return terms_of(document, recipe, self._judge.brief.vertical) if recipe.learner else None

    def clusters(self, page: Page, opinion: Opinion, ours: list[Cluster]) -> list[Cluster]:
        if self._recipe.clusterer not in CLUSTERERS:
            return ours
        urls = list(page.links)[:MAX_LINKS] if opinion.srp > 0.5 else []
        labels = CLUSTERERS[self._recipe.clusterer]().fit(urls).labels_
        cards = {card.url: card for group in page.groups for card in group.cards}
        chosen = tuple(
            cards.get(url) or Card(url, 0, page.links[url][1], 0, 1, 0, 0, 1, False, False)
            for url, label in zip(urls, labels, strict=True)
            if label == 0
        )
        return (
            [Cluster(self._recipe.clusterer, address(chosen[0].url).pattern, FOUND, chosen)]
            if chosen
            else []
        )

    def machine(self) -> Machine:
        recipe, judge = self._recipe, self._judge
        machine = (ThesisMachine if recipe.preset else Machine)(judge.vertical, judge.familiar)
        if recipe.learner:
            machine.fit = partial(TextModel.fit, recipe)
        return machine


@cache
def kit_of(brief: Brief) -> Kit:
    assert brief.recipe is not None
    return Kit(judge_of(brief), brief.recipe)
