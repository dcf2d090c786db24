"""Leave a site in peace when it asks for that, or keeps failing (RFC 9110, 10.2.3)."""

import time
from collections import Counter
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from adcrawl.middlewares.refusal import Refused, miss_of
from adcrawl.sites.report import Miss

FREE_FAILURES = 3
"""As many as one broken page gives, with its retries."""
LEAST_STEP, MOST_STEPS = 0.1, 16
"""A pause starts at the site's delay and grows to so many times that."""


class PauseMiddleware:
    """The scheduler holds a paused site's requests, so that they take no room from others."""

    def __init__(self, crawler: Crawler, longest: float) -> None:
        self._crawler, self._longest = crawler, longest
        self._until: dict[str, float] = {}
        self._bans: dict[str, Refused] = {}
        self._failures: Counter[str] = Counter()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, crawler.settings.getfloat("ADC_MAX_PAUSE"))

    def wait_for(self, request: Request) -> float:
        """In seconds."""
        until = self._until.get(request.meta.get("download_slot", ""))
        return max(until - time.monotonic(), 0) if until else 0

    def process_request(self, request: Request) -> None:
        if ban := self._bans.get(request.meta.get("download_slot", "")):
            raise Refused(ban.miss, str(ban), ban.seconds)

    def process_response(self, request: Request, response: Response) -> Response:
        if "adc_scope" not in request.meta:
            return response
        site, status = request.meta["download_slot"], response.status
        asked = _retry_after(response) if status in (429, 503) else 0
        if asked > self._longest:
            why = f"it answers HTTP {status}, and asks for a pause of {asked:,.0f} seconds"
            self._bans[site] = Refused(Miss.BLOCKED if status == 429 else Miss.ERROR, why, asked)
            self._pause(site, 0)
            self.process_request(request)
        elif status == 429 or status >= 500:
            self._fail(site, max(asked, status == 429))
        else:
            self._failures.pop(site, None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        is_ours = "adc_scope" in request.meta and not isinstance(exception, IgnoreRequest)
        # Where robots.txt does not answer, the site is given up at once.
        if is_ours and miss_of(exception) is Miss.ERROR and "adc_robots" not in request.meta:
            self._fail(request.meta["download_slot"], 0)

    def _fail(self, site: str, asked: float) -> None:
        self._failures[site] += 1
        slot, beyond = (
            self._crawler.engine.downloader.slots.get(site),
            self._failures[site] - FREE_FAILURES,
        )
        steps = min(2 ** min(beyond / 3, 10), MOST_STEPS) if beyond > 0 else 0
        own = min(steps * max(slot.delay if slot else 0, LEAST_STEP), self._longest)
        if seconds := max(asked, own):
            self._pause(site, seconds)

    def _pause(self, site: str, seconds: float) -> None:
        self._until[site] = max(self._until.get(site, 0), time.monotonic() + seconds)
        slot = self._crawler.engine.downloader.slots.get(site)
        while slot and slot.queue:  # these only wait out the delay, so send them round again
            request, download = slot.queue.pop()
            download.callback(request.copy())  # type: ignore[arg-type]


def _retry_after(response: Response) -> float:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.isdecimal():
        return min(float(value), 1e9)
    try:
        date = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()


def pauses_of(crawler: Crawler) -> PauseMiddleware:
    pauses = crawler.get_downloader_middleware(PauseMiddleware)
    assert pauses is not None
    return pauses
