"""Which of the sites' lines go into a feed."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from adcrawl.frontier.identity import url_key
from adcrawl.store.lines import Line, Origin


class Sieve:
    def __init__(self, origins: Iterable[Origin], *, items_only: bool) -> None:
        self._items_only = items_only
        self._parts = Counter(origin.site for origin in origins)
        self._passed: defaultdict[str, set[tuple[object, ...]]] = defaultdict(set)

    def passes(self, line: Line, origin: Origin) -> bool:
        if self._items_only and line["label"] not in ("detail", "gone"):
            return False
        if self._parts[origin.site] == 1:
            return True
        # Two sections of one site may link to the same item.
        passed, mark = (
            self._passed[origin.site],
            (url_key(line["url"]), origin.vertical, origin.ref),
        )
        is_new = mark not in passed
        passed.add(mark)
        return is_new
