"""The data in scripts: whatever in them is JSON, and what is assigned to a name in the rest."""

import json
import re
from collections.abc import Iterator
from typing import Any

MAX_FAILURES = 40
"""Code is full of braces that start no JSON."""
MIN_DOCUMENT = 60
_DECODER = json.JSONDecoder(strict=False)
_START = re.compile(r'\[\s{0,80}\{\s*"|\{\s*"|"(?:\w{1,4}:)?[\[{](?:\[|\{|\\")')
_TRAILING_COMMA = re.compile(r",(?=\s*[}\]])")
_ASSIGNED = re.compile(r"""[:=] ?(?:"([^"\\\n]{1,90})"|'([^'\\\n]{1,90})'|(-?\d[\d.]*) ?[,;}\n])""")
_NAME = re.compile(r"""(\w{2,30})["']? ?$""")


def documents(script: str, *, depth: int = 0) -> Iterator[Any]:
    """Each JSON object or array in a script, also those that are quoted as a string."""
    place = failures = 0
    while failures < MAX_FAILURES and (start := _START.search(script, place)):
        try:
            data, place = _DECODER.raw_decode(script, start.start())
        except (ValueError, RecursionError):
            place, failures = start.start() + 1, failures + 1
            continue
        if not isinstance(data, str):
            yield data
        elif depth < 2 and len(data) > MIN_DOCUMENT:
            yield from documents(data, depth=depth + 1)


def linked_data(script: str) -> Iterator[Any]:
    """Of a block that is beyond mending, the parts that are whole."""
    return documents(_TRAILING_COMMA.sub("", script))


def assignments(script: str) -> Iterator[tuple[str, str]]:
    """Each name that is given a plain value."""
    for match in _ASSIGNED.finditer(script):
        if name := _NAME.search(script[max(match.start() - 33, 0) : match.start()]):
            yield name[1], match[1] or match[2] or match[3]


def unflattened(script: str) -> Iterator[Any]:
    """Nuxt's payload is one array, in which every object holds the indexes of its values."""
    try:
        table = json.loads(script)
    except (ValueError, RecursionError):
        return
    entered = set()

    def at(index: Any, depth: int) -> Any:
        if not isinstance(index, int) or not 0 <= index < len(table):
            return None
        value = table[index]
        if not isinstance(value, dict | list):
            return value
        if index in entered or depth > 30:
            return None
        entered.add(index)
        if isinstance(value, dict):
            return {key: at(part, depth + 1) for key, part in value.items()}
        if len(value) == 2 and isinstance(value[0], str):  # a wrapper, such as ["Reactive", 1]
            return at(value[1], depth + 1)
        return [at(part, depth + 1) for part in value]

    if isinstance(table, list) and isinstance(root := at(0, 0), dict | list):
        yield root
