"""``scrapy export``."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from adcrawl.classify.judge import Brief
from adcrawl.cli.errors import one_line_errors
from adcrawl.cli.output import replacing, write_lines
from adcrawl.cli.stored import StoreCommand
from adcrawl.configure import store_from
from adcrawl.errors import InputError
from adcrawl.sites.archive import StoredSite
from adcrawl.sites.feed import Sieve
from adcrawl.sites.plan import record_columns
from adcrawl.sites.topics import read_keywords, stored_lines, topic_folder
from adcrawl.store import STORE_ERRORS
from adcrawl.store.lines import Line, stamp
from adcrawl.terminal import say

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class Command(StoreCommand):
    def short_desc(self) -> str:
        return "Write a feed from the store, with no network"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-O", dest="output", metavar="FILE", help="by default, standard output")
        parser.add_argument(
            "--since",
            metavar="TIME",
            help="only what came, changed or went: 2025-03-01T06:00Z, 36h",
        )
        parser.add_argument(
            "--reextract", action="store_true", help="label and extract again from the saved pages"
        )
        parser.add_argument("--model", metavar="FILE", help="write one site's model, for joblib")
        parser.add_argument("--topic", metavar="KEYWORDS", help="the feed of that topic crawl")

    def run(self, args: list[str], opts: Namespace) -> None:
        if opts.topic is None:
            super().run(args, opts)
            return
        assert self.settings is not None
        with one_line_errors():
            if args or opts.since or opts.reextract or opts.model or opts.seeds or opts.vertical:
                raise InputError("--topic goes with -O alone")
            store = store_from(self.settings)
            if not (
                paths := sorted(topic_folder(store, read_keywords(opts.topic)).glob("*/*.sqlite"))
            ):
                raise InputError(f"no topic with those keywords has been crawled into {store}")
            try:
                lines = (line for path in paths for line in stored_lines(path))
                say(f"Wrote {write_lines(lines, opts.output or '-', self.settings, list):,} lines")
            except STORE_ERRORS as error:
                raise InputError(f"cannot use the store: {error}") from None

    def writes(self, opts: Namespace) -> bool:
        return bool(opts.reextract)

    def work(self, sites: list[StoredSite], opts: Namespace) -> None:
        assert self.settings is not None
        now = datetime.now(UTC)
        since = _time(opts.since, now) if opts.since else ""
        if opts.model and len(sites) > 1:
            names = ", ".join(f"{it.origin.name} ({it.origin.vertical})" for it in sites[:5])
            raise InputError(f"--model takes one site, and --vertical if need be, not {names}")
        for site in sites if opts.reextract else ():
            with self.alone(site):
                site.relabel(
                    self.brief, now, read_again=True, workers=self.settings.getint("ADC_WORKERS")
                )
        if opts.model:
            with self.alone(sites[0]):
                _write_model(sites[0], opts.model)
        if opts.output or not opts.model:
            lines = self._lines(sites, now, since)
            count = write_lines(
                lines, opts.output or "-", self.settings, lambda: _columns(sites, self.brief)
            )
            say(f"Wrote {count:,} lines to {opts.output or 'standard output'}")

    def _lines(self, sites: list[StoredSite], now: datetime, since: str) -> Iterator[Line]:
        assert self.settings is not None
        items_only = self.settings.getbool("ADC_ITEMS_ONLY")
        sieve = Sieve((site.origin for site in sites), items_only=items_only)
        for site in sites:
            with self.alone(site):
                lines = site.lines(self.brief, now, since)
                yield from (line for line in lines if sieve.passes(line, site.origin))
        if len(self.failed) == len(sites):
            raise InputError("no site could be read")


def _columns(sites: list[StoredSite], brief: Brief) -> list[str]:
    return record_columns(it.judge(brief) for it in {s.origin.vertical: s for s in sites}.values())


def _write_model(site: StoredSite, output: str) -> None:
    import joblib

    from adcrawl.classify.estimator import as_estimator

    with site.open() as store:
        model = store.model()
    if model is None:
        raise InputError("it has no model of its own: there was too little to learn from")
    with replacing(output) as file:
        joblib.dump(as_estimator(model, site.origin.vertical), file)


def _time(text: str, now: datetime) -> str:
    """A time with no zone is in UTC, as those of the feed are."""
    try:
        if ago := re.fullmatch(r"(\d+(?:\.\d+)?) ?([mhdw])", text.strip()):
            return stamp(now - timedelta(**{_UNITS[ago[2]]: float(ago[1])}))
        time = datetime.fromisoformat(text.strip())
        return stamp(time if time.tzinfo else time.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise InputError(f"--since is {text!r}, not a time like 2025-03-01T06:00Z or 36h") from None
