"""Stop asking a site for what it keeps failing or refusing to give."""

from adcrawl.frontier.link import Link
from adcrawl.page.urls import address
from adcrawl.sites.report import Miss

PATIENCE, LAST_STRAW = 10, 25
"""After so many failures in a row their URL patterns are left, and then the whole site is."""


class Setbacks:
    def __init__(self) -> None:
        self._streak: list[str] = []
        self._closed: dict[str, Miss] = {}
        self._all_closed: Miss | None = None
        self.left: dict[Link, Miss] = {}

    def note(self, link: Link, miss: Miss | None) -> None:
        if miss in (None, Miss.DEAD, Miss.DUPLICATE):
            self._streak.clear()
        elif miss in (Miss.ERROR, Miss.BLOCKED):
            self._streak.append(_place(link))
            if len(self._streak) >= PATIENCE:
                self._closed |= dict.fromkeys(self._streak, miss)
            if len(self._streak) >= LAST_STRAW:
                self.close(miss)

    @property
    def is_closed(self) -> bool:
        return self._all_closed is not None

    def close(self, miss: Miss) -> None:
        self._all_closed = miss

    def holds(self, link: Link) -> bool:
        miss = self._all_closed or (self._closed.get(_place(link)) if self._closed else None)
        if miss:
            self.left[link] = miss
        return bool(miss)


def _place(link: Link) -> str:
    looks = address(link.url)
    return looks.host + looks.pattern
