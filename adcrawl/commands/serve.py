"""``scrapy serve``."""

import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from adcrawl.cli.errors import one_line_errors
from adcrawl.cli.indexed import IndexCommand
from adcrawl.cli.stores import readable_store, remote_shelf
from adcrawl.configure import brief_from
from adcrawl.errors import InputError
from adcrawl.terminal import say


class Command(IndexCommand):
    def syntax(self) -> str:
        return "[FEED] [options]"

    def short_desc(self) -> str:
        return "Search, review and correct a store, or search a feed, in a browser"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--port", type=int, default=8765, help="on 127.0.0.1; 0 takes a free one"
        )

    def run(self, args: list[str], opts: Namespace) -> None:
        from waitress.server import create_server

        from adcrawl.web.app import make_app
        from adcrawl.web.library import Library

        assert self.settings is not None
        opts.feed = Path(args[0]) if args else opts.feed
        with one_line_errors():
            store, brief = readable_store(self.settings), brief_from(self.settings, opts.vertical)
            library = Library(
                self.open_index(store, opts),
                None if opts.feed else store,
                brief,
                remote_shelf(self.settings),
            )
            try:
                server = create_server(make_app(library), host="127.0.0.1", port=opts.port)
            except (OSError, ValueError, OverflowError) as error:
                raise InputError(
                    f"cannot listen on port {opts.port}: {error}; try --port 0"
                ) from None
            say(f"Indexing {opts.feed or store}")
            library.start()
        address = f"http://127.0.0.1:{server.effective_port}/"  # type: ignore[union-attr]
        say(f"Serving at {address} until Ctrl-C")
        if sys.stdout.isatty():
            webbrowser.open(address)
        server.run()
