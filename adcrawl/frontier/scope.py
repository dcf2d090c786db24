"""The part of the web that one crawl may fetch."""

import re
from collections.abc import Sequence
from copy import copy
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote

from adcrawl.frontier.identity import (
    authority_of,
    host_of,
    origin_of,
    registered_domain,
    site_of,
    url_key,
)

_HOME = re.compile(r"(?:[a-z]{2}(?:[-_][a-zA-Z]{2})?/?)?(?:home|start)?")
_FILE_NAME = re.compile(r"(?:(?<=/)(?:index|default))?\.[a-z]{3,4}$")


class Section(NamedTuple):
    stem: str
    parameters: frozenset[str]

    @classmethod
    def of(cls, url: str) -> "Section":
        location, _, query = url_key(url).partition("?")
        return cls(_FILE_NAME.sub("", location).rstrip("/"), frozenset(query.split("&")) - {""})

    def holds(self, url: str) -> bool:
        other = Section.of(url)
        return f"{other.stem}/".startswith(f"{self.stem}/") and self.parameters <= other.parameters


def default_scope(url: str) -> str:
    section, host = Section.of(url), host_of(url).removeprefix("www.")
    is_home = "/" not in section.stem and not section.parameters
    return "site" if is_home and registered_domain(host) in ("", host) else "section"


class Exclusions:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = [f"*{it.replace('[', '[[]').replace('?', '[?]')}*" for it in patterns]

    def __call__(self, url: str) -> bool:
        if (has_login := "@" in authority_of(url)) or not self._patterns:
            return has_login
        target = url.partition(authority_of(url))[2]
        spellings = target, unquote(target)
        return any(fnmatchcase(it, pattern) for pattern in self._patterns for it in spellings)


class Scope:
    def __init__(self, seeds: Sequence[str], kind: str, exclude: Sequence[str] = ()) -> None:
        self.site = site_of(seeds[0])
        self.named_hosts = frozenset(map(host_of, seeds))
        """Only these may have a private address."""
        self.moved_to: list[str] = []
        self._sections = {Section.of(url) for url in seeds} if kind == "section" else None
        self.excludes = Exclusions(exclude)

    def has(self, url: str) -> bool:
        """Is it on the site?"""
        site = site_of(url)
        return site == self.site or site in self.moved_to

    def allows(self, url: str) -> bool:
        """May it be fetched as the site's own?"""
        return self.has(url) and not self.excludes(url)

    def explores(self, url: str) -> bool:
        """Is it in the part whose links are followed? Beyond that only items are fetched."""
        return self._sections is None or any(section.holds(url) for section in self._sections)

    def guest(self, url: str) -> "Scope":
        """For one request to another site."""
        scope = copy(self)
        scope.site, scope.moved_to = site_of(url), []
        return scope

    def move(self, seed: str, url: str) -> None:
        """A seed redirects here. Another site is taken for the firm's new one if that leads to its
        home page, or to the seed's own path; a profile on a platform is neither."""
        if self.has(url) or self.excludes(url):
            return
        path, old = (Section.of(it).stem.partition("/")[2] for it in (url, seed))
        is_home = default_scope(f"{origin_of(url)}/") == "site" and not Section.of(url).parameters
        if (path and path == old) or (is_home and not old and _HOME.fullmatch(path)):
            self.moved_to.append(site_of(url))

    def adopt(self, seed: str, url: str) -> bool:
        """A seed led here. False if that is above its section, as when the section is gone."""
        if self._sections is None or self.explores(url):
            return True
        if default_scope(url) == "site" or Section.of(url).holds(seed):
            return False
        self._sections.add(Section.of(url))
        return True
