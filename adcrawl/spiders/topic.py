"""``scrapy crawl topic``: the pages and passages that are about some keywords."""

from collections import deque
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from adcrawl.classify.judge import Brief
from adcrawl.configure import configure_topic_crawl, resume_window, seeds_from, store_from
from adcrawl.errors import InputError
from adcrawl.frontier.identity import site_of
from adcrawl.frontier.link import Link
from adcrawl.page.prose import Prose, read_pdf, read_prose
from adcrawl.signals import page_held
from adcrawl.sites.answer import Answer
from adcrawl.sites.explorer import UNLIMITED
from adcrawl.sites.plan import Job, Plan, job_for, make_plan
from adcrawl.sites.report import Miss
from adcrawl.sites.topics import TopicSite, read_keywords, topic_folder
from adcrawl.spiders.answers import answer_of, failure_of, gate_meta
from adcrawl.store.lines import stamp
from adcrawl.topic.orders import ORDERS
from adcrawl.topic.study import Method, Study
from adcrawl.topic.vectors import MODELS


class TopicPlan(NamedTuple):
    sites: Plan
    study: Study
    roam: int


class TopicSpider(Spider):
    name = "topic"
    arguments = ("seeds", "seeds_url", "shard", "keywords", "roam")

    def __init__(self, plan: TopicPlan, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.plan, self.study = plan, plan.study
        self.folder = topic_folder(plan.sites.store, list(plan.study.topic.keywords))
        self.sites: list[TopicSite] = []
        self.open_sites: set[TopicSite] = set()
        self._waiting: deque[TopicSite] = deque()
        self._known = {job.site for job in plan.sites.jobs}
        self._roams_left = plan.roam

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        configure_topic_crawl(settings)

    @staticmethod
    def make_plan(settings: BaseSettings, arguments: dict[str, Any]) -> TopicPlan:
        keywords, roam = read_keywords(arguments.get("keywords", "")), str(arguments.get("roam", 0))
        order, vectors = settings["ADC_TOPIC_ORDER"], str(settings["ADC_TOPIC_VECTORS"])
        if order not in ORDERS:
            raise InputError(f"ADC_TOPIC_ORDER is {order!r}: choose from {', '.join(ORDERS)}")
        if vectors not in (*MODELS, "none") and not Path(vectors).expanduser().is_file():
            raise InputError(
                f"ADC_TOPIC_VECTORS is {vectors!r}: give {', '.join(MODELS)}, none or a file"
            )
        if not roam.isdecimal():
            raise InputError(f"roam is {roam!r}, not a number of other sites such as 20")
        method = Method(order, vectors, settings.getint("ADC_TOPIC_TUNNEL"))
        method = method._replace(
            weights=method.weights._replace(related=settings.getfloat("ADC_TOPIC_WIDENING"))
        )
        sites = make_plan(seeds_from(settings, arguments), Brief(), store_from(settings))
        return TopicPlan(sites, Study(keywords, method), int(roam))

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        plan = kwargs.pop("plan", None) or cls.make_plan(crawler.settings, kwargs)
        spider = super().from_crawler(crawler, plan, **kwargs)
        for job in plan.sites.jobs:
            spider._add(job, None)
        crawler.signals.connect(spider._on_idle, signals.spider_idle)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        for request in self._open_more():
            yield request

    async def parse(
        self, response: Response, site: TopicSite, link: Link, **_: Any
    ) -> list[Request]:
        answer, page = answer_of(response, link), None
        try:
            if response.status < 300 and response.body.startswith(b"%PDF"):
                answer, page = answer._replace(miss=None), read_pdf(answer.url, response.body)
            elif not answer.miss:
                page = read_prose(answer.url, answer.body)
        except Exception as error:  # one page that breaks a parser must not stall its site
            self.logger.warning("Skipped %s: %s", answer.url, error)
            answer = answer._replace(miss=Miss.UNREADABLE, why="its start page is unreadable")
        if page:
            self.crawler.signals.send_catch_log(page_held)
        return await self._receive(site, link, answer, page)

    async def _unanswered(self, failure: Failure) -> list[Request]:
        asked = failure.request.cb_kwargs  # type: ignore[attr-defined]
        site, link, page = asked["site"], asked["link"], asked["stored"]
        answer = failure_of(failure.value or Exception(), link)
        return await self._receive(site, link, answer._replace(miss=None) if page else answer, page)

    async def _receive(
        self, site: TopicSite, link: Link, answer: Answer, page: Prose | None
    ) -> list[Request]:
        if answer.miss:
            self.crawler.stats.inc_value(f"adc/missed/{answer.miss.name.lower()}")
        for url in site.receive(link, answer, page):
            if self._roams_left and site_of(url) not in self._known and "@" not in site_of(url):
                self._roams_left -= 1
                self._known.add(site_of(url))
                self._add(
                    job_for(url, site.job, self.plan.sites.store), site.walk.scope.named_hosts
                )
        if self.study.is_lesson_due:
            self.study.learn()
        return [*self._requests(site), *self._open_more()]

    def _add(self, job: Job, named_hosts: frozenset[str] | None) -> None:
        budget = (
            self.settings.getint("ADC_MAX_PAGES")
            if job.seed.max_pages is None
            else job.seed.max_pages
        )
        self.sites.append(
            TopicSite(job, self.study, self.folder, budget or UNLIMITED, named_hosts=named_hosts)
        )
        self._waiting.append(self.sites[-1])

    def _open_more(self) -> Iterator[Request]:
        while self._waiting and len(self.open_sites) < max(
            self.settings.getint("ADC_OPEN_SITES"), 1
        ):
            site, now = self._waiting.popleft(), datetime.now(UTC)
            window = resume_window(self.settings)
            site.open(stamp(now), stamp(now - window) if window else "never")
            self.open_sites.add(site)
            yield from self._requests(site)

    def _requests(self, site: TopicSite) -> Iterator[Request]:
        for link, stored in site.take(self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")):
            meta = gate_meta(link, site.walk.scope, site.walk.frontier, site.job.seed.delay)
            asked = {"site": site, "link": link, "stored": stored}
            options: dict[str, Any] = {"errback": self._unanswered, "cb_kwargs": asked}
            try:
                yield Request(
                    link.url, self.parse, meta=meta | {"adc_answered": bool(stored)}, **options
                )
            except ValueError:  # a browser takes some addresses that Scrapy does not
                yield Request("about:blank", meta=meta | {"adc_answered": True}, **options)
        if not site.in_flight:
            site.close(is_finished=True)
            self.open_sites.discard(site)

    def _on_idle(self) -> None:
        if self.sites and not any(site.fetched for site in self.sites):
            raise CloseSpider("no_site_crawled", error=True)
