"""What a request has brought. It is the same from the network as from the journal."""

import json
from typing import NamedTuple

from adcrawl.frontier.link import Kind
from adcrawl.sites.report import Miss
from adcrawl.store.values import Headers


class Answer(NamedTuple):
    asked: str
    at: str
    url: str = ""
    """That served it."""
    kind: Kind = Kind.PAGE
    headers: Headers = Headers()
    sitemaps: tuple[str, ...] = ()
    """Those that its robots.txt names."""
    miss: Miss | None = None
    why: str = ""
    moved_to: str | None = None
    body: bytes = b""
    """In UTF-8, unless it is a sitemap."""

    def encoded(self) -> str:
        """Without the body."""
        return json.dumps(self[:-1])

    @classmethod
    def decoded(cls, text: str, body: bytes) -> "Answer":
        answer = cls._make([*json.loads(text), body])
        return answer._replace(
            kind=Kind(answer.kind),
            headers=Headers(*answer.headers),
            miss=answer.miss and Miss(answer.miss),
        )
