"""The ADC stage: hold, train, label, and release a site's lines when it ends."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from adcrawl.frontier.identity import url_key
from adcrawl.items import VisitItem
from adcrawl.signals import page_held, site_ended
from adcrawl.sites.site import Site
from adcrawl.spiders.adc import AdcSpider
from adcrawl.store.lines import Line


class Held(DropItem):
    """The page is in the store. Waiting in the pipeline for its label would stall the crawl."""


class AdcPipeline:
    release: Callable[[Line], Awaitable[None]]
    """Sends a line through the later stages to the feeds. The item processor provides it."""

    def __init__(self, crawler: Crawler, spider: AdcSpider) -> None:
        self._crawler, self._spider = crawler, spider
        self._items_only = crawler.settings.getbool("ADC_ITEMS_ONLY")
        self._jobs = Counter(job.site for job in spider.plan.jobs)
        self._released: defaultdict[str, set[tuple[object, ...]]] = defaultdict(set)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, AdcSpider)
        return cls(crawler, crawler.spider)

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, VisitItem):
            return item
        if item.visit:
            item.site.keep(item.visit)
            if item.visit.page:
                self._crawler.signals.send_catch_log(page_held, site=item.site)
        if item.site.is_done:
            await self._end(item.site)
        raise Held("held")

    async def drain(self) -> None:
        for site in self._spider.unfinished():
            await self._end(site)

    async def _end(self, site: Site) -> None:
        try:
            for line in site.finish():
                if line is None:
                    await asyncio.sleep(0)
                elif self._is_wanted(line) and not self._is_repeat(site, line):
                    await self.release(line)
        finally:
            self._crawler.signals.send_catch_log(site_ended, site=site)

    def _is_wanted(self, line: Line) -> bool:
        return not self._items_only or line["label"] in ("detail", "gone")

    def _is_repeat(self, site: Site, line: Line) -> bool:
        """Two sections of one site may link to the same item."""
        if self._jobs[site.job.site] == 1:
            return False
        released = self._released[site.job.site]
        mark = url_key(line["url"]), site.job.judge.vertical, line["ref"]
        is_repeat = mark in released
        released.add(mark)
        return is_repeat
