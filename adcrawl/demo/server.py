"""Serve pages from a dict on loopback, and keep a log of what is asked for."""

import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Reply(NamedTuple):
    body: str | bytes = ""
    status: int = 200
    headers: Mapping[str, str] = {}


class Hit(NamedTuple):
    path: str
    time: float
    headers: Message
    body: bytes | None = None
    """Of a POST."""


Pages = dict[str, str | Reply | Callable[[Hit], str | Reply]]
"""By path; ``*`` is for any other."""


@dataclass
class Served:
    pages: Pages
    origin: str = ""
    hits: list[Hit] = field(default_factory=list)

    @property
    def paths(self) -> list[str]:
        return [hit.path for hit in self.hits]

    def reply(self, hit: Hit) -> Reply:
        self.hits.append(hit)
        page = self.pages.get(hit.path, self.pages.get("*", Reply("<h1>Not found</h1>", 404)))
        page = page(hit) if callable(page) else page
        return Reply(page) if isinstance(page, str) else page


@contextmanager
def serve(pages: Pages, port: int = 0, tls: ssl.SSLContext | None = None) -> Iterator[Served]:
    served = Served(pages)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            self.do_GET(self.rfile.read(int(self.headers["Content-Length"] or 0)))

        def do_GET(self, sent: bytes | None = None) -> None:
            reply = served.reply(Hit(self.path, time.monotonic(), self.headers, sent))
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(body))}
            self.send_response(reply.status)
            for name, value in {**headers, **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """The log is `served.hits`."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        served.origin = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield served
        finally:
            server.shutdown()
