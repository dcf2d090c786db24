"""``scrapy fleet``."""

import logging
import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import Any

from scrapy.commands import ScrapyCommand
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.conf import arglist_to_dict

from adcrawl.cli.checks import check_arguments, check_feed, check_numbers
from adcrawl.cli.errors import one_line_errors
from adcrawl.cli.output import write_lines
from adcrawl.cli.tables import report_table
from adcrawl.errors import InputError
from adcrawl.fleet.shelf import NEED_EXTRA, Shelf
from adcrawl.sites.feed import Sieve
from adcrawl.spiders.adc import AdcSpider
from adcrawl.terminal import console, say, without_login
from adcrawl.verticals import AUTO

# The feed is made from the store, by this process.
_IN_A_BATCH = {
    "FEEDS": {os.devnull: {"format": "jsonlines", "mode": "append"}},
    "ITEM_PIPELINES": {},
    "ADC_WORKERS": 0,
    "LOG_FILE": None,
}


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "-a seeds=SEEDS [options]"

    def short_desc(self) -> str:
        return "Run the adc crawl on a Dask cluster"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-a",
            dest="spargs",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="as for crawl adc",
        )
        parser.add_argument("-O", dest="output", metavar="FILE", help="the feed")
        parser.add_argument("--scheduler", metavar="ADDRESS", help="by default, a local cluster")
        parser.add_argument(
            "--workers", type=int, help="of the local cluster; by default, the cores"
        )

    def run(self, args: list[str], opts: Namespace) -> None:
        with one_line_errors():
            if args not in ([], ["adc"]) or not all("=" in it for it in opts.spargs):
                raise InputError(
                    "give the seeds as -a seeds=SEEDS; only the adc spider runs as a fleet"
                )
            try:
                self._run(arglist_to_dict(opts.spargs), opts)
            except KeyboardInterrupt:
                say("Stopped. The same command carries on from the last checkpoints.")
                self.exitcode = 130

    def _run(self, arguments: dict[str, str], opts: Namespace) -> None:
        settings = self.settings
        assert settings is not None
        output = opts.output or f"adc-{datetime.now().astimezone():%Y%m%d-%H%M%S}.jsonl"
        check_arguments(arguments, AdcSpider.arguments)
        check_numbers(settings, opts.set)
        check_feed(output, arguments.get("seeds", ""))
        try:
            from adcrawl.fleet.batch import Batch
            from adcrawl.fleet.dispatch import Fleet
        except ImportError:
            raise InputError(NEED_EXTRA) from None
        shelf = Shelf(str(settings["ADC_STORE"]))
        shelf.check()
        settings.set("ADC_STORE", shelf.mirror, "cmdline")
        plan, timeout = (
            AdcSpider.make_plan(settings, arguments),
            settings.getfloat("CLOSESPIDER_TIMEOUT"),
        )
        for problem in plan.skipped:
            say(f"Skipped {problem}")
        say(f"Store: {without_login(shelf.url)}")
        deadline = time.time() + timeout if timeout else None
        model = Batch(
            shelf.url, "", [], arguments.get("vertical") or AUTO, {}, [], _own(settings), deadline
        )
        sieve = Sieve(
            (it.origin for it in plan.jobs), items_only=settings.getbool("ADC_ITEMS_ONLY")
        )
        with _client(opts, settings) as client:
            fleet = Fleet(
                client,
                shelf,
                plan,
                model,
                settings.getint("ADC_OPEN_SITES"),
                _progress(len(plan.jobs)),
            )
            if fleet.begin(settings.getfloat("ADC_RESUME_HOURS")):
                say("Resuming the run that was interrupted")
            lines = (line for job, line in fleet.crawl() if sieve.passes(line, job.origin))
            count = write_lines(lines, output, settings, lambda: plan.record_columns)
            fleet.finish()
        console(stderr=True).print(report_table(fleet.reports))
        say(f"Wrote {count:,} lines to {output}")
        self.exitcode = int(
            bool(plan.jobs) and all("failed" in it["flags"] for it in fleet.reports)
        )


def _progress(total: int) -> Callable[[int], None]:
    return lambda ended: say(f"{ended:,} of {total:,} sites ended")


def _own(settings: Settings) -> dict[str, Any]:
    """Those of the project and the command line."""
    least = SETTINGS_PRIORITIES["project"]
    values = settings.copy_to_dict()
    return {
        str(it): values[it] for it in values if (settings.getpriority(it) or 0) >= least
    } | _IN_A_BATCH


@contextmanager
def _client(opts: Namespace, settings: Settings) -> Iterator[Any]:
    from dask import config
    from distributed import Client, LocalCluster

    if opts.workers is not None and (opts.scheduler or opts.workers < 1):
        raise InputError("--workers is a number from 1 up, and only for a local cluster")
    with ExitStack() as resources:
        resources.enter_context(config.set({"distributed.worker.profile.enabled": False}))
        cluster = opts.scheduler or resources.enter_context(
            LocalCluster(
                n_workers=opts.workers or os.cpu_count(),
                threads_per_worker=2
                if settings.getfloat("DOWNLOAD_DELAY")
                else 1,  # it mostly waits
                host="127.0.0.1",
                dashboard_address=None,
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            client = resources.enter_context(Client(cluster))
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach the scheduler at {opts.scheduler}: {error}") from None
        if not client.nthreads():
            say("Waiting for a worker")
            client.wait_for_workers(1)
        yield client
