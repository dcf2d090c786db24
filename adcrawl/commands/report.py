"""``scrapy report``."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Column, Table
from scrapy.commands import ScrapyCommand

from adcrawl.commands import one_line_errors
from adcrawl.errors import InputError
from adcrawl.sites.report import Outcome
from adcrawl.store import STORE_ERRORS
from adcrawl.store.file import read_fact
from adcrawl.terminal import VERDICT_STYLES, console, plain


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[SITE ...] [options]"

    def short_desc(self) -> str:
        return "Say how each site's last crawl went"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--json", action="store_true", help="print a JSON array")

    def run(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        store = Path(self.settings["ADC_STORE"]).expanduser()
        with one_line_errors():
            reports = list(_reports(store))
            if not reports:
                raise InputError(f"no site has been crawled into {store}")
            for name in args:
                if not any(_is_named(it, name) for it in reports):
                    raise InputError(f"no site {name} in {store}")
        reports = [it for it in reports if not args or any(_is_named(it, name) for name in args)]
        if opts.json:
            console().out(json.dumps(reports, indent=2))  # which ends quietly if a pipe closes
        else:
            console().print(_table(reports))


def _reports(store: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(store.glob("adc/*/*.sqlite")):
        try:
            report, why = read_fact(path, "report"), "no crawl of it has ended with a verdict yet"
        except STORE_ERRORS as error:
            report, why = None, f"cannot use {path}: {error}"
        site, vertical = path.parent.name, path.name.rsplit(".", 2)[0]
        yield report or {
            "site": site,
            "vertical": vertical,
            "verdict": Outcome.PARTIAL,
            "cause": why,
            "note": why,
        }


def _is_named(report: dict[str, Any], name: str) -> bool:
    return name.partition("://")[2].strip("/").removeprefix("www.") == report["site"] or name in (
        report["site"],
        report.get("name"),
    )


def _table(reports: list[dict[str, Any]]) -> Table:
    table = Table(
        Column("Site", overflow="fold"),
        Column("Vertical"),
        Column("Verdict", no_wrap=True),
        Column("Found", justify="right"),
        Column("Requests", justify="right"),
        Column("Ended"),
        Column("Note", overflow="fold"),
        box=box.SIMPLE_HEAD,
    )
    for it in reports:
        counts = (f"{it[name]:,}" if name in it else "" for name in ("found", "requests"))
        verdict = plain(it["verdict"], VERDICT_STYLES.get(it["verdict"], "red"))
        name, ended = (
            plain(it.get("name", it["site"])),
            it.get("ended_at", "")[:16].replace("T", " "),
        )
        table.add_row(name, plain(it["vertical"]), verdict, *counts, ended, plain(it["note"]))
    return table
