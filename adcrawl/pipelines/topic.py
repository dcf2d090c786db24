"""The topic stage: when the crawl ends, judge the pages with all that it has learned."""

import logging
from typing import Self

from scrapy.crawler import Crawler

from adcrawl.pipelines.stage import Stage
from adcrawl.spiders.topic import TopicSpider
from adcrawl.terminal import say, without_login

logger = logging.getLogger(__name__)


class TopicPipeline(Stage):
    def __init__(self, crawler: Crawler, spider: TopicSpider) -> None:
        self._spider, self._settings = spider, crawler.settings

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, TopicSpider)
        return cls(crawler, crawler.spider)

    def open_spider(self) -> None:
        for problem in self._spider.plan.sites.skipped:
            self._say(f"Skipped {problem}")
        self._say(f"Store: {self._spider.plan.sites.store}")

    async def drain(self) -> None:
        spider, released = self._spider, set()
        for site in spider.open_sites:
            site.close(is_finished=False)
        if any(site.fetched for site in spider.sites):
            spider.study.learn()
        for site in spider.sites:
            pages = relevant = 0
            for line in site.lines():
                pages, relevant = pages + 1, relevant + line["relevant"]
                is_wanted = line["relevant"] or not self._settings.getbool("ADC_ITEMS_ONLY")
                if is_wanted and (line["id"], line["ref"]) not in released:
                    released.add((line["id"], line["ref"]))
                    await self.release(line)
            self._say(
                f"{site.job.name}: {relevant:,} of {pages:,} pages are relevant. {site.failure}"
            )
        if words := spider.study.related_words:
            self._say(f"Related words: {', '.join(words)}")
        for feed in self._settings.getdict("FEEDS"):
            self._say(f"Wrote {len(released):,} lines to {without_login(str(feed))}")

    def _say(self, text: str) -> None:
        if self._settings["LOG_FILE"]:
            logger.info("%s", text)
        elif self._settings.getbool("LOG_ENABLED"):
            say(text)
