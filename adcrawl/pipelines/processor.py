"""Lets our stage send items on at any time, even while the spider closes.

A pipeline's own ``close_spider`` is too late for that, and ``spider_idle`` is not sent on a limit
or a signal.
"""

import logging
from typing import Any

from scrapy import signals
from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager
from twisted.python.failure import Failure

from adcrawl.pipelines.stage import Stage

logger = logging.getLogger(__name__)


class ItemProcessor(ItemPipelineManager):
    async def open_spider_async(self) -> None:
        self._stage = next(s for s in self.middlewares if isinstance(s, Stage))
        self._stage.release = self._release
        await super().open_spider_async()

    async def close_spider_async(self) -> None:
        await self._stage.drain()
        await super().close_spider_async()

    async def _release(self, item: Any) -> None:
        assert self.crawler is not None
        send = self.crawler.signals.send_catch_log_async
        context = {"response": None, "spider": self.crawler.spider}
        try:
            item = await self.process_item_async(item)
        except DropItem as reason:
            await send(signals.item_dropped, item=item, exception=reason, **context)
        except Exception:
            self.crawler.stats.inc_value("adc/lines_not_written")
            logger.exception("A pipeline failed on %s", item["url"])
            await send(signals.item_error, item=item, failure=Failure(), **context)
        else:
            outcomes = await send(signals.item_scraped, item=item, **context)
            if any(isinstance(outcome, Exception | Failure) for _, outcome in outcomes):
                self.crawler.stats.inc_value("adc/lines_not_written")
