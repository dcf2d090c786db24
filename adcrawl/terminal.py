"""Crawled and typed text, made safe to print."""

import re

from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object, style: str = "") -> Text:
    """Neither markup nor escape sequences in it have any effect."""
    return Text(_CONTROL.sub("\ufffd", str(text)), style)
