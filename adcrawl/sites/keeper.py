"""The keeping side of a site's crawl: its file, and the pass that is written to that."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime, timedelta

from adcrawl.discovery.evidence import Observation
from adcrawl.discovery.machine import Machine
from adcrawl.extract import schema_of
from adcrawl.frontier.interval import Interval
from adcrawl.frontier.scope import Scope
from adcrawl.sites import corrections
from adcrawl.sites.health import HISTORY, flags_of
from adcrawl.sites.labeller import Labeller
from adcrawl.sites.losses import Losses
from adcrawl.sites.ownership import is_delivered, take_lock
from adcrawl.sites.passes import Pass, Run
from adcrawl.sites.plan import Job
from adcrawl.sites.report import Miss, Report
from adcrawl.store import Fetched, SiteStore
from adcrawl.store.lines import Line, feed_lines, stamp
from adcrawl.store.values import Past

NEARLY_DUE = 0.9
"""So that a daily job does not miss a daily site by a minute."""


class Keeper:
    """Any method may raise one of STORE_ERRORS."""

    def __init__(
        self,
        job: Job,
        scope: Scope,
        machine: Machine,
        report: Report,
        clock: Callable[[], datetime],
    ) -> None:
        self._job, self._machine, self._report, self._clock = job, machine, report, clock
        with ExitStack() as resources:
            self.is_owner = take_lock(job.path, resources)
            self.store = store = SiteStore(job.path, lambda url: not scope.excludes(url))
            resources.callback(store.close)
            self.this = Pass.of(store.fact("last_pass"))
            self.close = resources.pop_all().close
        self.labeller, self.losses = Labeller(store, job.judge, machine), Losses(store, report)
        self.fetched: set[str] = set()
        self.is_resumed = False

    @property
    def now(self) -> str:
        return stamp(self._clock())

    @property
    def is_due(self) -> bool:
        due_at = (self.store.fact("revisit") or {}).get("due_at", "")
        return self.this.is_cut or self.now >= due_at

    def join(self, run: Run) -> None:
        self.is_resumed = run.resumes(self.this)
        if not self.is_resumed and is_delivered(self.store, self._job.path):
            self.store.mark_reported()
            self.store.note(delivered=None)
        corrections.take_in(self._job.path, self.store)
        self.store.note(origin=self._job.origin._asdict())
        self.store.commit()

    def begin(self, run: Run) -> None:
        if self.this.is_ended or not self.is_resumed:
            self.this, self.is_resumed = self.this.next(run.name, self.now), False
            self.store.passes.begin(self.this.number)
            self.store.note(sample=None)
        self.save(run=run.name)

    def amend(self, **changes: object) -> None:
        self.this = self.this._replace(**changes)  # type: ignore[arg-type]

    def save(self, **changes: object) -> None:
        self.amend(**changes)
        self.store.note(last_pass=self.this._asdict())
        self.store.commit()

    def keep(self, seen: Observation, page: Fetched, before: Past | None) -> None:
        """Store a page, held or labelled, and learn from it."""
        report = self._report
        verdict = self.labeller.observe(seen, before and before.seen)
        self.store.put(page, seen, self._job.judge.edition, verdict)
        self.fetched.add(seen.key)
        report.fetched = len(self.fetched)
        report.pages += before is None
        report.details += bool(verdict and verdict.label == "detail" and before is None)
        if self.labeller.learn(page.fetched_at):
            self.count()
        report.state = self._machine.state

    def count(self) -> None:
        tally, report = self.store.tally(), self._report
        report.pages = tally.total()
        report.details, report.srps = tally["detail", False], tally["srp", False]
        report.noindex = sum(count for (_, noindex), count in tally.items() if noindex)
        report.hidden_details = tally["detail", True]

    def count_all(self) -> None:
        self.count()
        vertical = self._machine.vertical or self.store.fact("vertical")
        filled = self.store.records.filled()
        fields = schema_of(self._job.judge.catalogue, vertical).fields
        self._report.filled = {name: filled[name] for name in fields}
        self._report.unconfirmed = self.store.fates.unconfirmed()

    def plan_revisit(self, target: float) -> None:
        """A pass has covered the whole site."""
        began, last = self.this.began_at, self.store.fact("revisit")
        interval, start = Interval(), datetime.fromisoformat(began)
        if last:
            elapsed = (start - datetime.fromisoformat(last["began_at"])) / timedelta(days=1)
            churn = self.store.fates.churn(max(began, last["after"]))
            staleness = churn / max(self._report.found, churn, 1)
            interval = Interval(*last["interval"]).after(max(elapsed, 0), staleness, target)
        due_at = stamp(start + timedelta(days=interval.days * NEARLY_DUE))
        after = stamp(self._clock() + timedelta(seconds=1))
        self.store.note(
            revisit={"began_at": began, "after": after, "interval": interval, "due_at": due_at}
        )

    def keep_report(self) -> None:
        job, report, store = self._job, self._report, self.store
        entry = {
            "site": job.site,
            "name": job.name,
            "vertical": self._machine.vertical or store.fact("vertical") or job.judge.vertical,
            "verdict": report.verdict,
            "cause": report.cause or None,
            "state": report.state,
            "stated": report.stated,
            "found": report.found,
            "missing": report.unconfirmed,
            "pages": report.pages,
            "requests": report.requests - report.misses[Miss.ROBOTS],
            "moved_to": report.moved_to or None,
            "filled": report.filled,
            "note": report.note,
            "pass": self.this.number,
            "ended_at": self.now,
            "due_at": (store.fact("revisit") or {}).get("due_at"),
        }
        history = store.fact("history") or list(filter(None, [store.fact("report")]))
        earlier = [it for it in history[-HISTORY:] if it.get("pass") != self.this.number]
        report.flags = list(flags_of(entry, earlier, has_failed=bool(report.failure)))
        entry["flags"] = report.flags
        store.note(report=entry, history=[*earlier, entry])

    def lines(self) -> Iterator[Line]:
        return feed_lines(self.store, self._job.origin, self._clock())
