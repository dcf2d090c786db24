"""``scrapy inspect``."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from typing import Any

from rich.console import Console
from scrapy import Request, Spider
from scrapy.commands import ScrapyCommand
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.http import HtmlResponse, Response
from scrapy.settings import Settings
from twisted.python.failure import Failure

from adcrawl.classify.judge import Judge
from adcrawl.cli.errors import one_line_errors
from adcrawl.configure import brief_from, configure_fetching
from adcrawl.errors import InputError
from adcrawl.frontier.identity import authority_of
from adcrawl.frontier.scope import Scope
from adcrawl.inspection.explain import explain
from adcrawl.inspection.findings import Finding, inspect_pages
from adcrawl.inspection.sources import Saved, saved_pages
from adcrawl.middlewares import explain as explain_failure
from adcrawl.page.urls import resolve
from adcrawl.terminal import say
from adcrawl.verticals import AUTO


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "PAGES [options]"

    def short_desc(self) -> str:
        return "Say what pages are: an HTML file, a folder, a WARC, a URL or JSON lines"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--vertical", default=AUTO, help="a name or a file (default: auto)")
        parser.add_argument("--trees", action="store_true", help="print the decision trees too")
        parser.add_argument("--url", help="the address that the file or folder was saved from")
        parser.add_argument(
            "-O", dest="output", metavar="FILE", help="write JSON lines; - is stdout"
        )

    def run(self, args: list[str], opts: Namespace) -> None:
        if len(args) != 1:
            raise UsageError("give one file, folder or URL", print_help=False)
        assert self.settings is not None
        with one_line_errors():
            judge = Judge.of(brief_from(self.settings, opts.vertical))
            if opts.output and Path(opts.output).resolve() == Path(args[0]).resolve():
                raise InputError(f"-O would overwrite {args[0]}")
            if "://" in args[0]:
                pages: Iterable[Saved] = [_fetch(args[0], self.settings)]
            else:
                pages = saved_pages(Path(args[0]).expanduser(), opts.url)
            findings = inspect_pages(
                pages, judge, trees=opts.trees, workers=self.settings.getint("ADC_WORKERS")
            )
            if not findings:
                raise InputError(f"no HTML pages in {args[0]}")
            for finding in (it for it in findings if it.trouble):
                say(f"Skipped {finding.url}: {finding.trouble}")
            if opts.output:
                _write(findings, opts.output)
            else:
                out = Console(highlight=False)
                for finding in (it for it in findings if not it.trouble):
                    out.print(explain(finding))


def _write(findings: list[Finding], output: str) -> None:
    text = "".join(json.dumps(finding.line, ensure_ascii=False) + "\n" for finding in findings)
    try:
        write = sys.stdout.buffer.write if output == "-" else Path(output).write_bytes
        write(text.encode(errors="replace"))
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror}") from None


def _fetch(given: str, settings: Settings) -> Saved:
    """Through the crawl's own middleware, so under robots.txt too."""
    url = resolve(given, "") or ""
    if not url or "@" in authority_of(url):
        raise InputError("only an http or https address with no login can be fetched")
    outcome: list[Saved | str] = ["interrupted"]

    class OnePage(Spider):
        name = "inspect"

        async def start(self) -> AsyncIterator[Any]:
            yield Request(url, meta={"adc_scope": Scope([url], "site")}, errback=self.failed)

        def parse(self, response: Response) -> None:
            if response.status >= 300:
                outcome[0] = f"HTTP {response.status}"
            else:
                is_html = isinstance(response, HtmlResponse)
                outcome[0] = Saved(response.url, response.text) if is_html else "it is not HTML"

        def failed(self, failure: Failure) -> None:
            outcome[0] = explain_failure(failure.value or Exception())

    configure_fetching(settings)
    process = AsyncCrawlerProcess(settings)
    process.crawl(OnePage)
    process.start()
    if isinstance(outcome[0], str):
        raise InputError(f"cannot fetch {url}: {outcome[0]}")
    return outcome[0]
