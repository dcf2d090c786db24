"""Read a robots.txt."""

import re

from protego import Protego

MAX_SIZE = 512 * 1024
"""Section 2.5 of RFC 9309 asks that at least 500 KiB be read."""
_BYTE_ORDER_MARK = re.compile(rb"\A\xef(?:\xbb\xbf?)?")
_ESCAPED_LETTER = re.compile("%(?:[46][1-9a-f]|[57][0-9a])", re.I)
_ESCAPED_ALLOW = re.compile(
    rf"^[ \t]*allow[ \t]*:[^\r\n#]*{_ESCAPED_LETTER.pattern}.*", re.I | re.M
)


class Rules:
    """Crawlers differ on whether ``%62`` matches ``b``, so that may bar but not allow."""

    def __init__(self, body: bytes, agent: str) -> None:
        text = _BYTE_ORDER_MARK.sub(b"", body[:MAX_SIZE]).decode(errors="replace")
        strict, has_escapes = _ESCAPED_ALLOW.subn("Allow:", text.replace("\r", "\n"))
        self._agent, self._whole = agent, Protego.parse(text)
        self._strict = Protego.parse(strict) if has_escapes else self._whole
        self.sitemaps = tuple(self._whole.sitemaps)
        self.delay = self._whole.crawl_delay(agent) or 0

    def allow(self, url: str) -> bool:
        rules = self._whole if _ESCAPED_LETTER.search(url) else self._strict
        return rules.can_fetch(url, self._agent)
