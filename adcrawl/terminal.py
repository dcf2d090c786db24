"""Crawled and typed text, made safe to print."""

import re

from rich.console import Console
from rich.text import Text

VERDICT_STYLES = {"complete": "green", "partial": "yellow", "no_listings": "yellow", "": ""}
WIDTH_IN_A_FILE = 200
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def console(*, stderr: bool = False, quiet: bool = False) -> Console:
    made = Console(stderr=stderr, quiet=quiet, highlight=False)
    if not made.is_terminal:
        made.width = WIDTH_IN_A_FILE
    return made


def plain(text: object, style: str = "") -> Text:
    """Neither markup nor escape sequences in it have any effect."""
    return Text(_CONTROL.sub("\ufffd", str(text)), style)


def say(text: str) -> None:
    """On standard error, which leaves standard output to the data."""
    console(stderr=True).print(plain(text), soft_wrap=True)


def without_login(uri: str) -> str:
    """An FTP or S3 address may hold a password."""
    return re.sub(r"//[^/]*@", "//", uri)
