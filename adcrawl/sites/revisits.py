"""Which of a site's stored pages a pass asks for again, and when.

Result pages and the ways to them are fetched. An item rests while its card says what it did, and
any other page until its turn in the sample comes. After a pass that was cut short, all that this
round has covered waits until the rest of the site has been.
"""

from collections.abc import Iterator
from math import ceil

from adcrawl.discovery.links import PLAUSIBLE
from adcrawl.frontier.link import Link, Rank
from adcrawl.frontier.queue import Frontier
from adcrawl.sites.leads import Mark
from adcrawl.sites.passes import Pass
from adcrawl.store.passes import Known, PassStore

LEAST_ITEMS, LEAST_OTHERS = 15, 5
ENOUGH_SURPRISES = 3


def sample_of(known: list[Known], passes: int) -> list[str]:
    """The stalest items, and other pages, at a rate that takes them all in so many passes."""
    items = [page.key for page in known if page.label == "detail"]
    others = [page.key for page in known if page.label == "other" and not page.is_way]
    return [
        key
        for keys, least in ((items, LEAST_ITEMS), (others, LEAST_OTHERS))
        for key in keys[: max(ceil(len(keys) / max(passes, 1)), least)]
    ]


class Revisits:
    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier
        self._known: dict[Link, Known] = {}
        self._held: dict[Link, None] = {}
        self._awake: set[Link] = set()
        self._vouched: set[Link] = set()
        self._sample: set[Link] = set()
        self._checks = self._surprises = 0
        self._has_items = self._lists_are_done = self._all_are_due = False
        self._pass = Pass()
        self._store: PassStore | None = None
        self.changed_cards: set[Link] = set()
        self.is_catching_up = False

    def begin(self, this: Pass, store: PassStore, known: list[Known], sample: set[str]) -> None:
        frontier = self._frontier
        self._pass, self._store = this, store
        self.is_catching_up = this.round < this.number
        self._has_items = any(page.label == "detail" for page in known)
        links = {}
        for page in known:
            if link := frontier.add(page.url, page.depth, Rank.RECHECK, invite=True):
                links[page.key] = link
                self._known.setdefault(link, page)
        for key, target in store.detours():
            if target in links:
                frontier.lead(key, links[target])
        self._sample = {links[key] for key in sample if key in links}

    def is_item(self, link: Link) -> bool:
        return link in self._known and self._known[link].label == "detail"

    def is_lead(self, link: Link) -> bool:
        """It should give an item, or further results."""
        is_stored = link in self._known and self._known[link].label in ("detail", "srp")
        return is_stored or link.rank in (Rank.ITEM, Rank.PAGER)

    def may_be_as_stored(self, link: Link) -> bool:
        """If so it is asked for on condition that it has changed."""
        page = self._known.get(link)
        return bool(
            page and page.url == link.url and link not in self.changed_cards and not link.render
        )

    @property
    def listed_items(self) -> int:
        return sum(link.is_listed and self.is_item(link) for link in self._held)

    @property
    def spared(self) -> int:
        """How many items their cards stand for."""
        return len(self._vouched)

    def seen_in_cards(self) -> Iterator[str]:
        """The keys of the items that were not fetched, since their cards stand for them."""
        return (self._known[link].key for link in self._vouched if not link.taken)

    def see(self, link: Link, key: str, mark: Mark) -> None:
        """A card, whose own address has that `key`, leads to the link."""
        if self._store is None:
            return
        since, is_change = self._store.mark(key, mark.cluster, mark.checksum, self._pass.number)
        if (page := self._known.get(link)) is None:
            return
        # Many sitemaps give today's date for every page, so a card overrules them.
        tells = page.cluster_score < PLAUSIBLE if mark.is_of_sitemap else mark.shows(page.price)
        if since <= page.fetched_in:
            if tells and link not in self._awake and not link.taken:
                self._vouched.add(link)
        elif is_change and not mark.is_of_sitemap:
            self.changed_cards.add(link)
            if link in self._held:
                self._wake([link])

    def holds(self, link: Link) -> bool:
        page = self._known.get(link)
        if page is None or link in self._awake or link.rank is Rank.SEED:
            return False
        is_held = self._rests(link, page) and link not in self.changed_cards
        if is_held:
            self._held[link] = None
        else:
            self._awake.add(link)
            self._vouched.discard(link)
        return is_held

    def _rests(self, link: Link, page: Known) -> bool:
        this = self._pass
        is_due = link in self._sample or page.missed or page.fetched_in < this.design
        seen_in = page.fetched_in if is_due else max(page.fetched_in, page.listed_in or 0)
        if (
            self.is_catching_up
            and (seen_in if page.label == "detail" else page.fetched_in) >= this.round
        ):
            return True
        if is_due or self._all_are_due:
            return False
        if page.label == "detail":
            return link in self._vouched or not self._lists_are_done
        is_near = not self._has_items and link.depth < 2
        is_way = page.is_way or is_near or link.is_guest or link.rank is Rank.PAGER
        return page.label == "other" and not is_way

    def release(self) -> bool:
        """The links have run out. Goes on to the next of those held, if there are any."""
        if not self._lists_are_done:
            self._lists_are_done = True
        elif self.is_catching_up:
            self.is_catching_up = self._lists_are_done = False
        else:
            return False
        self._wake(list(self._held))
        return True

    def check(self, link: Link, *, is_surprise: bool) -> bool:
        """True once most of the sampled items are not as they were. Then no page rests."""
        if link not in self._sample or not self.is_item(link) or self._all_are_due:
            return False
        self._checks += 1
        self._surprises += is_surprise
        if self._surprises >= max(ENOUGH_SURPRISES, self._checks / 2):
            self._all_are_due = True
            self._wake(list(self._held))
        return self._all_are_due

    def _wake(self, links: list[Link]) -> None:
        for link in links:
            del self._held[link]
        self._frontier.requeue(links)
