"""The costlier ways to a site's items, which are tried once its links have run out."""

import re

from adcrawl.frontier.identity import site_of, url_key
from adcrawl.frontier.link import Kind, Link, Rank
from adcrawl.frontier.queue import Frontier
from adcrawl.page.forms import Submission
from adcrawl.page.urls import resolve
from adcrawl.sites.leads import Leads
from adcrawl.store import Search

MAX_SEARCHES = 10
"""A form that sends to whatever page it is on would be another form on each."""
MAX_DATA, MAX_FRAMES, MAX_SHELLS = 10, 3, 5
LENIENCY = 5
_WIDGET = re.compile(
    r"youtube|vimeo|/maps?\b|video|player|captcha|/ns\.html|/plugins/|calendar", re.I
)


class Reserves:
    def __init__(self, frontier: Frontier, *, all_forms: bool) -> None:
        self._frontier, self._all_forms = frontier, all_forms
        self._forms: dict[object, tuple[Submission, Link]] = {}
        self._sent: dict[object, None] = {}
        self._data: dict[str, tuple[Link, Leads]] = {}
        self._frames: dict[str, Link] = {}
        self._shells: list[Link] = []

    def keep(self, link: Link, leads: Leads) -> None:
        """Only a form that looks as if it searches the vertical is sent at once."""
        for search, looks_relevant in leads.searches:
            if search and (search.form in self._forms or len(self._forms) < MAX_SEARCHES):
                self._forms.setdefault(search.form, (search, link))
                if looks_relevant or self._all_forms:
                    self._send(search.form)
        for url in leads.data[: max(MAX_DATA - len(self._data), 0)]:
            self._data.setdefault(url, (link, leads))
        for url in leads.frames:
            if site_of(url) == site_of(link.url):
                self._frontier.add(url, link.depth, Rank.OTHER, link)
            elif len(self._frames) < MAX_FRAMES and not _WIDGET.search(url):
                self._frames.setdefault(url, link)

    def keep_shell(self, link: Link) -> None:
        if len(self._shells) < MAX_SHELLS and not link.render:
            self._shells.append(link)

    def search_of(self, leads: Leads) -> Search | None:
        """The page's likeliest search form."""
        if not leads.searches:
            return None
        search, looks_relevant = max(leads.searches, key=lambda it: (it[1], bool(it[0])))
        is_sent = search and search.form in self._sent and not search.is_post
        return Search(
            looks_relevant, url_key(self._forms[search.form][0].url) if search and is_sent else None
        )

    def release(self, *, has_items: bool, is_short: bool | None, can_render: bool) -> None:
        """Queue the cheapest that are of use. `is_short` is None if the site states no count."""
        frontier = self._frontier
        for url, page in self._frames.items():
            if frame := frontier.add(url, page.depth, Rank.PAGER, page, invite=True):
                frame.kind = Kind.FRAME
        if frontier or is_short is False:
            return
        for url, (page, leads) in self._data.items():
            if data := frontier.add(url, page.depth, Rank.PAGER, page):
                data.kind, data.templates = Kind.DATA, leads.templates
        if not frontier and not has_items:
            for form in self._forms:
                self._send(form)
        if not frontier and can_render and (is_short or not has_items):
            for shell in (shell for shell in self._shells if not shell.render):
                shell.render = True
                frontier.again(shell)
        if not frontier:
            self._choose()
        if not frontier and is_short:
            frontier.requeue(frontier.traps.persevere(LENIENCY))

    def _send(self, form: object) -> None:
        if form not in self._sent:
            self._sent[form] = None
            self.queue(*self._forms[form])

    def _choose(self) -> None:
        """A search may show only so many results, so try the next select, one choice at a time."""
        for search, page in map(self._forms.__getitem__, self._sent):
            for name, values in search.choices:
                for value in values:
                    self.queue(search.choosing(name, value), page)
                if self._frontier:
                    return

    def queue(self, search: Submission, page: Link, rank: Rank = Rank.OTHER) -> None:
        if search.is_post:
            self._frontier.add_post(search.url, search.query, page, rank)
        elif url := resolve(search.url, ""):
            self._frontier.add(url, page.depth + (rank is Rank.OTHER), rank, page)
