"""Read a robots.txt."""

import re

from protego import Protego

MAX_SIZE = 512 * 1024
"""Section 2.5 of RFC 9309 asks that at least 500 KiB be read."""
_BYTE_ORDER_MARK = re.compile(rb"\A\xef(?:\xbb\xbf?)?")
_ESCAPED_ALLOW = re.compile(
    rb"^[ \t]*allow[ \t]*:[^\r\n#]*%(?:[46][1-9a-f]|[57][\da])[^\r\n]*", re.I | re.M
)


def read_rules(body: bytes) -> Protego:
    """Crawlers differ on whether ``%62`` matches ``b``, so such a rule may bar but not allow."""
    text = _ESCAPED_ALLOW.sub(b"Allow:", _BYTE_ORDER_MARK.sub(b"", body[:MAX_SIZE]))
    return Protego.parse(text.decode(errors="replace"))
