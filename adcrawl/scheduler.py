"""First in, first out: each site's frontier has ordered its requests and dropped the known ones."""

import asyncio
from collections import deque
from typing import Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from adcrawl.middlewares.pauses import PauseMiddleware, pauses_of


class Scheduler(BaseScheduler):
    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler, pauses: PauseMiddleware) -> None:
        self._crawler, self._pauses = crawler, pauses
        self._requests: deque[Request] = deque()
        self._paused: dict[Request, asyncio.TimerHandle] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, pauses_of(crawler))

    def close(self, reason: str) -> None:
        for timer in self._paused.values():
            timer.cancel()

    def has_pending_requests(self) -> bool:
        return bool(self._requests or self._paused)

    def enqueue_request(self, request: Request) -> bool:
        self._paused.pop(request, None)
        self._requests.append(request)
        return True

    def next_request(self) -> Request | None:
        while self._requests:
            request = self._requests.popleft()
            if not (wait := self._pauses.wait_for(request)):
                return request
            loop = asyncio.get_running_loop()
            self._paused[request] = loop.call_later(wait, self._crawler.engine.crawl, request)
        return None
