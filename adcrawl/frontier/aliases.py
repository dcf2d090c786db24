"""Find out which addresses show one page, and which parts of an address make no difference."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from adcrawl.frontier.identity import url_key
from adcrawl.page.steady import is_token
from adcrawl.page.urls import address

PROOFS = 2
"""A part is idle once it has made no difference to so many pages, and one to next to none."""
_OF_PATTERN = " in "
_IN_PATH = re.compile(r"[;/(](?:\w+[=(])?([\w-]{8,})\)*(?=/|$)")


class Aliases:
    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._seen: dict[tuple[str, str], tuple[str, str]] = {}
        self._proofs: defaultdict[str, set[str]] = defaultdict(set)
        self._disproofs: defaultdict[str, set[str]] = defaultdict(set)
        self.idle: set[str] = set()

    def recall(self, parts: Iterable[str]) -> None:
        for part in parts:
            self._proofs[part].update(map(str, range(PROOFS)))
            self.idle.add(part)

    def lasting(self, items: Iterable[str]) -> list[str]:
        """The idle parts that will stay so: tokens, and parameters of these items' addresses."""
        patterns = {address(url.partition("?")[0]).pattern for url in items} if self.idle else ()
        return [it for it in self.idle if it.partition(_OF_PATTERN)[2] in ("", *patterns)]

    def key(self, url: str) -> str:
        """The same for the addresses that are known to show one page."""
        key = url_key(url)
        while self.idle:
            shorter = next((rest for part, rest in _parts(key) if part in self.idle), None)
            if shorter is None:
                break
            key = shorter
        return key

    def twin(self, url: str, prints: tuple[str, ...], likeness: str) -> str | None:
        """The key of an earlier page that shares one of this one's fingerprints.

        A token is judged by `likeness`, which a clock or a counter on the page does not change.
        """
        key = url_key(url)
        twin = next((it for it in map(self._first.get, prints) if it and it != key), None)
        for mark in prints:
            self._first.setdefault(mark, twin or key)
        for part, rest in _parts(key):
            content = twin or key if _OF_PATTERN in part else likeness
            other, shown = self._seen.setdefault((part, rest), (key, content))
            if shown != content:
                self._disproofs[part].add(rest)
            elif other != key or twin == rest:
                self._proofs[part].add(rest)
            proofs, disproofs = (len(it.get(part, ())) for it in (self._proofs, self._disproofs))
            # A home page may show other items each time, so a token is allowed an exception.
            if proofs >= PROOFS and (
                not disproofs or (_OF_PATTERN not in part and proofs > 3 * disproofs)
            ):
                self.idle.add(part)
            else:
                self.idle.discard(part)
        return twin


def _parts(key: str) -> Iterator[tuple[str, str]]:
    """The name of each part that could be idle, and the key without it.

    A token is one part all over its site. Any other parameter is a part of its URL pattern alone,
    since ``page=2`` may do nothing on one page and much on another.
    """
    path, _, query = key.partition("?")
    pairs = query.split("&") if query else []
    for place, pair in enumerate(pairs):
        name, _, value = pair.partition("=")
        rest = "&".join(pairs[:place] + pairs[place + 1 :])
        if not is_token(value):
            name = f"{name}{_OF_PATTERN}{address(f'http://{path}').pattern}"
            if name.endswith(f"{_OF_PATTERN}/*") and "." not in path.rpartition("/")[2]:
                continue  # every page at the top of a site has this pattern
        yield name, f"{path}?{rest}" if rest else path
    for found in _IN_PATH.finditer(path):
        if is_token(found[1]):
            name = f"{path.count('/', 0, found.start())}{path[found.start() : found.start(1)]}"
            yield name, path[: found.start()] + key[found.end() :]
