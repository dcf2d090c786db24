"""A site's known links, and which of them is fetched next."""

from collections.abc import Callable, Iterable

from adcrawl.frontier.aliases import Aliases
from adcrawl.frontier.identity import url_key
from adcrawl.frontier.link import Link, Rank
from adcrawl.frontier.order import Order
from adcrawl.frontier.scope import Scope
from adcrawl.frontier.traps import Traps


class Frontier:
    def __init__(
        self,
        scope: Scope,
        capacity: int,
        order: Order,
        holds: Callable[[Link], bool] = lambda _: False,
    ) -> None:
        """A link that something `holds` is passed over until that requeues it."""
        self._scope, self._capacity, self._order = scope, capacity, order
        self._holds = holds
        self._queued: list[Link] = []
        self.traps, self.aliases = Traps(), Aliases()
        self.items = 0
        """How many links have been taken for items'."""
        self.too_deep: set[Link] = set()
        self._by_key: dict[str, Link] = {}
        self._by_url: dict[str, Link | None] = {}

    def add(
        self,
        url: str,
        depth: int,
        rank: Rank = Rank.OTHER,
        parent: Link | None = None,
        looks: str = "",
        *,
        invite: bool = False,
    ) -> Link | None:
        """Queue a link, or move it up. None where it is out of scope and not `invite`d."""
        link = self._by_url.get(url)
        if link is None and (invite or url not in self._by_url):
            link = self._first_sight(Link(url, "", depth, rank, True, parent, looks), invite=invite)
        if link is None:
            return None
        if depth < link.depth:
            link.depth = depth
            if link in self.too_deep:
                self.too_deep.remove(link)
                self.again(link)
        link.is_listed |= parent is not None and not parent.is_item
        if rank < link.rank and not link.taken:
            if link.rank is Rank.RECHECK and self.aliases.key(url) == self.aliases.key(link.url):
                link.url = url  # the stored one may hold an old session's token
            link.rank, link.parent, link.looks = rank, parent, looks
            link.explore |= rank is Rank.PAGER
            self._push(link)
        return link

    def add_post(self, url: str, body: str, parent: Link, rank: Rank = Rank.OTHER) -> None:
        key = f"{url_key(url)} {body}"
        if self._scope.allows(url) and key not in self._by_key:
            self._by_key[key] = Link(
                url, key, parent.depth + (rank is Rank.OTHER), rank, True, parent, body=body
            )
            self._push(self._by_key[key])

    @property
    def links(self) -> Iterable[Link]:
        return self._by_key.values()

    def find(self, key: str) -> Link | None:
        return self._by_key.get(key) or self._by_key.get(self.aliases.key(f"http://{key}"))

    def lead(self, key: str, target: Link) -> None:
        """An address with that key is known to give the target's page."""
        self._by_key.setdefault(key, target)

    def drain(self) -> list[Link]:
        """The links that have been queued since the last time."""
        queued, self._queued = self._queued, []
        return queued

    def refuse(self, link: Link) -> None:
        """It was too deep. A shorter way to it may have turned up since, or may yet."""
        if link.depth < link.taken_at:
            self.again(link)
        else:
            self.too_deep.add(link)

    def again(self, link: Link) -> None:
        link.taken = False
        self._order.push(link)

    def requeue(self, links: Iterable[Link]) -> None:
        for link in links:
            self._order.push(link)

    def pop(self, *, items_only: bool = False) -> Link | None:
        """With `items_only`, None unless the best link leads to an item or to further results."""
        link = self._peek()
        if link is None or (items_only and link.rank > Rank.PAGER):
            return None
        self._order.pop()
        return self.seize(link)

    def seize(self, link: Link) -> Link:
        """Take a link, be it out of turn."""
        self.traps.count(link)
        link.taken, link.taken_at = True, link.depth
        return link

    def __bool__(self) -> bool:
        """Is any link left that is worth fetching?"""
        return self._peek() is not None

    def _peek(self) -> Link | None:
        while (link := self._order.best()) and (
            link.taken or self._holds(link) or not self.traps.admit(link)
        ):
            self._order.pop()
        return link

    def settle(self, link: Link, reward: float | None) -> None:
        """A link has been fetched, and its page's links added. With no page, there is no reward."""
        self._order.learn(link, reward or 0)
        if link.is_fruitful:
            self.requeue(self.traps.reward(link))
        elif reward is None:
            self.requeue(self.traps.excuse(link))

    def claim(self, url: str, via: Link) -> bool:
        """`via` redirects here. False where the address has been fetched for its own sake."""
        key, page = url_key(url), self.aliases.key(url)
        via.moved_to = key if key != via.key else None
        known = self._by_key.setdefault(page, via)
        if known is via:
            return True
        if known.taken:
            return False
        known.taken, self._by_key[page] = True, via
        return True

    def twin(self, url: str, prints: tuple[str, ...], likeness: str) -> str | None:
        """The key of an earlier page that is the same. Links that would be so too are dropped."""
        idle = len(self.aliases.idle)
        twin = self.aliases.twin(url, prints, likeness)
        if len(self.aliases.idle) > idle:
            self._merge_aliases()
        return twin

    def _merge_aliases(self) -> None:
        """Of the links to one page, one that has been taken stands for all, or else the
        likeliest."""
        links = {link for link in self._by_key.values() if link.body is None}
        kept: dict[str, Link] = {}
        merged: dict[Link | None, Link] = {}
        for link in sorted(links, key=lambda it: (not it.taken, it.rank, it.key)):
            if (first := kept.setdefault(self.aliases.key(link.url), link)) is not link:
                self.items -= link.rank is Rank.ITEM and not link.is_echo
                first.is_listed |= link.is_listed
                link.taken, merged[link] = True, first
        self._by_key = {key: merged.get(it, it) for key, it in self._by_key.items()} | kept
        self._by_url = {url: merged.get(it, it) for url, it in self._by_url.items()}

    def _first_sight(self, new: Link, *, invite: bool) -> Link | None:
        url, rank, scope = new.url, new.rank, self._scope
        if rank >= Rank.OTHER and rank is not Rank.RECHECK and len(self._by_url) >= self._capacity:
            return None
        new.is_guest = not scope.allows(url)
        if new.is_guest and (not invite or scope.excludes(url)):
            self._by_url[url] = None
            return None
        new.explore = rank in (Rank.SEED, Rank.PAGER) or (not new.is_guest and scope.explores(url))
        if not new.explore and not new.is_guest and rank in (Rank.OTHER, Rank.MAPPED):
            return None
        new.key = url_key(url)
        link = self._by_url[url] = self._by_key.setdefault(self.aliases.key(url), new)
        if link is new:
            self._push(link)
        return link

    def _push(self, link: Link) -> None:
        if link.rank is Rank.ITEM:
            link.is_echo = self.traps.is_echo(link)
            self.items += not link.is_echo
        if link.rank is Rank.PAGER and link.parent:
            link.head = link.parent.head or link.parent
        if Rank.SEED < link.rank < Rank.RECHECK:
            self._queued.append(link)
        self._order.push(link)
