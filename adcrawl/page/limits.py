"""Refuse, before it is parsed, a page that would take too long or too much memory."""

import re
import signal
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import numpy as np

from adcrawl.errors import InputError

MAX_TAGS, MAX_NESTING, MAX_LINKS, MAX_ATTRIBUTES = 200_000, 5_000, 20_000, 2_000
MAX_REOPENED = 500_000
"""The parser opens each unclosed <b> or <font> again in every later block."""
MAX_SECONDS = 10
HARMLESS_TAGS = 1_000
_FORMATTING = "b big code em font i nobr s small strike strong tt u"
_NESTING = f"{_FORMATTING} div span section article aside main nav center blockquote ul ol dl table"
_FORMATTING_TAG = re.compile(rf"<(?:{_FORMATTING.replace(' ', '|')})\s[^<>]*>".encode(), re.I)
_CODE = re.compile(rb"<(script|style)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_CROWDED = re.compile(
    rb"""<[a-zA-Z]\w*+(?:[\s/]*+[^\s/>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){%d}"""
    % MAX_ATTRIBUTES
)
# A name is known by its first three letters, each from 1 to 26, with 0 for anything else.
_LETTERS = np.zeros(256, np.intp)
_LETTERS[65:91] = _LETTERS[97:123] = range(1, 27)
_KINDS = np.zeros((27, 27, 27), np.intp)
for _kind, _name in enumerate(_NESTING.split(), 1):
    _first, _second, _third = _LETTERS[list(f"{_name}  ".encode()[:3])]
    _KINDS[_first, _second, _third if _second else slice(None)] = _kind

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Unreadable(InputError):
    """A page is past a limit, which the message names."""


def check_markup(html: bytes) -> None:
    try:
        _check(html)
    except Unreadable:  # code is full of what looks like tags, but cutting it out takes time
        _check(_CODE.sub(b"", html))


def _check(html: bytes) -> None:
    text = np.frombuffer(html + b"      ", np.uint8)
    starts = np.flatnonzero(text == ord("<"))
    if len(starts) > MAX_TAGS:
        raise Unreadable(f"a page has over {MAX_TAGS:,} tags")
    long = starts[np.diff(starts, append=len(text)) > 2 * MAX_ATTRIBUTES]
    if any(_CROWDED.match(html, start) for start in long.tolist()):
        raise Unreadable(f"a tag has over {MAX_ATTRIBUTES:,} attributes")
    if len(starts) <= HARMLESS_TAGS:
        return
    names = starts + 1
    closes = text[names] == ord("/")
    names += closes
    kinds = _KINDS[_LETTERS[text[names]], _LETTERS[text[names + 1]], _LETTERS[text[names + 2]]]
    steps = (kinds > 0) * (1 - 2 * closes)
    depths = steps.cumsum()
    unclosed = np.bincount(kinds, steps).clip(0)
    if max((depths - np.minimum.accumulate(depths)).max(), unclosed.sum()) > MAX_NESTING:
        raise Unreadable(f"a page is nested over {MAX_NESTING:,} deep")
    reopened = MAX_REOPENED // len(starts)
    is_sloppy = unclosed[: len(_FORMATTING.split()) + 1].sum() > max(reopened, 100)
    if is_sloppy and len(set(_FORMATTING_TAG.findall(html))) > max(reopened, 100):
        raise Unreadable("a page leaves too many formatting tags open")


def time_limited(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """In CPU time, on the systems and the thread that signals reach."""
    if not hasattr(signal, "setitimer"):
        return function

    def give_up(*_: object) -> None:
        raise Unreadable(f"a page takes over {MAX_SECONDS} seconds to read")

    @wraps(function)
    def limited(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        if threading.current_thread() is not threading.main_thread():
            return function(*args, **kwargs)
        signal.signal(signal.SIGVTALRM, give_up)
        signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
        try:
            return function(*args, **kwargs)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    return limited
