"""Stored pages that no longer answer as they did: have they moved, or gone, or is it an outage?"""

from collections.abc import Set

import numpy as np

from adcrawl.discovery.evidence import Observation
from adcrawl.frontier.aliases import Aliases
from adcrawl.sites.report import Report
from adcrawl.sites.summary import Summary
from adcrawl.store import SiteStore
from adcrawl.store.values import Past

COLLAPSE = 0.3
"""An item whose page has become this much less like one has been replaced."""
KEPT_OF_TEMPLATE = 0.7
"""A page that has less of what it was built from has another template."""
LISTED_SHARE, LISTED_COUNT = 0.2, 3
"""That more items than both are lost while their cards are still shown is likelier an outage."""


def is_rebuilt(before: Observation, seen: Observation) -> bool:
    return bool(np.isin(before.tokens, seen.tokens, assume_unique=True).mean() < KEPT_OF_TEMPLATE)


class Losses:
    def __init__(self, store: SiteStore, report: Report) -> None:
        self._store, self._report = store, report
        self._names: set[int] = set()
        self._lost: dict[str, tuple[Past, str | None]] = {}
        self._answering_items = 0

    def is_stand_in(self, page: Summary, before: Past | None) -> bool:
        """A notice, of maintenance or of a sale, in place of a stored page."""
        name = page.content.name
        is_repeat = hash(name) in self._names
        self._names.add(hash(name))
        if before is None:
            return False
        is_renamed = before.name != name
        if not before.is_item:  # the pages of a list share a name, which may hold their count
            return is_renamed and is_repeat and not page.leads.items
        has_collapsed = page.seen.opinion.detail < before.seen.opinion.detail * COLLAPSE
        is_unlike = is_rebuilt(before.seen, page.seen) and not page.content.clues
        is_notice = (
            (is_renamed or is_repeat) if has_collapsed else is_renamed and is_repeat and is_unlike
        )
        self._answering_items += not has_collapsed and not is_notice
        return is_notice

    def lose(self, key: str, moved_to: str | None) -> None:
        """An address no longer gives its page. What that means is decided when the site ends."""
        if (before := self._store.past(key)) and not before.is_gone:
            self._lost[key] = before, moved_to

    def lose_aliases(self, aliases: Aliases, fetched: Set[str]) -> None:
        """Pages that differ only by a session's token, from this run or an earlier one."""
        known = self._store.passes.known() if aliases.idle else []
        stored = [(page.key, aliases.key(page.url)) for page in known]
        kept = {page: key for key, page in reversed(stored) if key in fetched}
        for key, page in stored:
            if kept.get(page, key) != key:
                self.lose(key, kept[page])

    def settle(self, number: int, now: str, listed: Set[str], *, is_cut: bool) -> set[str]:
        """Gives the keys of the pages that are no more.

        An outage can look like removal, so a loss of most items takes a second pass to confirm,
        and none counts while the site shows no more than one page.
        """
        fates = self._store.fates
        moved = {key for key in self._lost if self._follow(key)}
        lost = self._lost.keys() - moved
        if len(self._names) < 2 and not self._answering_items:
            self._report.is_one_notice = bool(lost)
            return moved
        lost_items = sum(self._lost[key][0].is_item for key in lost)
        tally, items = self._store.tally(), len(self._store.records.items())
        # A pass that is cut short knows only of the items that it came to.
        spared = self._answering_items if is_cut else items - lost_items
        is_sudden = lost_items > max(spared, 1) or len(lost) > max(tally.total() / 2, 2)
        doubted = lost if is_sudden else lost & listed
        if not is_sudden and len(doubted) <= max(items * LISTED_SHARE, LISTED_COUNT):
            doubted = set()
        removed = lost - (doubted - fates.missed_before(number))
        fates.mark_missed(lost, number)
        fates.remove(removed, now)
        return removed | moved

    def _follow(self, key: str) -> bool:
        """With the same name at the address that it leads to, it is one page."""
        before, target = self._lost[key]
        if target and (after := self._store.past(target)) and after.name == before.name:
            self._store.fates.merge(key, target)
            return True
        return False
