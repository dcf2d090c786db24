"""Adaptive document classification as the thesis has it (3.2, Figure 7)."""

from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.links import LIKELY
from adcrawl.discovery.machine import STEPS, Machine, State, Verdict


class ThesisMachine(Machine):
    """A cluster's pages are taken blindly as positives, and all others as negatives, but for result
    pages with no cluster. It trains once, at five and five, and without that finds no item."""

    def observe(self, page: Observation) -> None:
        if not self.model:
            self._sample.setdefault(page.key, page)

    def learn(self) -> bool:
        if self.model:
            return False
        pages = self._sample.values()
        positives = [it for it in pages if self.referral(it.key).score >= LIKELY]
        negatives = [
            it
            for it in pages
            if self.referral(it.key).score < LIKELY and (it.lists or it.opinion.srp <= 0.5)
        ]
        if len(positives) < STEPS[0].positives or len(negatives) < STEPS[0].negatives:
            return False
        self._train(positives, negatives)
        return True

    def finish(self) -> None:
        if not self.learn() and not self.model:
            self.state = State.FALLBACK

    def label(self, page: Observation) -> Verdict | None:
        if self.state is State.FALLBACK:
            page = page._replace(opinion=page.opinion._replace(detail=0))
        return super().label(page)
