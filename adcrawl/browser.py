"""Run a page's scripts in Chromium, if the ``browser`` extra is installed.

Chromium gets no network. Whatever it asks for is fetched by Scrapy, and so passes the same gate as
any request: scope, private addresses, robots.txt and the site's pace.
"""

import asyncio
import os
import shutil
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.settings import BaseSettings

from adcrawl.page.pager import LOAD_MORE

MAX_PAGES = 4
MAX_REQUESTS, MAX_SECONDS = 40, 60
"""For one page."""
QUIET_SECONDS = 0.5
MAX_SCRIPTS = 200
_NEEDED = ("script", "xhr", "fetch")
_PRESS = """words => {
    const links = document.links.length, says = new RegExp(`^\\\\W*(?:${words})`, "i");
    const buttons = [...document.querySelectorAll("button")];
    buttons.find(it => !it.form && says.test(it.innerText))?.click();
    return links;
}"""
_OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)


class NoBrowser(Exception):
    """Chromium did not start."""


def why_no_browser(settings: BaseSettings) -> str:
    if find_spec("scrapy_playwright") is None:
        return "install the browser extra to run them"
    return "" if settings.getbool("ADC_BROWSER") else "ADC_BROWSER is 0"


def configure_browser(settings: BaseSettings) -> None:
    options: dict[str, Any] = {
        "args": list(_OFFLINE),
        # Chromium's sandbox does not work for root.
        "chromium_sandbox": not hasattr(os, "geteuid") or os.geteuid() != 0,
    }
    if program := shutil.which("chromium") or shutil.which("chromium-browser"):
        options["executable_path"] = program
    settings.set(
        "PLAYWRIGHT_LAUNCH_OPTIONS",
        options | settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS"),
        "cmdline",
    )


class Browser:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._handler: asyncio.Future[Any] | None = None
        self._room = asyncio.Semaphore(MAX_PAGES)
        self._scripts: dict[str, Response] = {}

    async def render(self, response: TextResponse, *, press: bool) -> bytes:
        """The page as its scripts leave it, in UTF-8. With `press`, after its "load more"."""
        from scrapy_playwright.page import PageMethod

        self._handler = self._handler or asyncio.ensure_future(self._start())
        visit = _Visit(self._crawler, response, self._scripts)
        meta = {
            "playwright": True,
            "playwright_context_kwargs": {"service_workers": "block", "accept_downloads": False},
            "playwright_page_init_callback": visit.prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(visit.settle, press)],
        }
        async with self._room:
            try:
                handler = await self._handler
                async with asyncio.timeout(MAX_SECONDS * 2):
                    rendered = await handler.download_request(Request(response.url, meta=meta))
            except Exception as error:
                if not visit.has_begun:
                    raise NoBrowser(str(error).strip().partition("\n")[0]) from error
                raise
        return str(rendered.text).encode(errors="replace")

    async def close(self) -> None:
        if self._handler:
            with suppress(Exception):
                await (await self._handler).close()

    async def _start(self) -> Any:
        """As a download handler it would start with every crawl, and most need no browser."""
        from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

        handler = ScrapyPlaywrightDownloadHandler(self._crawler)
        await handler._launch()
        return handler


class _Visit:
    def __init__(self, crawler: Crawler, page: TextResponse, scripts: dict[str, Response]) -> None:
        self._crawler, self._page, self._scripts = crawler, page, scripts
        self.has_begun = self._is_served = False
        self._asked = self._under_way = 0

    async def prepare(self, page: Any, request: Request) -> None:
        self.has_begun = True
        await page.route("**", self._answer)

    async def settle(self, page: Any, press: bool) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(MAX_SECONDS):
                await self._quiet()
                links = 0
                while press and links < (links := await page.evaluate(_PRESS, LOAD_MORE)):
                    await self._quiet()

    async def _quiet(self) -> None:
        """Wait until the page has asked for nothing for a moment."""
        asked = -1
        while self._under_way or asked != self._asked:
            asked = -1 if self._under_way else self._asked
            await asyncio.sleep(QUIET_SECONDS)

    async def _answer(self, route: Any) -> None:
        asked = route.request
        with suppress(Exception):  # the page may have closed meanwhile
            if asked.is_navigation_request() and not self._is_served:
                self._is_served = True
                await route.fulfill(body=self._page.text, content_type="text/html; charset=utf-8")
            elif response := await self._fetch(asked):
                kind = (response.headers.get("Content-Type") or b"").decode("latin-1")
                await route.fulfill(status=response.status, body=response.body, content_type=kind)
            else:
                await route.abort("aborted")

    async def _fetch(self, asked: Any) -> Response | None:
        is_read = asked.method in ("GET", "POST")  # a search may well be a POST
        if asked.resource_type not in _NEEDED or not is_read or self._asked >= MAX_REQUESTS:
            return None
        self._asked += 1
        if script := self._scripts.get(asked.url):
            return script
        meta = {name: self._page.meta[name] for name in ("adc_scope", "adc_delay")}
        headers = {
            name: it
            for name, it in asked.headers.items()
            if name in ("accept", "content-type") or name.startswith("x-")
        }
        request = Request(
            asked.url, method=asked.method, body=asked.post_data_buffer, headers=headers, meta=meta
        )
        self._under_way += 1
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception:  # the gate refused it, or it failed
            return None
        finally:
            self._under_way -= 1
        if asked.resource_type == "script" and len(self._scripts) < MAX_SCRIPTS:
            self._scripts[asked.url] = response
        return response
