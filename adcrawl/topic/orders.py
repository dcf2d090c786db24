"""The orders of a topic crawl."""

from adcrawl.frontier.link import Link, Rank
from adcrawl.frontier.order import BreadthFirst, Learned, Order


class BestFirst(BreadthFirst):
    def _priority(self, link: Link) -> tuple[float, float]:
        return link.rank is not Rank.SEED, -link.score


class GapWeighted(Learned):
    """Equation 37: a lesson counts by d = (1/g)^(1/(1+g)), where g is the gap, in links, since the
    last relevant page. The thesis writes the reward for g, for which d is undefined at 0."""

    def _weight(self, link: Link) -> float:
        gap = max(link.gap, 1)
        return float((1 / gap) ** (1 / (1 + gap)))


ORDERS: dict[str, type[Order]] = {
    "best": BestFirst,
    "tfidf": BestFirst,
    "qlearning": Learned,
    "gap": GapWeighted,
    "breadth": BreadthFirst,
}
