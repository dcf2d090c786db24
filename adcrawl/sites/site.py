"""One site's crawl. The spider tells it what came back; the pipeline has it keep and label that."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta

from adcrawl.frontier.link import Link
from adcrawl.sites.answer import Answer
from adcrawl.sites.explorer import UNLIMITED, Explorer, Limits
from adcrawl.sites.keeper import Keeper
from adcrawl.sites.ownership import TAKEN
from adcrawl.sites.passes import Run
from adcrawl.sites.plan import Job
from adcrawl.sites.reading import machine_for
from adcrawl.sites.rendering import Rendering
from adcrawl.sites.report import Miss, Outcome, Report
from adcrawl.sites.summary import Content
from adcrawl.sites.verdict import judge
from adcrawl.sites.visits import Visit, Visits
from adcrawl.store import STORE_ERRORS
from adcrawl.store.lines import Line, stamp
from adcrawl.store.values import Headers

logger = logging.getLogger(__name__)
LONGEST_BAN = timedelta(days=1)


class Site:
    def __init__(self, job: Job, run: Run, limits: Limits, clock: Callable[[], datetime]) -> None:
        self.job, self._run, self._limits, self._clock = job, run, limits, clock
        self.machine = machine_for(job.judge)
        self.explorer = Explorer(job, self.machine, limits)
        self.rendering = Rendering(limits.no_browser)
        self.report = Report(job.name, self.machine.state)
        self.whole_pass: int | None = None
        """The number of its pass, if that came to the site's end or to that of its budget."""
        self._keeper: Keeper | None = None
        self._visits: Visits | None = None
        self._unsettled = 0
        with self._guard():
            self._keeper = Keeper(job, self.explorer.scope, self.machine, self.report, clock)
            if self._keeper.is_owner:
                self._keeper.join(run)
            else:
                self.report.failure = TAKEN

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """A full disk, a damaged file or a bug stops this site alone; its stored lines stand."""
        try:
            yield
            return
        except STORE_ERRORS as error:
            self.report.failure = f"cannot use {self.job.path}: {error}"
        except Exception as error:
            logger.exception("The crawl of %s broke", self.job.name)
            self.report.failure = f"an error in adcrawl: {error!r}"
        self._visits = None

    def begin(self) -> Iterator[None]:
        """Begin or resume a pass, unless the site needs none. It pauses in long work."""
        keeper, report = self._keeper, self.report
        if not keeper or report.failure:
            return
        with self._guard():
            last = keeper.this
            if (
                keeper.is_resumed
                and last.is_ended
                and "failed" not in keeper.store.fact("report")["flags"]
            ):
                report.excuse = "it was crawled before the run was interrupted"
            elif keeper.now < last.not_before:
                report.failure = f"it has asked to be left alone until {last.not_before}"
            elif self._limits.due_only and not keeper.is_due:
                report.excuse = "it is not due"
            else:
                keeper.begin(self._run)
                yield from keeper.labeller.reread()
                keeper.count()
                self._visits = Visits(keeper, self.explorer, self.machine, report, self._limits)

    @property
    def is_done(self) -> bool:
        is_idle = not self._unsettled and not self.explorer.in_flight
        return is_idle and (not self._visits or self.explorer.is_done)

    def take(self) -> list[tuple[Link, Answer | Headers]]:
        """Links, each with its answer from the journal, or else what to ask on condition of."""
        with self._guard():
            return list(self._visits.take()) if self._visits else []
        return []

    def stored(self, link: Link, answer: Answer) -> Answer:
        """In place of "not modified"."""
        with self._guard():
            if self._visits:
                return self._visits.stored(link, answer)
        return answer._replace(miss=Miss.ERROR)

    def leave_alone(self, seconds: float, miss: Miss) -> None:
        """The site asks for a longer pause than a run waits."""
        self.explorer.setbacks.close(miss)
        until = stamp(self._clock() + min(timedelta(seconds=seconds), LONGEST_BAN))
        self.report.ban = f"it has asked to be left alone until {until}"
        with self._guard():
            if self._keeper and self._visits:
                self._keeper.save(not_before=until)

    def receive(self, link: Link, answer: Answer, content: Content) -> Visit:
        """Queue the links that an answer has."""
        self._unsettled += 1
        self.explorer.in_flight -= 1
        self.report.requests += 1
        with self._guard():
            if self._visits:
                return self._visits.receive(link, answer, content, self.rendering.trouble)
        return Visit(link, answer)

    def keep(self, visit: Visit) -> None:
        self._unsettled -= 1
        with self._guard():
            if self._visits:
                self._visits.keep(visit)

    def finish(self) -> Iterator[Line | None]:
        """Label every page with the last model, give the site's lines, and let go of its file.

        None is a pause in long work, in which other sites can go on.
        """
        is_done = self.is_done and bool(self._visits or self.report.excuse)
        if self._keeper:
            with self._guard(), closing(self._keeper) as keeper:
                if not self.report.failure:
                    with self._guard():
                        yield from self._conclude(keeper, is_done=is_done)
                keeper.store.rollback()  # whatever a failure left half done
                keeper.count_all()
                yield from keeper.lines()
        if self.report.failure:
            self.whole_pass = None
            self._judge(is_done=is_done)

    def _conclude(self, keeper: Keeper, *, is_done: bool) -> Iterator[None]:
        """All in one transaction, so that a pass which is killed here ends as if it was not."""
        report, visits = self.report, self._visits
        self._visits = None
        is_cut = not is_done or self.explorer.is_cut or not report.fetched
        if visits and report.fetched:
            visits.conclude(is_cut=is_cut)
        if report.fetched or keeper.labeller.has_work:
            yield from keeper.labeller.conclude(
                keeper.this.number, keeper.now, is_settled=not is_cut
            )
            report.state = self.machine.state
        keeper.count_all()
        if report.excuse:
            report.recall(keeper.store.fact("report"))
        else:
            self._judge(is_done=is_done)
        if visits and report.requests:
            # A result page that has lost its list may be down, unless the count says otherwise.
            has_all = not report.misses[Miss.EMPTY] or self.explorer.frontier.items >= (
                report.stated or UNLIMITED
            )
            if report.verdict is Outcome.COMPLETE and has_all:
                keeper.store.fates.count_absences(keeper.this.number, keeper.now)
                keeper.count_all()
            if not is_cut and not report.failure:
                keeper.plan_revisit(self._limits.staleness)
            keeper.keep_report()
            if is_done:
                keeper.store.passes.end(is_cut=is_cut)
            keeper.save(is_ended=is_done, is_cut=is_cut, touched_at=keeper.now)
        keeper.store.commit()
        self.whole_pass = keeper.this.number if is_done else None

    def _judge(self, *, is_done: bool) -> None:
        judge(
            self.report,
            self.explorer,
            self.job.judge.vertical,
            self.rendering.trouble,
            is_done=is_done,
        )
