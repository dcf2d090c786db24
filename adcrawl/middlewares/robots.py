"""robots.txt as RFC 9309 has it, fetched once for each origin."""

import asyncio
from typing import NamedTuple

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler

from adcrawl.frontier.identity import origin_of
from adcrawl.middlewares.refusal import Refused, explain
from adcrawl.sites.report import Miss

MAX_SIZE = 512 * 1024
"""Section 2.5 asks that at least 500 KiB be read."""


class _Rules(NamedTuple):
    parsed: Protego | None
    failure: str = ""
    """Why nothing may be fetched."""


class Robots:
    def __init__(self, crawler: Crawler, agent: str) -> None:
        self._crawler, self._agent = crawler, agent
        self._origins: dict[str, asyncio.Future[_Rules]] = {}

    async def check(self, request: Request) -> float:
        """Raises Refused unless the request is allowed. Returns the Crawl-delay."""
        origin = origin_of(request.url)
        if origin not in self._origins:
            self._origins[origin] = asyncio.ensure_future(self._fetch(origin, request))
        rules = await self._origins[origin]
        if rules.failure:
            raise Refused(Miss.ERROR, rules.failure)
        if rules.parsed is None:
            return 0
        if not rules.parsed.can_fetch(request.url, self._agent):
            raise Refused(Miss.ROBOTS, "robots.txt bars its start page")
        request.meta["adc_sitemaps"] = rules.parsed.sitemaps
        return rules.parsed.crawl_delay(self._agent) or 0

    async def _fetch(self, origin: str, cause: Request) -> _Rules:
        meta = {name: cause.meta[name] for name in ("adc_scope", "download_slot")}
        request = Request(f"{origin}/robots.txt", meta={**meta, "adc_robots": True})
        try:
            response = await self._crawler.engine.download_async(request)
        except Refused as refusal:
            return _Rules(None, f"robots.txt redirects, and {refusal}")
        except Exception as error:
            if "max redirections" in str(error):  # section 2.3.1.2: as if there were none
                return _Rules(None)
            return _Rules(None, f"{origin} is unreachable: {explain(error)}")
        if response.status >= 500 or response.status == 429:
            return _Rules(
                None, f"robots.txt answers HTTP {response.status}, so nothing may be fetched"
            )
        if response.status >= 300:
            return _Rules(None)
        return _Rules(Protego.parse(response.body[:MAX_SIZE].decode("utf-8-sig", "replace")))
