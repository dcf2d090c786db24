"""One site's part of a topic crawl: best first, and tunnelling through the irrelevant (2.3)."""

import json
from collections.abc import Callable, Iterator, Sequence

from adcrawl.frontier.link import Link, Rank
from adcrawl.frontier.order import NAMES_VERTICAL
from adcrawl.frontier.queue import Frontier
from adcrawl.frontier.scope import Scope
from adcrawl.frontier.traps import first_words
from adcrawl.page.prose import Prose
from adcrawl.page.steady import without_tokens
from adcrawl.store.values import digest
from adcrawl.topic.orders import ORDERS
from adcrawl.topic.relevance import RELEVANT, Frame, address_words
from adcrawl.topic.study import Study

CAPACITY = 300_000


class Walk:
    def __init__(
        self,
        study: Study,
        scope: Scope,
        seeds: Sequence[str],
        holds: Callable[[Link], bool] = lambda _: False,
    ) -> None:
        self._study, self.scope, self.frame = study, scope, Frame()
        self.frontier = Frontier(
            scope,
            CAPACITY,
            ORDERS[study.method.order](),
            lambda link: link.gap > study.method.tunnel or holds(link),
        )
        for url in seeds:
            self.frontier.add(url, 0, Rank.SEED)
        self._listed: dict[str, float] = {}

    def is_copy(self, page: Prose) -> bool:
        """Of a page at another address."""
        text = json.dumps([page.title, page.heading, page.paragraphs, page.tables, page.listed])
        likeness = without_tokens(json.dumps([page.title, page.heading, page.listed[:3]]))
        prints = (digest(text.encode()),) if page.paragraphs or page.listed else ()
        return self.frontier.twin(page.url, prints, likeness) is not None

    def follow(self, link: Link, page: Prose, *, is_users: bool) -> list[str]:
        """Queue a page's links. Gives those to other sites that look relevant."""
        study = self._study
        self.frame.add(page)
        study.add(page, self.frame, is_seed=is_users and link.rank is Rank.SEED)
        relevance = study.glance(page, self.frame, self._listed.get(link.url, 0))
        name = study.topic.name(page, self.frame)
        self._listed |= {url: name for url in page.listed if name > self._listed.get(url, 0)}
        link.is_item = relevance >= RELEVANT
        words = first_words(" ".join(page.paragraphs))
        link.is_fruitful = (
            self.frontier.traps.is_news(link, words) or link.is_item or bool(page.listed and name)
        )
        if study.method.order == "tfidf":
            relevance = study.tfidf(" ".join([page.title, *page.paragraphs]), page.language)
        away = list(self._queue(link, page, relevance)) if link.explore else []
        self.frontier.settle(link, float(link.is_item))
        return away

    def _queue(self, parent: Link, page: Prose, relevance: float) -> Iterator[str]:
        study, share = self._study, self._study.method.parent_share
        listed, pager = set(page.listed), set(page.pager)
        for url, (place, text) in page.links.items():
            said = f"{text} | {address_words(url)}"
            is_plain = study.method.order == "tfidf"
            own = (study.tfidf if is_plain else study.topic.match)(said, page.language)
            if not self.scope.has(url):
                yield from [url] * (study.topic.match(said, page.language) >= 1)
                continue
            is_led = url in pager and parent.is_item
            rank = (
                Rank.ITEM
                if own >= RELEVANT or self._listed.get(url, 0) >= RELEVANT
                else Rank.PAGER
                if is_led
                else Rank.OTHER
            )
            looks = (
                f"{place}\t{NAMES_VERTICAL * (own >= RELEVANT)} {text.lower() * (len(text) < 25)}"
            )
            link = self.frontier.add(url, parent.depth + (url not in pager), rank, parent, looks)
            if link is None or link.taken:
                continue
            # A relevant page speaks for what it lists, but hardly for its other links.
            is_its_own = is_plain or url in listed or url in pager
            score = (1 - share) * own + share * relevance * is_its_own
            gap = 1 if parent.is_item or own >= RELEVANT else parent.gap + (url not in pager)
            if score > link.score or gap < link.gap or not link.gap:
                link.score, link.gap = max(score, link.score), min(gap, link.gap or gap)
                self.frontier.requeue([link])
