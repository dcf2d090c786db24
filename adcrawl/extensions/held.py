"""Scrapy's own components, taught that a held page is an item on its way and not a dropped one."""

from typing import Any

from scrapy import Spider, logformatter
from scrapy.crawler import Crawler
from scrapy.extensions import closespider, corestats

from adcrawl.pipelines import Held
from adcrawl.signals import page_held


class LogFormatter(logformatter.LogFormatter):
    def dropped(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> Any:
        if isinstance(exception, Held):
            return None
        return super().dropped(item, exception, response, spider)


class CoreStats(corestats.CoreStats):
    def item_dropped(self, item: Any, spider: Spider, exception: BaseException) -> None:
        if not isinstance(exception, Held):
            super().item_dropped(item, spider, exception)


class CloseSpider(closespider.CloseSpider):
    """Counts a page when it is held, since its line comes only when the site ends."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self.page_held, page_held)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        """It has been counted."""

    def page_held(self) -> None:
        assert self.crawler.spider is not None
        super().item_scraped(None, self.crawler.spider)
        if self.close_on["timeout_no_item"]:
            self.item_scraped_no_item(None, self.crawler.spider)
