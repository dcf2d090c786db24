"""``scrapy prune``."""

from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime, timedelta

from adcrawl.cli.stored import StoreCommand
from adcrawl.errors import InputError
from adcrawl.sites.archive import StoredSite
from adcrawl.terminal import say


class Command(StoreCommand):
    def short_desc(self) -> str:
        return "Free space in the store; by default no line of a feed is lost"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--unused", type=float, metavar="DAYS", help="delete the sites not crawled for so long"
        )

    def writes(self, opts: Namespace) -> bool:
        return True

    def work(self, sites: list[StoredSite], opts: Namespace) -> None:
        if opts.unused is not None and not 0 <= opts.unused < 100_000:
            raise InputError(f"--unused is {opts.unused:g}, not a number of days")
        now, before = datetime.now(UTC), _size(sites)
        for site in sites:
            with self.alone(site):
                name = site.origin.name
                if opts.unused is not None and site.delete_if_unused(now - timedelta(opts.unused)):
                    say(f"Deleted {name}")
                else:
                    site.prune(now)
        after = _size(sites)
        say(f"Freed {max(before - after, 0):,.1f} MB; {after:,.1f} MB are left")


def _size(sites: list[StoredSite]) -> float:
    files = (it for site in sites for it in (site.path, site.path.with_suffix(".sqlite-wal")))
    return sum(file.stat().st_size for file in files if file.exists()) / 1e6
