"""``scrapy crawl adc``: find and label the detail pages of the seeds' sites."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response, TextResponse
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from adcrawl.browser import Browser, NoBrowser, why_no_browser
from adcrawl.configure import brief_from, configure_crawl, resume_window, seeds_from, store_from
from adcrawl.errors import InputError
from adcrawl.frontier.link import Kind, Link, Rank
from adcrawl.frontier.order import ORDERS
from adcrawl.frontier.sitemaps import read_sitemap
from adcrawl.items import VisitItem
from adcrawl.middlewares import Refused
from adcrawl.page import Unreadable
from adcrawl.signals import site_ended, site_opened
from adcrawl.sites.answer import Answer
from adcrawl.sites.explorer import Limits
from adcrawl.sites.leads import leads_in_data
from adcrawl.sites.passes import Run
from adcrawl.sites.plan import Job, Plan, make_plan
from adcrawl.sites.readers import Readers
from adcrawl.sites.report import Miss
from adcrawl.sites.site import Site
from adcrawl.sites.summary import Content, Summary
from adcrawl.spiders.answers import answer_of, failure_of, gate_meta, is_as_stored, request_options
from adcrawl.store.values import Headers
from adcrawl.verticals import AUTO

MANY_SITES = 10
"""With no delay, so many will keep workers busy: they can start up while Scrapy does."""
Output = list[Request | VisitItem]


class AdcSpider(Spider):
    name = "adc"
    arguments = ("seeds", "seeds_url", "shard", "vertical")
    _browser: Browser

    def __init__(self, plan: Plan, run: Run, open_sites: int, workers: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.plan, self.run = plan, run
        self._waiting = iter(run.jobs)
        self._open: dict[Site, None] = {}
        self._room = asyncio.Semaphore(open_sites)
        self._readers = Readers(workers)
        self._any_crawled = not plan.jobs  # a shard may be empty

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        configure_crawl(settings)

    @staticmethod
    def make_plan(settings: BaseSettings, arguments: dict[str, Any]) -> Plan:
        if settings["ADC_ORDER"] not in ORDERS:
            raise InputError(
                f"ADC_ORDER is {settings['ADC_ORDER']!r}: choose from {', '.join(ORDERS)}"
            )
        if not 0 < settings.getfloat("ADC_STALENESS") <= 1:
            raise InputError(
                f"ADC_STALENESS is {settings['ADC_STALENESS']!r}, not a share such as 0.05"
            )
        brief = brief_from(settings, arguments.get("vertical") or AUTO)
        return make_plan(seeds_from(settings, arguments), brief, store_from(settings))

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        plan = kwargs.pop("plan", None) or cls.make_plan(crawler.settings, kwargs)
        open_sites = max(crawler.settings.getint("ADC_OPEN_SITES"), 1)
        window = resume_window(crawler.settings)
        run = Run(plan, datetime.now(UTC), window, kwargs.pop("run_name", ""))
        spider = super().from_crawler(
            crawler, plan, run, open_sites, crawler.settings.getint("ADC_WORKERS"), **kwargs
        )
        spider._browser = Browser(crawler)
        if len(plan.jobs) >= MANY_SITES and not crawler.settings.getfloat("DOWNLOAD_DELAY"):
            spider._readers.start()
        crawler.signals.connect(spider._on_site_ended, site_ended)
        crawler.signals.connect(spider._on_idle, signals.spider_idle)
        return spider

    async def start(self) -> AsyncIterator[Request | VisitItem]:
        for _ in self.plan.jobs:
            await self._room.acquire()
            site = self._open_site(next(self._waiting))
            for _ in site.begin():
                await asyncio.sleep(0)
            outputs: Output = list(self._requests(site))
            for output in outputs or [VisitItem(site, None)]:
                yield output

    async def parse(self, response: Response, site: Site, link: Link, **_: Any) -> Output:
        """Read the page, cluster its links, and ask for the likeliest detail pages first."""
        answer = answer_of(response, link)
        if is_as_stored(response):
            answer = site.stored(link, answer)
        return await self._receive(site, link, answer, response)

    async def _unanswered(self, failure: Failure) -> Output:
        asked = failure.request.cb_kwargs  # type: ignore[attr-defined]
        site, link, error = asked["site"], asked["link"], failure.value or Exception()
        if isinstance(error, Refused) and error.seconds and not link.is_guest:
            site.leave_alone(error.seconds, error.miss)
        return await self._receive(site, link, asked["journaled"] or failure_of(error, link), None)

    async def _receive(
        self, site: Site, link: Link, answer: Answer, response: Response | None
    ) -> Output:
        content: Content = None
        try:
            content = await self._read(site, link, answer)
            if isinstance(content, Summary) and answer.headers.is_rendered:
                site.rendering.note(link, content, was_shell=True)
            elif (
                isinstance(content, Summary)
                and response
                and site.rendering.is_wanted(link, content)
            ):
                answer, content = await self._render(site, link, answer, response, content)
        except Unreadable as error:
            self.logger.warning("Skipped %s: %s", answer.url, error)
            why = f"its start page is past a limit: {error}"
            answer, content = answer._replace(miss=Miss.TOO_LARGE, why=why, body=b""), None
        except Exception:  # one page that breaks a parser must not stall its site
            self.logger.exception("Cannot read %s", answer.url)
            why = "its start page is unreadable"
            answer, content = answer._replace(miss=Miss.UNREADABLE, why=why, body=b""), None
        visit = site.receive(link, answer, content)
        return [*self._requests(site), VisitItem(site, visit, is_fetched=response is not None)]

    async def _read(self, site: Site, link: Link, answer: Answer) -> Content:
        if answer.miss:
            return None
        if answer.kind is Kind.SITEMAP:
            return read_sitemap(answer.body)
        if answer.kind is Kind.DATA:
            return leads_in_data(answer.url, answer.body, link.templates or {})
        site.explorer.being_read += 1
        try:
            for request in self._requests(site) if self._readers.has_workers else ():
                self.crawler.engine.crawl(request)
            return await self._readers.summarise(
                answer.url, answer.body, site.job.judge, is_urgent=link.rank is Rank.PAGER
            )
        finally:
            site.explorer.being_read -= 1

    async def _render(
        self, site: Site, link: Link, answer: Answer, response: Response, was: Summary
    ) -> tuple[Answer, Summary]:
        shell = response.replace(
            cls=TextResponse, body=answer.body, encoding="utf-8", request=response.request
        )
        try:
            html = await self._browser.render(shell, press=was.leads.has_button)
        except NoBrowser as error:
            site.rendering.trouble, link.render = f"Chromium did not start: {error}", False
            return answer, was
        page = await self._readers.summarise(answer.url, html, site.job.judge)
        site.rendering.note(link, page, was_shell=was.is_shell)
        # That the shell is not modified would say nothing of what fills it.
        headers = Headers(robots=answer.headers.robots, is_rendered=True)
        return answer._replace(body=html, headers=headers), page

    async def closed(self, reason: str) -> None:
        self._readers.close()
        await self._browser.close()

    def unfinished(self) -> Iterator[Site]:
        """The sites that a stopped run leaves: those open, then those that it never reached."""
        yield from list(self._open)
        yield from map(self._open_site, self._waiting)

    def _requests(self, site: Site) -> Iterator[Request]:
        explorer = site.explorer
        for link, known in site.take():
            journaled, stored = (known, Headers()) if isinstance(known, Answer) else (None, known)
            meta = gate_meta(link, explorer.scope, explorer.frontier, site.job.seed.delay)
            meta["adc_answered"] = bool(journaled)
            options = request_options(link, stored, meta)
            options["cb_kwargs"] = {"site": site, "link": link, "journaled": journaled}
            try:
                yield Request(link.url, self.parse, errback=self._unanswered, **options)
            except ValueError as error:  # a browser takes some addresses that Scrapy does not
                meta["adc_answered"], options["cb_kwargs"]["journaled"] = (
                    True,
                    failure_of(error, link),
                )
                yield Request("about:blank", errback=self._unanswered, **options)

    def _open_site(self, job: Job) -> Site:
        budget = job.seed.max_pages
        limits = Limits(
            budget=self.settings.getint("ADC_MAX_PAGES") if budget is None else budget,
            window=self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            order=self.settings["ADC_ORDER"],
            no_browser=why_no_browser(self.settings),
            refresh_passes=self.settings.getint("ADC_REFRESH_PASSES"),
            staleness=self.settings.getfloat("ADC_STALENESS"),
            due_only=self.settings.getbool("ADC_DUE_ONLY"),
        )
        site = Site(job, self.run, limits, partial(datetime.now, UTC))
        self._open[site] = None
        self.crawler.signals.send_catch_log(site_opened, site=site)
        return site

    def _on_site_ended(self, site: Site) -> None:
        del self._open[site]
        self._any_crawled |= (
            bool(site.report.fetched or site.report.excuse) and not site.report.failure
        )
        self._room.release()

    def _on_idle(self) -> None:
        if not self._any_crawled:
            raise CloseSpider("no_site_crawled", error=True)
