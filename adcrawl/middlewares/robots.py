"""robots.txt as RFC 9309 has it, fetched once a day for each origin."""

import asyncio
import time
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler

from adcrawl.frontier.identity import origin_of
from adcrawl.frontier.rules import Rules
from adcrawl.middlewares.refusal import Refused, explain
from adcrawl.sites.report import Miss

LIFETIME = 24 * 60 * 60
"""In seconds (section 2.4)."""


class _Outcome(NamedTuple):
    rules: Rules | None
    failure: str = ""
    """Why nothing may be fetched."""
    miss: Miss = Miss.ERROR
    ban: float = 0


class Robots:
    def __init__(self, crawler: Crawler, agent: str) -> None:
        self._crawler, self._agent = crawler, agent
        self._origins: dict[str, tuple[float, asyncio.Future[_Outcome]]] = {}

    async def check(self, request: Request) -> float:
        """Raises Refused unless the request is allowed. Returns the Crawl-delay."""
        origin = origin_of(request.url)
        now = time.monotonic()
        if origin not in self._origins or self._origins[origin][0] < now:
            self._origins[origin] = (
                now + LIFETIME,
                asyncio.ensure_future(self._fetch(origin, request)),
            )
        outcome = await self._origins[origin][1]
        if outcome.failure:
            raise Refused(outcome.miss, outcome.failure, outcome.ban)
        if outcome.rules is None:
            return 0
        if not outcome.rules.allow(request.url):
            raise Refused(Miss.ROBOTS, "robots.txt bars its start page")
        request.meta["adc_sitemaps"] = outcome.rules.sitemaps
        return outcome.rules.delay

    async def _fetch(self, origin: str, cause: Request) -> _Outcome:
        meta = {name: cause.meta[name] for name in ("adc_scope", "download_slot")}
        request = Request(f"{origin}/robots.txt", meta={**meta, "adc_robots": True})
        try:
            response = await self._crawler.engine.download_async(request)
        except Refused as refusal:
            if refusal.seconds:
                return _Outcome(None, str(refusal), refusal.miss, refusal.seconds)
            return _Outcome(None, f"robots.txt redirects, and {refusal}")
        except Exception as error:
            if "max redirections" in str(error):  # section 2.3.1.2: as if there were none
                return _Outcome(None)
            return _Outcome(None, f"{origin} is unreachable: {explain(error)}")
        if response.status >= 500 or response.status == 429:
            why = f"robots.txt answers HTTP {response.status}, so nothing may be fetched"
            return _Outcome(None, why, Miss.BLOCKED if response.status == 429 else Miss.ERROR)
        if response.status >= 300:
            return _Outcome(None)
        return _Outcome(Rules(response.body, self._agent))
