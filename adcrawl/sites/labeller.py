"""Label a site's stored pages and make their records. It needs no network."""

from collections.abc import Iterator
from functools import partial

from adcrawl.classify.judge import Brief, Judge, judge_of
from adcrawl.classify.site import SiteModel
from adcrawl.discovery.evidence import Observation, Referral
from adcrawl.discovery.machine import ClusterVerdict, Machine, Verdict
from adcrawl.page import Unreadable
from adcrawl.sites.readers import on_cores
from adcrawl.sites.reading import read
from adcrawl.sites.records import make_records
from adcrawl.sites.summary import clues_of
from adcrawl.store import SiteStore
from adcrawl.store.passes import Known
from adcrawl.store.values import Clues


class Labeller:
    """Any method may raise one of STORE_ERRORS. Those that yield pause in long work."""

    def __init__(self, store: SiteStore, judge: Judge, machine: Machine) -> None:
        self._store, self._judge, self._machine = store, judge, machine
        self._is_recalled = self._is_reusing = False

    @property
    def has_work(self) -> bool:
        store = self._store
        is_outdated = store.fact("edition") != self._judge.edition
        return store.is_unfinished() or (is_outdated and bool(store.tally()))

    def recall(self, known: list[Known]) -> None:
        """Take up the site's model if that is settled, or else learn from the stored pages."""
        store, machine = self._store, self._machine
        self._is_recalled = True
        machine.corrections = store.review.corrections()
        for page in known:
            machine.refer(Referral(page.cluster_score, page.cluster), [page.key])
        if store.fact("settled") == self._judge.edition and (model := store.model()):
            clusters = {name: ClusterVerdict(*it) for name, it in store.fact("clusters").items()}
            machine.reuse(model, clusters, store.fact("vertical"))
            self._is_reusing = True
        else:
            machine.replay(store.observations())

    def relearn(self) -> None:
        if self._is_reusing:
            self._is_reusing = False
            self._store.note(settled=None)
            self._machine.start_over()
            self._machine.replay(self._store.observations())

    def reread(self, *, every_page: bool = False, workers: int = 0) -> Iterator[None]:
        """The pages that another edition of the models has read."""
        store, judge = self._store, self._judge
        if not every_page and store.fact("edition") == judge.edition:
            return
        keys = store.read_by_other("" if every_page else judge.edition)
        pages = (store.body(key) for key in keys)
        readings = on_cores(partial(_read_again, brief=judge.brief), pages, workers)
        for key, reading in zip(keys, readings, strict=True):
            if reading:
                store.reread(key, *reading, judge.edition)
                store.note(settled=None)
            yield

    def observe(self, seen: Observation, before: Observation | None) -> Verdict | None:
        """A page has been fetched. None while it has to be held."""
        machine = self._machine
        if self._is_reusing and machine.is_surprised(seen, before):
            self.relearn()
        if not self._is_reusing:
            machine.observe(seen)
        return machine.label(seen)

    def learn(self, now: str) -> bool:
        """Returns whether the pages that were held have been labelled."""
        was_held = self._machine.model is None
        if is_first := (self._machine.learn() and was_held):
            self._label(0, now)
        return is_first

    def conclude(self, number: int, now: str, *, is_settled: bool) -> Iterator[None]:
        """Label by the last model. If that is the stored one, only the pages of this pass."""
        store, machine = self._store, self._machine
        if not self._is_recalled:
            yield from self.reread()
            store.note(settled=None)
            self.recall(store.passes.known())
        if not self._is_reusing:
            machine.finish()
        self._label(number if self._is_reusing else 0, now)
        store.fates.join_translations()
        yield from make_records(store.records, self._judge, machine.vertical)
        for key, first in store.fates.repeats(number):
            store.fates.merge(key, first)
            store.passes.detour(key, first, number)
        yield from make_records(store.records, self._judge, machine.vertical)
        store.note(
            edition=self._judge.edition,
            state=machine.state,
            clusters=machine.clusters,
            vertical=machine.vertical,
            settled=self._judge.edition if is_settled or self._is_reusing else None,
        )

    def _label(self, fetched_from: int, now: str) -> None:
        machine = self._machine
        labels = (
            (seen.key, verdict, machine.referral(seen.key))
            for seen in self._store.observations(fetched_from)
            if (verdict := machine.label(seen))
        )
        self._store.label(labels, now)
        self._store.keep_model(machine.model if isinstance(machine.model, SiteModel) else None)


def _read_again(page: tuple[str, bytes], brief: Brief) -> tuple[Observation, Clues | None] | None:
    """None if it is past a limit that an earlier release did not have."""
    try:
        reading = read(*page, judge := judge_of(brief))
    except Unreadable:
        return None
    return reading.seen, clues_of(reading, judge)
