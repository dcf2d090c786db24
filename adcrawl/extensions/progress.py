"""What a user sees of a crawl: live progress on a terminal, and a table of sites at the end."""

import logging
import sys
from collections.abc import Iterable
from typing import Any, Self

from rich import box
from rich.live import Live
from rich.table import Column, Table
from scrapy import signals
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler
from scrapy.utils.log import get_scrapy_root_handler

from adcrawl.signals import site_ended, site_opened
from adcrawl.sites.report import Report
from adcrawl.sites.site import Site
from adcrawl.spiders.adc import AdcSpider
from adcrawl.terminal import VERDICT_STYLES, console, plain, without_login

logger = logging.getLogger(__name__)


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._console = console(stderr=True, quiet=not crawler.settings.getbool("LOG_ENABLED"))
        self._live = Live(console=self._console, transient=True, redirect_stdout=False)
        self._reports: list[Report] = []
        self._open: list[Report] = []
        self._feeds: list[str] = []
        self._planned = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        progress = cls(crawler)
        crawler.signals.connect(progress._begin, signals.spider_opened)
        crawler.signals.connect(progress._site_opened, site_opened)
        crawler.signals.connect(progress._site_ended, site_ended)
        crawler.signals.connect(progress._feed_closed, signals.feed_slot_closed)
        crawler.signals.connect(progress._end, signals.engine_stopped)
        return progress

    def _begin(self, spider: AdcSpider) -> None:
        self._planned = len(spider.plan.jobs)
        for problem in spider.plan.skipped:
            self._say(f"Skipped {problem}", "yellow")
        self._say(f"Store: {spider.plan.store}")
        if spider.run.is_resumed:
            self._say("Resuming the run that was interrupted")
        if self._console.is_terminal:
            self._live = Live(
                console=self._console,
                transient=True,
                redirect_stdout=False,
                get_renderable=self._status,
            )
            self._live.start()
            self._log_to_stderr()

    def _site_opened(self, site: Site) -> None:
        self._reports.append(site.report)
        self._open.append(site.report)

    def _site_ended(self, site: Site) -> None:
        report = site.report
        self._open.remove(report)
        stats = self._crawler.stats
        stats.inc_value(f"adc/sites/{report.state}")
        stats.inc_value(f"adc/verdicts/{report.verdict}")
        stats.inc_value("adc/detail_pages", report.details)
        for miss, count in report.misses.items():
            stats.inc_value(f"adc/missed/{miss.name.lower()}", count)
        logger.info("%s: %s (%s), %d pages, %d detail pages. %s", *_cells(report))
        if report.fill_rates:
            logger.info("%s: fields filled: %s", report.name, report.fill_rates)

    def _feed_closed(self, slot: Any) -> None:
        self._feeds.append(f"Wrote {slot.itemcount:,} lines to {without_login(slot.uri)}")

    def _end(self) -> None:
        self._live.stop()
        self._log_to_stderr()
        self._console.print(_table(self._reports))
        if filled := [report for report in self._reports if report.fill_rates]:
            self._console.print(_fill_table(filled))
        for line in self._feeds:
            self._say(line)

    def _status(self) -> Table:
        shown = self._open[: max(self._console.height - 6, 1)]
        table = _table(shown, is_live=True)
        ended = len(self._reports) - len(self._open)
        details = sum(report.details for report in self._reports)
        table.caption = f"{ended} of {self._planned} sites ended, {details:,} detail pages"
        if self._crawler.engine.state is EngineState.SPIDER_CLOSING:
            table.caption += "\nStopping after the requests under way. Ctrl-C drops them."
        return table

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(plain(text, style), soft_wrap=True)
        if self._crawler.settings["LOG_FILE"]:
            logger.info(text)

    @staticmethod
    def _log_to_stderr() -> None:
        """The live table swaps ``sys.stderr``, so as to print log lines above itself."""
        handler = get_scrapy_root_handler()
        if type(handler) is logging.StreamHandler:
            handler.setStream(sys.stderr)


def _cells(report: Report) -> tuple[str, str, str, int, int, str]:
    note = "; ".join(filter(None, [*(it for it in report.flags if it != "failed"), report.note]))
    return report.name, report.verdict, report.state, report.pages, report.details, note


def _table(reports: Iterable[Report], *, is_live: bool = False) -> Table:
    table = Table(
        Column("Site", overflow="fold"),
        *([] if is_live else [Column("Verdict", no_wrap=True)]),
        Column("State", no_wrap=True),
        Column("Pages", justify="right", no_wrap=True),
        Column("Detail pages", justify="right", no_wrap=True),
        *([] if is_live else [Column("Note", overflow="fold")]),
        box=box.SIMPLE_HEAD,
        caption_justify="left",
    )
    for name, verdict, state, pages, details, note in map(_cells, reports):
        counts = plain(state), f"{pages:,}", f"{details:,}"
        if is_live:
            table.add_row(plain(name), *counts)
        else:
            table.add_row(
                plain(name),
                plain(verdict, VERDICT_STYLES.get(verdict, "red")),
                *counts,
                plain(note),
            )
    return table


def _fill_table(reports: Iterable[Report]) -> Table:
    columns = Column("Site", overflow="fold"), Column("Fields filled", overflow="fold")
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for report in reports:
        table.add_row(plain(report.name), plain(report.fill_rates))
    return table
