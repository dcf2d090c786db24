"""``scrapy search``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from rich import box
from rich.table import Column, Table

from adcrawl.cli.errors import one_line_errors
from adcrawl.cli.indexed import IndexCommand
from adcrawl.cli.output import write_lines
from adcrawl.cli.stores import readable_store
from adcrawl.errors import InputError
from adcrawl.search.shown import facts_of, price_of, title_of
from adcrawl.sites.archive import stored_sites
from adcrawl.sites.topics import topic_files
from adcrawl.store.lines import Line
from adcrawl.terminal import console, plain, say

SHOWN = 20


class Command(IndexCommand):
    def syntax(self) -> str:
        return "[QUERY] [options]"

    def short_desc(self) -> str:
        return "Search the items, as in 'garden NOT auction bedrooms:3.. price:..500000'"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--sort", default="", metavar="FIELD[:desc]", help="by default, relevance"
        )
        parser.add_argument(
            "--facets", nargs="?", const="", metavar="FIELDS", help="count their values"
        )
        parser.add_argument("--limit", type=int, help=f"by default {SHOWN}, or all with -O")
        parser.add_argument("-O", dest="output", metavar="FILE", help=".jsonl or .csv; - is stdout")

    def run(self, args: list[str], opts: Namespace) -> None:
        from adcrawl.search.results import Results

        assert self.settings is not None
        with one_line_errors():
            if opts.limit is not None and opts.limit < 0:
                raise InputError(f"--limit is {opts.limit}, not a number from 0 up")
            store = readable_store(self.settings)
            if not opts.feed and not topic_files(store):
                stored_sites(store)
            if opts.feed and opts.output and Path(opts.output).resolve() == opts.feed.resolve():
                raise InputError(f"-O would overwrite {opts.feed}")
            index = self.open_index(store, opts)
            for trouble in index.refresh():
                say(f"adcrawl: {trouble}")
                self.exitcode = 1
            results = Results(index, " ".join(args), opts.sort)
            names = opts.facets.replace(",", " ").split() if opts.facets else None
            facets = {} if opts.facets is None else results.facets(names)
            if opts.output:
                lines = results.lines(opts.limit)
                count = write_lines(
                    lines, opts.output, self.settings, lambda: index.columns.of_records
                )
                say(f"Wrote {count:,} lines to {opts.output}")
            else:
                shown = list(results.lines(SHOWN if opts.limit is None else opts.limit))
                console().print(
                    *[_table(shown)] * bool(shown), f"{len(shown):,} of {results.total:,} hits"
                )
        for name, counts in ((name, it) for name, it in facets.items() if it):
            said = ", ".join(f"{value} ({count:,})" for value, count in counts.items())
            console(stderr=bool(opts.output)).print(plain(f"{name}: {said}"))
        for note in results.notes:
            say(note)


def _table(lines: Iterable[Line]) -> Table:
    columns = Column("Title"), Column("Price", justify="right"), Column("Facts"), Column("Change")
    table = Table(*columns, Column("Address", overflow="fold"), box=box.SIMPLE_HEAD)
    for line in lines:
        record = line.get("record") or {}
        change = "gone" if line.get("label") == "gone" else line.get("change") or ""
        twins = "".join(f" (likely also {url})" for url in line["duplicates"][:1])
        facts = ", ".join(facts_of(record)) or "".join(
            it["text"][:120] for it in (line.get("passages") or [])[:1]
        )
        cells = title_of(line)[:80], price_of(record), facts, change
        table.add_row(*map(plain, (*cells, line["url"] + twins)))
    return table
