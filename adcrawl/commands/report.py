"""``scrapy report``."""

import json
from argparse import ArgumentParser, Namespace

from adcrawl.cli.stored import StoreCommand
from adcrawl.cli.tables import report_table
from adcrawl.sites.archive import StoredSite
from adcrawl.terminal import console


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
            console().print(report_table(reports))
