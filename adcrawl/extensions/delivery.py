"""A run counts as finished only once its feeds are written."""

import logging
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from adcrawl.signals import site_ended
from adcrawl.sites.ownership import mark_delivered
from adcrawl.sites.plan import Job
from adcrawl.sites.report import STOPPED
from adcrawl.sites.site import Site
from adcrawl.spiders.adc import AdcSpider
from adcrawl.store import STORE_ERRORS

logger = logging.getLogger(__name__)
_FAILURES = ("adc/lines_not_written", "feedexport/failed_count", "feedexport/conflicts")


class Delivery:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._stats = crawler, crawler.stats
        self._whole: list[tuple[Job, int]] = []
        self._is_interrupted = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        delivery = cls(crawler)
        crawler.signals.connect(delivery._site_ended, site_ended)
        crawler.signals.connect(delivery._stopped, signals.engine_stopped)
        return delivery

    def _site_ended(self, site: Site) -> None:
        self._is_interrupted |= site.report.limit == STOPPED
        if site.whole_pass:
            self._whole.append((site.job, site.whole_pass))

    def _stopped(self) -> None:
        if any(name.startswith(_FAILURES) for name in self._stats.get_stats()):
            logger.error("The feed is not whole. The store has all its lines for the next run.")
            self._stats.set_value("finish_reason_error", True)
            return
        for job, number in self._whole:
            try:
                mark_delivered(job.path, number)
            except STORE_ERRORS as error:
                logger.error("Cannot use %s: %s", job.path, error)
        if not self._is_interrupted and isinstance(spider := self._crawler.spider, AdcSpider):
            spider.run.finish()
