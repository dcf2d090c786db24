"""The ADC stage: hold, train, label, and release a site's lines when it ends."""

import asyncio
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from adcrawl.items import VisitItem
from adcrawl.pipelines.stage import Stage
from adcrawl.signals import page_held, site_ended
from adcrawl.sites.feed import Sieve
from adcrawl.sites.site import Site
from adcrawl.spiders.adc import AdcSpider


class Held(DropItem):
    """The page is in the store. Waiting in the pipeline for its label would stall the crawl."""


class AdcPipeline(Stage):
    def __init__(self, crawler: Crawler, spider: AdcSpider) -> None:
        self._crawler, self._spider = crawler, spider
        items_only = crawler.settings.getbool("ADC_ITEMS_ONLY")
        self._sieve = Sieve((job.origin for job in spider.plan.jobs), items_only=items_only)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, AdcSpider)
        return cls(crawler, crawler.spider)

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, VisitItem):
            return item
        if item.visit:
            item.site.keep(item.visit)
            if item.visit.page and item.is_fetched:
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
                elif self._sieve.passes(line, site.job.origin):
                    await self.release(line)
        finally:
            self._crawler.signals.send_catch_log(site_ended, site=site)
