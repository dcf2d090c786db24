"""What ``search`` and ``serve`` have in common."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand

from adcrawl.configure import brief_from
from adcrawl.verticals import AUTO

if TYPE_CHECKING:
    from adcrawl.search.index import Index


class IndexCommand(ScrapyCommand):
    requires_crawler_process = False

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--feed", type=Path, metavar="FILE", help="in place of the store")
        parser.add_argument(
            "--vertical", default=AUTO, metavar="FILE", help="your own, if the feed has its fields"
        )

    def open_index(self, store: Path, opts: Namespace) -> "Index":
        from adcrawl.search.index import Index

        assert self.settings is not None
        feed = opts.feed and opts.feed.expanduser()
        return Index.of(store, feed, brief_from(self.settings, opts.vertical))
