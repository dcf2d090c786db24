"""Items that a site shows through another, such as a hosted service for agents' stock."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from adcrawl.frontier.identity import site_of
from adcrawl.frontier.link import Link, Rank
from adcrawl.frontier.queue import Frontier

SAMPLE = 3
"""So many of a cluster's pages are fetched, to see whether the rest are items."""
MAX_REFUSED = 10


@dataclass
class _Cluster:
    waiting: dict[str, Link] = field(default_factory=dict)
    """Each link, with the page that has it."""
    offered: set[str] = field(default_factory=set)
    under_way: int = 0
    items: int = 0
    others: list[Link] = field(default_factory=list)


class Guests:
    def __init__(self, frontier: Frontier, is_stored_item: Callable[[Link], bool]) -> None:
        self._frontier, self._is_stored_item = frontier, is_stored_item
        self._clusters: defaultdict[tuple[str, str], _Cluster] = defaultdict(_Cluster)
        self._trials: dict[Link, _Cluster] = {}

    def offer(self, name: str, urls: list[str], page: Link) -> None:
        """Cards on a `page` link to other sites."""
        by_site = defaultdict(list)
        for url in urls:
            by_site[site_of(url)].append(url)
        for site, its in by_site.items():
            refused = sum(len(it.others) > it.items for it in self._clusters.values())
            if (site, name) in self._clusters or (len(its) > 1 and refused < MAX_REFUSED):
                cluster = self._clusters[site, name]
                cluster.waiting |= {url: page for url in its if url not in cluster.offered}
                cluster.offered.update(its)
                self._invite(cluster)

    def is_on_trial(self, link: Link) -> bool:
        return link in self._trials

    def settle(self, link: Link, *, is_item: bool | None) -> None:
        """None is for a dead link, which says nothing of the others."""
        if cluster := self._trials.pop(link, None):
            cluster.under_way -= 1
            cluster.items += is_item is True
            cluster.others += [link] * (is_item is False)
            self._invite(cluster)

    def _invite(self, cluster: _Cluster) -> None:
        is_confirmed = cluster.items * 2 > SAMPLE
        while is_confirmed and cluster.others:  # they were not kept, and were items after all
            self._frontier.again(cluster.others.pop())
        for url in list(cluster.waiting):
            if (
                not is_confirmed
                and cluster.items + len(cluster.others) + cluster.under_way >= SAMPLE
            ):
                return
            page = cluster.waiting.pop(url)
            link = self._frontier.add(url, page.depth + 1, Rank.ITEM, page, invite=True)
            if link and self._is_stored_item(link):
                cluster.items += 1
                is_confirmed = cluster.items * 2 > SAMPLE
            elif link and not link.taken and not is_confirmed and link not in self._trials:
                self._trials[link] = cluster
                cluster.under_way += 1
