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
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from adcrawl.browser import Browser, NoBrowser, why_no_browser
from adcrawl.configure import brief_from, configure_crawl
from adcrawl.errors import InputError
from adcrawl.frontier.link import Kind, Link, Rank
from adcrawl.frontier.order import ORDERS
from adcrawl.frontier.sitemaps import MAX_SITEMAP_SIZE, read_sitemap
from adcrawl.items import VisitItem
from adcrawl.middlewares import Refused, explain
from adcrawl.page.clues.scripts import documents
from adcrawl.page.listed import find_listing
from adcrawl.page.urls import resolve
from adcrawl.signals import site_ended, site_opened
from adcrawl.sites.explorer import Limits
from adcrawl.sites.plan import Job, Plan, make_plan
from adcrawl.sites.readers import Readers
from adcrawl.sites.report import Miss
from adcrawl.sites.site import Site, Visit
from adcrawl.sites.summary import Summary
from adcrawl.verticals import AUTO

MANY_SITES = 10
"""With no delay, so many will keep workers busy: they can start up while Scrapy does."""
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
Output = list[Request | VisitItem]


class AdcSpider(Spider):
    name = "adc"
    _browser: Browser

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
        if settings["ADC_ORDER"] not in ORDERS:
            raise InputError(
                f"ADC_ORDER is {settings['ADC_ORDER']!r}: choose from {', '.join(ORDERS)}"
            )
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
            for output in list(self._requests(site)) or [VisitItem(site, None)]:
                yield output

    async def parse(self, response: Response, site: Site, link: Link) -> Output:
        """Read the page, cluster its links, and ask for the likeliest detail pages first."""
        return self._after(site, await self._visit(response, site, link))

    async def _visit(self, response: Response, site: Site, link: Link) -> Visit:
        if response.status >= 300:
            return site.missed(
                link, _miss_for(response), f"its start page answers HTTP {response.status}"
            )
        if link.kind is Kind.SITEMAP:
            return site.mapped(link, *read_sitemap(response.body))
        url = resolve(response.url, "") or link.url
        try:
            if (
                link.rank is not Rank.SEED
                and isinstance(response, TextResponse)
                and _is_json(response)
            ):
                data = list(documents(response.text))
                link.kind = Kind.DATA
                return site.listed(link, find_listing(data, url, link.templates or {}))
            if not isinstance(response, HtmlResponse):
                return site.missed(link, Miss.NOT_HTML, "its start page is not HTML")
            page = await self._readers.summarise(url, _in_utf8(response), site.job.judge)
            if site.wants_rendered(link, page):
                page = await self._rendered(response, site, link, page)
        except Exception:  # one page that breaks a parser must not stall its site
            self.logger.exception("Cannot read %s", url)
            return site.missed(link, Miss.UNREADABLE, "its start page is unreadable")
        robots = [value.decode("latin-1") for value in response.headers.getlist("X-Robots-Tag")]
        return site.arrived(link, page, robots, response.meta.get("adc_sitemaps", ()))

    async def _rendered(
        self, response: HtmlResponse, site: Site, link: Link, was: Summary
    ) -> Summary:
        try:
            html = await self._browser.render(response, press=was.leads.has_button)
        except NoBrowser as error:
            site.browser_trouble, link.render = f"Chromium did not start: {error}", False
            return was
        page = await self._readers.summarise(
            resolve(response.url, "") or link.url, html, site.job.judge
        )
        site.rendered(link, was, page)
        return page

    async def closed(self, reason: str) -> None:
        self._readers.close()
        await self._browser.close()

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
                "adc_scope": explorer.scope.guest(link.url) if link.is_guest else explorer.scope,
                "adc_delay": None if link.is_guest else site.job.seed.delay,
                "adc_seed": link.url if link.rank is Rank.SEED else None,
                "adc_claim": partial(explorer.frontier.claim, via=link),
            }
            options: dict[str, Any] = {"cb_kwargs": {"site": site, "link": link}}
            if link.body is not None:
                options |= {"method": "POST", "body": link.body, "headers": _FORM}
            elif link.kind is Kind.DATA:
                options["headers"] = {"Accept": "application/json, */*;q=0.5"}
            elif link.kind is Kind.SITEMAP:
                meta["download_maxsize"] = MAX_SITEMAP_SIZE
            try:
                yield Request(link.url, self.parse, meta=meta, errback=self._failed, **options)
            except ValueError as error:  # a browser takes some addresses that Scrapy does not
                yield VisitItem(site, site.missed(link, Miss.ERROR, str(error)))

    def _open_site(self, job: Job) -> Site:
        budget = job.seed.max_pages
        limits = Limits(
            budget=self.settings.getint("ADC_MAX_PAGES") if budget is None else budget,
            window=self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            order=self.settings["ADC_ORDER"],
            no_browser=why_no_browser(self.settings),
        )
        site = Site(job, limits, partial(datetime.now, UTC))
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


def _miss_for(response: Response) -> Miss:
    if response.status in (404, 410):
        return Miss.DEAD
    is_challenge = (
        b"cf-mitigated" in response.headers or b"captcha" in response.body[:20_000].lower()
    )
    return Miss.BLOCKED if response.status in (401, 403, 429) or is_challenge else Miss.ERROR


def _is_json(response: Response) -> bool:
    return response.body[:20].lstrip()[:1] in (b"{", b"[")


def _in_utf8(response: HtmlResponse) -> bytes:
    if response.encoding == "utf-8":
        return response.body.removeprefix(BOM_UTF8)
    return response.text.encode(errors="replace")
