"""``scrapy crawl adc``: find and label the detail pages of the seeds' sites."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from adcrawl.configure import brief_from, configure_crawl
from adcrawl.frontier.queue import Link
from adcrawl.items import VisitItem
from adcrawl.middlewares import Refused, explain
from adcrawl.page.urls import resolve
from adcrawl.signals import site_ended, site_opened
from adcrawl.sites.plan import Job, Plan, make_plan
from adcrawl.sites.readers import Readers
from adcrawl.sites.report import Miss
from adcrawl.sites.site import Site, Visit
from adcrawl.verticals import AUTO

MANY_SITES = 10
"""With no delay, so many will keep workers busy: they can start up while Scrapy does."""
Output = list[Request | VisitItem]


class AdcSpider(Spider):
    name = "adc"

    def __init__(self, plan: Plan, open_sites: int, workers: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.plan = plan
        self._waiting = iter(plan.jobs)
        self._open: dict[Site, None] = {}
        self._room = asyncio.Semaphore(open_sites)
        self._readers = Readers(workers)
        self._any_crawled = False

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        configure_crawl(settings)

    @staticmethod
    def make_plan(settings: BaseSettings, arguments: dict[str, Any]) -> Plan:
        store = Path(settings["ADC_STORE"]).expanduser().absolute()
        brief = brief_from(settings, arguments.get("vertical") or AUTO)
        return make_plan(arguments.get("seeds"), brief, store)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        plan = kwargs.pop("plan", None) or cls.make_plan(crawler.settings, kwargs)
        open_sites = max(crawler.settings.getint("ADC_OPEN_SITES"), 1)
        spider = super().from_crawler(
            crawler, plan, open_sites, crawler.settings.getint("ADC_WORKERS"), **kwargs
        )
        if len(plan.jobs) >= MANY_SITES and not crawler.settings.getfloat("DOWNLOAD_DELAY"):
            spider._readers.start()
        crawler.signals.connect(spider._on_site_ended, site_ended)
        crawler.signals.connect(spider._on_idle, signals.spider_idle)
        return spider

    async def start(self) -> AsyncIterator[Request | VisitItem]:
        for _ in self.plan.jobs:
            await self._room.acquire()
            site = self._open_site(next(self._waiting))
            for output in list(self._requests(site)) or [VisitItem(site, None)]:
                yield output

    async def parse(self, response: Response, site: Site, link: Link) -> Output:
        """Read the page, cluster its links, and ask for the likeliest detail pages first."""
        if response.status >= 300:
            miss = Miss.DEAD if response.status in (404, 410) else Miss.ERROR
            why = f"its start page answers HTTP {response.status}"
            return self._after(site, site.missed(link, miss, why))
        if not isinstance(response, HtmlResponse):
            return self._after(site, site.missed(link, Miss.NOT_HTML, "its start page is not HTML"))
        url = resolve(response.url, "") or link.url
        try:
            page = await self._readers.summarise(url, _in_utf8(response), site.job.judge)
        except Exception:  # one page that breaks a parser must not stall its site
            self.logger.exception("Cannot read %s", url)
            return self._after(
                site, site.missed(link, Miss.UNREADABLE, "its start page is unreadable")
            )
        robots = [value.decode("latin-1") for value in response.headers.getlist("X-Robots-Tag")]
        return self._after(site, site.arrived(link, page, robots))

    def closed(self, reason: str) -> None:
        self._readers.close()

    def unfinished(self) -> Iterator[Site]:
        """The sites that a stopped run leaves: those open, then those that it never reached."""
        yield from list(self._open)
        yield from map(self._open_site, self._waiting)

    def _failed(self, failure: Failure) -> Output:
        site, link = (failure.request.cb_kwargs[name] for name in ("site", "link"))  # type: ignore[attr-defined]
        error = failure.value
        if isinstance(error, Refused):
            visit = site.missed(link, error.miss, str(error))
        else:
            visit = site.missed(link, Miss.ERROR, explain(error or Exception()))
        return self._after(site, visit)

    def _after(self, site: Site, visit: Visit) -> Output:
        return [*self._requests(site), VisitItem(site, visit)]

    def _requests(self, site: Site) -> Iterator[Request | VisitItem]:
        explorer = site.explorer
        for link in site.take():
            meta = {
                "depth": link.depth,
                "adc_scope": explorer.scope,
                "adc_delay": site.job.seed.delay,
                "adc_claim": partial(explorer.frontier.claim, via=link),
            }
            arguments = {"site": site, "link": link}
            try:
                yield Request(
                    link.url, self.parse, meta=meta, errback=self._failed, cb_kwargs=arguments
                )
            except ValueError as error:  # a browser takes some addresses that Scrapy does not
                yield VisitItem(site, site.missed(link, Miss.ERROR, str(error)))

    def _open_site(self, job: Job) -> Site:
        budget = job.seed.max_pages
        site = Site(
            job,
            budget=self.settings.getint("ADC_MAX_PAGES") if budget is None else budget,
            window=self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            clock=partial(datetime.now, UTC),
        )
        self._open[site] = None
        self.crawler.signals.send_catch_log(site_opened, site=site)
        return site

    def _on_site_ended(self, site: Site) -> None:
        del self._open[site]
        self._any_crawled |= site.report.fetched > 0 and not site.report.failure
        self._room.release()

    def _on_idle(self) -> None:
        if not self._any_crawled:
            raise CloseSpider("no_site_crawled", error=True)


def _in_utf8(response: HtmlResponse) -> bytes:
    if response.encoding == "utf-8":
        return response.body.removeprefix(BOM_UTF8)
    return response.text.encode(errors="replace")
