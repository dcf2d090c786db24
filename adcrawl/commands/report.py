"""``scrapy report``."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from rich import box
from rich.table import Column, Table

from adcrawl.cli.stored import StoreCommand
from adcrawl.sites.archive import StoredSite
from adcrawl.terminal import VERDICT_STYLES, console, plain


class Command(StoreCommand):
    def short_desc(self) -> str:
        return "Say how each site's last crawl went; exit with 1 if any is flagged"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--json", action="store_true", help="print a JSON array")

    def work(self, sites: list[StoredSite], opts: Namespace) -> None:
        reports = [site.report for site in sites]
        self.exitcode = int(any(it["flags"] for it in reports))
        if opts.json:
            console().out(json.dumps(reports, indent=2))  # which ends quietly if a pipe closes
        else:
            console().print(_table(sorted(reports, key=lambda it: not it["flags"])))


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
        flags = plain("".join(f"! {flag} " for flag in it["flags"]), "bold red")
        table.add_row(
            name, plain(it["vertical"]), verdict, *counts, ended, flags + plain(it["note"])
        )
    return table
