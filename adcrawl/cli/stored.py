"""What the commands that work on the store's sites have in common."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from scrapy.commands import ScrapyCommand

from adcrawl.classify.judge import Brief
from adcrawl.cli.errors import one_line_errors
from adcrawl.cli.stores import readable_store
from adcrawl.configure import brief_from, store_from
from adcrawl.errors import InputError
from adcrawl.seeds import read_seeds
from adcrawl.sites.archive import StoredSite, stored_sites
from adcrawl.sites.plan import paths_of
from adcrawl.store import STORE_ERRORS
from adcrawl.terminal import say
from adcrawl.verticals import AUTO


class StoreCommand(ScrapyCommand):
    requires_crawler_process = False
    brief: Brief
    failed: set[StoredSite]

    def syntax(self) -> str:
        return "[SITE ...] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--seeds", help="only the sites that a crawl of these seeds takes")
        parser.add_argument("--vertical", help="only the sites that were crawled for it")

    def run(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        self.brief, self.failed = brief_from(self.settings, opts.vertical or AUTO), set()
        with one_line_errors():
            store = (store_from if self.writes(opts) else readable_store)(self.settings)
            sites = stored_sites(store, args)
            if opts.seeds:
                paths = paths_of(read_seeds(opts.seeds), self.brief, store)
                sites = [site for site in sites if site.path in paths]
            elif opts.vertical:
                sites = [
                    it
                    for it in sites
                    if opts.vertical in (it.origin.vertical, it.path.name.split(".")[0])
                ]
            if not sites:
                raise InputError(f"no such site in {store} was crawled for {self.brief.vertical}")
            self.work(sites, opts)

    def writes(self, opts: Namespace) -> bool:
        return False

    def work(self, sites: list[StoredSite], opts: Namespace) -> None:
        raise NotImplementedError

    @contextmanager
    def alone(self, site: StoredSite) -> Iterator[None]:
        """One site's failure is named, and harms no other."""
        try:
            yield
        except (*STORE_ERRORS, InputError) as error:
            say(f"adcrawl: {site.origin.name}: {error} ({site.path})")
            self.failed.add(site)
            self.exitcode = 1
