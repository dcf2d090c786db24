"""Generated estate agencies of any size, served on loopback. A page is about 50 KB."""

import asyncio
import json
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from adcrawl.demo.agency import PAGE_SIZE, Home, agency, cards, detail, layout, pager

_FIXED = {path: page for path, page in agency(3).items() if isinstance(page, str)}
_TOPICS = [path for path in _FIXED if path.startswith(("/advice/", "/branches/"))]
_MENU = "".join(
    f'<li class="menu-item"><a href="{_TOPICS[n % len(_TOPICS)]}"><span>Topic {n}</span></a></li>'
    for n in range(80)
)
_CODE = json.dumps({f"message{n}": f"Text number {n} of the interface" for n in range(500)})
_STYLE = "".join(f".rule-{n}{{margin:{n % 9}px;color:#{n:03}}}" for n in range(500))
_FRAME = (
    f'<style>{_STYLE}</style><script>texts={_CODE}</script><footer><ul class="menu">{_MENU}</ul>'
)


def page_at(path: str, listings: int) -> str | None:
    def homes(first: int, count: int) -> str:
        numbers = range(first, min(first + count, listings + 1))
        return cards([Home.numbered(number) for number in numbers])

    if found := re.match(r"/homes/(\d+)-", path):
        number = int(found[1])
        page = detail(Home.numbered(number), homes(number + 1, 3))
    elif found := re.fullmatch(r"/for-sale(?:\?page=(\d+))?", path):
        number, last = int(found[1] or 1), -(-listings // PAGE_SIZE)
        shown = homes((number - 1) * PAGE_SIZE + 1, PAGE_SIZE)
        page = layout("Homes for sale", f"<p>{listings} results</p>{shown}{pager(number, last)}")
    elif (page := _FIXED.get(path, "")) == "":
        return None
    return page.replace("<footer>", _FRAME)


@dataclass
class Sites:
    seeds: list[str] = field(default_factory=list)
    pages: set[tuple[int, str]] = field(default_factory=set)
    """Those served."""
    first_request: float = 0

    def reset(self) -> None:
        self.pages, self.first_request = set(), 0

    async def talk(
        self, site: int, listings: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        try:
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split(None, 2)[1].decode()
                self.first_request = self.first_request or time.perf_counter()
                status, page = 200, page_at(path, listings)
                if path == "/robots.txt":
                    page = "User-agent: *\nDisallow: /account/\n"
                elif page:
                    self.pages.add((site, path))
                else:
                    status, page = 404, "Not found"
                head = f"HTTP/1.1 {status} -\r\nContent-Type: text/html; charset=utf-8\r\n"
                body = page.encode()
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        except (EOFError, OSError):
            writer.close()


@contextmanager
def serving(count: int, listings: int) -> Iterator[Sites]:
    sites, loop, servers = Sites(), asyncio.new_event_loop(), []
    for number in range(count):
        starting = asyncio.start_server(partial(sites.talk, number, listings), "127.0.0.1", 0)
        servers.append(loop.run_until_complete(starting))
        sites.seeds.append(f"http://127.0.0.1:{servers[-1].sockets[0].getsockname()[1]}/")
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield sites
    finally:
        for server in servers:
            loop.call_soon_threadsafe(server.close)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
