"""The requests of one pass: what each answer means for the frontier, and for the store."""

from collections.abc import Iterator
from typing import NamedTuple

from adcrawl.classify.general import OFF_TOPIC
from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.machine import Machine
from adcrawl.frontier.identity import site_of, url_key
from adcrawl.frontier.link import Kind, Link, Rank
from adcrawl.frontier.order import NAMES_VERTICAL
from adcrawl.frontier.sitemaps import Entries
from adcrawl.page.markup import robots_directives
from adcrawl.sites.answer import Answer
from adcrawl.sites.explorer import Explorer, Limits
from adcrawl.sites.journal import Journal
from adcrawl.sites.keeper import Keeper
from adcrawl.sites.leads import Leads
from adcrawl.sites.losses import is_rebuilt
from adcrawl.sites.progress import Progress
from adcrawl.sites.report import Miss, Report
from adcrawl.sites.revisits import sample_of
from adcrawl.sites.summary import Content, Summary
from adcrawl.store import Fetched
from adcrawl.store.values import Headers, Past

BATCH = 16
"""Answers to a transaction: the most that a hard kill can cost."""
MAY_LIST = 0.1
_LOSSES = (Miss.DEAD, Miss.OUT_OF_SCOPE, Miss.DUPLICATE)


class Visit(NamedTuple):
    """What one request came to: a page to keep, the reason for none, or only links."""

    link: Link
    answer: Answer
    miss: Miss | None = None
    page: tuple[Observation, Fetched, Past | None] | None = None


