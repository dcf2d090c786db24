"""Write down a pass as it goes, and read it back when the pass is resumed."""

import json
from collections import deque

from adcrawl.discovery.evidence import Referral
from adcrawl.discovery.machine import Machine
from adcrawl.frontier.link import Kind, Link, Rank
from adcrawl.frontier.queue import Frontier
from adcrawl.sites.answer import Answer
from adcrawl.sites.report import Miss
from adcrawl.store.passes import PassStore

_PASSING = (Miss.ERROR, Miss.BLOCKED, Miss.TOO_DEEP)
"""A resumed pass tries these again."""


class Journal:
    def __init__(self, store: PassStore, frontier: Frontier, machine: Machine) -> None:
        self._store, self._frontier, self._machine = store, frontier, machine
        self.order = deque(store.journaled())
        """The keys of the links that were answered, which are taken first and in this order."""
        self._unread = set(self.order)

    def answer(self, link: Link) -> Answer | None:
        if link.key not in self._unread:
            return None
        self._unread.remove(link.key)
        found = self._store.answer(link.key)
        return Answer.decoded(*found) if found else None

    def write(self, link: Link, answer: Answer, miss: Miss | None, page: str | None) -> None:
        if miss in _PASSING or answer.miss in _PASSING:
            self._store.give_up(link.key)
        else:
            self._store.journal(link.key, answer.encoded(), page, answer.body)

    def keep_links(self) -> None:
        """Those that have been queued since the last time."""
        links = dict.fromkeys(self._frontier.drain())
        self._store.wait((it.key, self._encoded(it)) for it in links if not it.is_settled)

    def restore_links(self, seed: Link) -> None:
        frontier = self._frontier
        for (
            url,
            depth,
            rank,
            looks,
            kind,
            body,
            templates,
            is_guest,
            referral,
        ) in self._store.waiting():
            if body is not None:
                frontier.add_post(url, body, seed, Rank(rank))
            elif link := frontier.add(url, depth, Rank(rank), seed, looks, invite=is_guest):
                link.kind, link.templates = Kind(kind), templates
                self._machine.refer(Referral(*referral), [link.key])

    def _encoded(self, link: Link) -> str:
        way = link.url, link.depth, link.rank, link.looks, link.kind, link.body, link.templates
        return json.dumps((*way, link.is_guest, self._machine.referral(link.key)))
