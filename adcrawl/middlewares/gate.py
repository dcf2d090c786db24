"""Scope, depth, private addresses, robots.txt and each site's pace.

It reads from a request's meta: ``adc_scope``, ``depth``, and if they are there ``adc_delay`` (the
seed's own), ``adc_seed`` (the request is for that seed), ``adc_claim`` (says whether the target of
a redirect is still to be fetched) and ``adc_answered`` (the journal has its answer, so it goes to
its errback unsent). It sets ``adc_sitemaps``, to those that robots.txt names.
"""

import asyncio
from functools import cached_property
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from adcrawl.frontier.identity import host_of, site_of
from adcrawl.frontier.scope import Scope
from adcrawl.middlewares.addresses import is_private
from adcrawl.middlewares.pauses import PauseMiddleware, pauses_of
from adcrawl.middlewares.refusal import Refused
from adcrawl.middlewares.robots import Robots
from adcrawl.page.urls import resolve
from adcrawl.sites.report import Miss


class GateMiddleware:
    def __init__(
        self, crawler: Crawler, robots: Robots | None, max_depth: int, max_url: int
    ) -> None:
        self._crawler, self._robots = crawler, robots
        self._max_depth, self._max_url = max_depth, max_url
        self._usual_delay = crawler.settings.getfloat("DOWNLOAD_DELAY")
        self._delays: dict[str, float] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        obey = settings.getbool("ROBOTSTXT_OBEY")
        robots = Robots(crawler, settings["ROBOTSTXT_USER_AGENT"]) if obey else None
        return cls(
            crawler, robots, settings.getint("DEPTH_LIMIT"), settings.getint("URLLENGTH_LIMIT")
        )

    async def process_request(self, request: Request) -> None:
        meta = request.meta
        scope: Scope | None = meta.get("adc_scope")
        if scope is None:  # not a crawl's request: a pipeline's for a picture, say
            return
        if meta.get("adc_answered"):
            raise Refused(Miss.DUPLICATE)
        if "redirect_urls" in meta:  # they were for another address
            request.headers.pop("If-None-Match", None)
            request.headers.pop("If-Modified-Since", None)
        url = resolve(request.url, "")
        if url is None or 0 < self._max_url < len(url):
            raise Refused(Miss.OUT_OF_SCOPE, "it leads to an address that is malformed or too long")
        is_robots = "adc_robots" in meta  # which may redirect to another site (section 2.3.1.2)
        if not is_robots:
            self._check_place(request, url, scope)
        host = host_of(url)
        if host not in scope.named_hosts and await is_private(host):
            raise Refused(Miss.OUT_OF_SCOPE, f"{host} is a private address that no seed names")
        if not is_robots:
            await self._check_site(request, url)
        # Requests for robots.txt and for a browser do not pass the scheduler.
        while wait := self._pauses.wait_for(request):
            await asyncio.sleep(wait)

    @cached_property
    def _pauses(self) -> PauseMiddleware:
        return pauses_of(self._crawler)

    async def _check_site(self, request: Request, url: str) -> None:
        meta = request.meta
        meta["download_slot"] = site_of(url)
        asked = await self._robots.check(request) if self._robots else 0
        if asked and not asked <= self._crawler.settings.getfloat("ADC_MAX_PAUSE"):
            raise Refused(Miss.ROBOTS, f"robots.txt asks for {asked:g} seconds between requests")
        if asked or meta.get("adc_delay") is not None:
            own = meta.get("adc_delay")
            self._pace(site_of(url), max(asked, self._usual_delay if own is None else own))
            meta["autothrottle_dont_adjust_delay"] = True

    def _check_place(self, request: Request, url: str, scope: Scope) -> None:
        if seed := request.meta.get("adc_seed"):
            scope.move(seed, url)
        if not scope.allows(url):
            where = "an excluded address" if scope.has(url) else "another site"
            raise Refused(Miss.OUT_OF_SCOPE, f"it redirects to {where}: {url.rpartition('@')[2]}")
        if 0 < self._max_depth < request.meta.get("depth", 0):
            raise Refused(Miss.TOO_DEEP)
        claim = request.meta.get("adc_claim")
        if claim and "redirect_urls" in request.meta and not claim(url):
            raise Refused(Miss.DUPLICATE)

    def _pace(self, site: str, delay: float) -> None:
        """The longest delay that a site's seeds or origins ask for holds, with no jitter."""
        if delay <= self._delays.get(site, -1):
            return
        self._delays[site] = delay
        downloader = self._crawler.engine.downloader
        downloader.per_slot_settings.setdefault(site, {}).update(delay=delay, jitter=0)
        if slot := downloader.slots.get(site):
            slot.delay, slot.jitter = delay, 0