class Visits:
    """Any method may raise one of STORE_ERRORS."""

    def __init__(
        self, keeper: Keeper, explorer: Explorer, machine: Machine, report: Report, limits: Limits
    ) -> None:
        self._keeper, self._explorer, self._machine = keeper, explorer, machine
        self._store, self._report, self._limits = keeper.store, report, limits
        self._journal = Journal(keeper.store.passes, explorer.frontier, machine)
        self._progress = Progress()
        self._is_recalled = False
        self._unsaved = self._redesigned = 0

    def take(self) -> Iterator[tuple[Link, Answer | Headers]]:
        for link in self._explorer.take(self._journal.order):
            if answer := self._journal.answer(link):
                self._explorer.retrace(link, answer.asked, answer.url, answer.moved_to)
                yield link, answer
                continue
            stored = (
                self._store.passes.headers(link.key) if self._keeper.this.number > 1 else Headers()
            )
            link.render |= stored.is_rendered
            yield link, stored if self._explorer.revisits.may_be_as_stored(link) else Headers()

    def stored(self, link: Link, answer: Answer) -> Answer:
        headers, (_, body) = self._store.passes.headers(link.key), self._store.body(link.key)
        return answer._replace(headers=headers, body=body)

    def receive(self, link: Link, answer: Answer, content: Content, browser_trouble: str) -> Visit:
        if isinstance(content, Summary):
            visit = self._arrived(link, answer, content, browser_trouble)
        elif isinstance(content, Leads):
            link.kind = Kind.DATA
            visit = self._led(link, answer, content)
        elif isinstance(content, Entries) and any(content):
            self._explorer.map(link, content)
            visit = Visit(link, answer)
        else:
            visit = self._missed(link, answer, answer.miss or Miss.DEAD, answer.why)
        self._explorer.setbacks.note(link, visit.miss)
        return visit

    def _arrived(self, link: Link, answer: Answer, page: Summary, browser_trouble: str) -> Visit:
        explorer, report = self._explorer, self._report
        if page.is_wall:
            return self._missed(link, answer, Miss.BLOCKED, "its start page turns robots away")
        if page.refresh and explorer.refresh(link, page.refresh):
            link.moved_to = url_key(page.refresh)
            why = f"it redirects to {site_of(page.refresh)}"
            return self._missed(link, answer, Miss.DUPLICATE, why)
        if link.rank is Rank.SEED and not explorer.scope.adopt(link.url, page.content.url):
            why = f"it redirects out of its section, to {page.content.url}"
            return self._missed(link, answer, Miss.OUT_OF_SCOPE, why)
        robots = page.robots.union(*map(robots_directives, answer.headers.robots))
        leads = Leads() if "nofollow" in robots else page.leads
        is_stray = explorer.guests.is_on_trial(link) and self._as_item(page) <= 0.5
        if is_stray or (link.kind is Kind.FRAME and not leads.items):
            return self._missed(link, answer, Miss.OUT_OF_SCOPE)
        if link.body is not None and not link.moved_to:  # results with no address of their own
            return self._led(link, answer, leads)
        before = self._store.past(page.seen.key)
        was_rendered = before and self._store.passes.headers(page.seen.key).is_rendered
        if page.is_shell and was_rendered and not answer.headers.is_rendered:
            return self._missed(
                link, answer, Miss.UNREADABLE, f"it needs JavaScript; {browser_trouble}"
            )
        had_list = before and before.seen.lists not in ("", page.seen.lists)
        if had_list and link.rank is Rank.PAGER and not leads.items and not page.is_shell:
            return self._missed(link, answer, Miss.EMPTY)
        if self._is_copy(link, page, before):
            return self._missed(link, answer, Miss.DUPLICATE)
        self._recall(link)
        explorer.follow(link, leads, self._as_item(page))
        if link.rank is Rank.SEED and "nofollow" in robots:
            report.limit = "its start page says nofollow"
        elif link.rank is Rank.SEED:
            explorer.look_for_sitemaps(page.content.url, answer.sitemaps)
        if page.is_shell and not link.render:
            explorer.reserves.keep_shell(link)
            report.shells += bool(browser_trouble)
            report.item_shells += bool(browser_trouble) and link.rank is Rank.ITEM
        opinion = page.seen.opinion
        fetched = Fetched(
            content=page.content,
            depth=link.depth,
            noindex="noindex" in robots,
            fetched_at=answer.at,
            fetched_in=self._keeper.this.number,
            headers=answer.headers,
            search=explorer.reserves.search_of(leads),
            is_way=opinion.srp * opinion.on_topic > MAY_LIST or f"\t{NAMES_VERTICAL}" in link.looks,
            has_new_card=link in explorer.revisits.changed_cards,
        )
        return Visit(link, answer, page=(page.seen, fetched, before))

    def _missed(self, link: Link, answer: Answer, miss: Miss, why: str = "") -> Visit:
        explorer, report = self._explorer, self._report
        if miss is Miss.TOO_DEEP:
            explorer.frontier.refuse(link)
        if link.rank is Rank.SEED and not report.seed_miss:
            report.seed_miss, report.seed_failure = miss, why
        is_guess = explorer.is_guess(link)
        may_guess = miss in (Miss.ERROR, Miss.DEAD) or link.kind is Kind.SITEMAP
        if may_guess and explorer.guess_again(link):
            return Visit(link, answer)
        # A copy is a page that gave nothing; a failure of another site's says nothing for it.
        is_answer = miss is Miss.DUPLICATE or (link.is_guest and miss is not Miss.DEAD)
        explorer.settle(link, 0 if is_answer else None)
        # Data, frames and sitemaps are tried on spec, so only a failure to answer counts.
        is_setback = miss is Miss.ERROR or (
            miss is Miss.BLOCKED and link.parent and link.parent.kind is Kind.DATA
        )
        counts = link.kind is Kind.PAGE or (is_setback and not is_guess)
        return Visit(link, answer, miss if counts else None)

    def _led(self, link: Link, answer: Answer, leads: Leads) -> Visit:
        self._explorer.follow(link, leads, 0)
        return Visit(link, answer)

    def _as_item(self, page: Summary) -> float:
        opinion = page.seen.opinion
        verdict = self._machine.label(page.seen) if self._machine.model else None
        if verdict and verdict.label == "detail":
            return 1
        return opinion.detail * opinion.on_topic * (opinion.detail > opinion.srp)

    def _is_copy(self, link: Link, page: Summary, before: Past | None) -> bool:
        """Of a notice, or of a page at another address."""
        if self._keeper.losses.is_stand_in(page, before) and link.rank is not Rank.SEED:
            return True
        twin = self._explorer.frontier.twin(page.content.url, page.prints, page.likeness)
        if twin and (
            page.content.clues or twin.partition("?")[0] == page.seen.key.partition("?")[0]
        ):
            link.moved_to = twin
            return True
        return False

    def _recall(self, seed: Link) -> None:
        """Earlier passes count once the site has shown a page."""
        if self._is_recalled:
            return
        self._is_recalled, store, this = True, self._store, self._keeper.this
        known = store.passes.known()
        self._keeper.labeller.recall(known)
        if (sample := store.fact("sample")) is None:
            store.note(sample=(sample := sample_of(known, self._limits.refresh_passes)))
        self._explorer.frontier.aliases.recall(store.fact("idle") or ())
        self._explorer.revisits.begin(this, store.passes, known, set(sample))
        if this.round < this.number:
            self._journal.restore_links(seed)

    def keep(self, visit: Visit) -> None:
        link, answer, miss, page = visit
        keeper, report, revisits = self._keeper, self._report, self._explorer.revisits
        link.is_settled = True
        if miss:
            report.misses[miss] += 1
            report.lost[miss] += revisits.is_lead(link) or link.kind is Kind.SITEMAP
        if page:
            self._keep_page(link, *page)
        elif miss in _LOSSES and link.moved_to != link.key:
            keeper.losses.lose(link.key, link.moved_to)
            revisits.check(link, is_surprise=True)
        if link.moved_to and link.moved_to != link.key and link.body is None:
            self._store.passes.detour(link.key, link.moved_to, keeper.this.number)
        self._journal.write(link, answer, miss, page[0].key if page else None)
        found = self._explorer.found + revisits.spared
        self._progress.note(
            report.requests - report.misses[Miss.ROBOTS], found, self._machine.state, answer.at
        )
        self._unsaved += 1
        if self._unsaved >= BATCH or report.requests == 1:
            self._keep_progress()
            keeper.save(touched_at=keeper.now)

    def _keep_page(self, link: Link, seen: Observation, page: Fetched, before: Past | None) -> None:
        keeper, opinion = self._keeper, seen.opinion
        if seen.key != link.key:
            self._machine.hand_on(link.key, seen.key)
            keeper.losses.lose(link.key, seen.key)
        if opinion.topic < OFF_TOPIC and opinion.detail + opinion.srp > 0.5:
            self._report.other_vertical = opinion.vertical or self._report.other_vertical
        keeper.keep(seen, page, before)
        if before and before.is_item:
            is_surprise = is_rebuilt(before.seen, seen)
            self._redesigned += is_surprise
            if (
                self._explorer.revisits.check(link, is_surprise=is_surprise)
                and self._redesigned > 1
            ):
                keeper.labeller.relearn()
                keeper.amend(design=keeper.this.number)

    def _keep_progress(self) -> None:
        keeper, explorer = self._keeper, self._explorer
        self._unsaved = 0
        self._journal.keep_links()
        self._store.note(progress=self._progress.fact)
        self._store.passes.mark_ways(explorer.drain_ways())
        if self._is_recalled and not explorer.revisits.is_catching_up:
            keeper.amend(round=keeper.this.number)

    def conclude(self, *, is_cut: bool) -> None:
        keeper, store, frontier = self._keeper, self._store, self._explorer.frontier
        number, now = keeper.this.number, keeper.now
        self._keep_progress()
        keeper.save(touched_at=now)
        self._report.is_redesigned = keeper.this.design == number > 1
        listed = [
            key
            for link in frontier.links
            if link.is_listed
            for key in {link.key, link.moved_to or link.key}
        ]
        store.passes.mark_listed(listed, number)
        store.passes.mark_seen(self._explorer.revisits.seen_in_cards(), now)
        store.fates.bring_back(number)
        if frontier.aliases.idle - set(store.fact("idle") or ()):
            store.passes.rekey_marks(lambda key: frontier.aliases.key(f"http://{key}"))
        keeper.losses.lose_aliases(frontier.aliases, keeper.fetched)
        carded = {link.key for link in frontier.links if link.has_card}
        for key in keeper.losses.settle(number, now, carded, is_cut=is_cut):
            self._machine.forget(key)
        store.note(
            idle=frontier.aliases.lasting(link.url for link in frontier.links if link.is_item)
        )
