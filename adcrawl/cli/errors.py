"""A mistake of the user's ends a command in one line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from adcrawl.errors import InputError


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"adcrawl: {error}", file=sys.stderr)
        raise SystemExit(2) from None
