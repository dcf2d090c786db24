"""``python -m adcrawl.demo [--serve]``: crawl made-up agencies on loopback."""

import json
import shlex
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from adcrawl.demo.agency import agency
from adcrawl.demo.market import market
from adcrawl.demo.server import serve

FEED = Path("demo.jsonl")


def _scrapy(store: str, *words: str) -> None:
    command = [*words, "-s", f"ADC_STORE={store}"]
    print(f"$ scrapy {shlex.join(command)}", flush=True)
    if status := subprocess.call([sys.executable, "-m", "adcrawl", *command]):
        raise SystemExit(status)


def _crawl(store: str, seeds: str, delay: float) -> None:
    _scrapy(
        store,
        "crawl",
        "adc",
        "-a",
        f"seeds={seeds}",
        "-O",
        str(FEED),
        "-s",
        f"DOWNLOAD_DELAY={delay}",
    )


def show_a_crawl(store: str) -> None:
    with serve(agency()) as site:
        print(f"A made-up estate agency is at {site.origin}")
        _crawl(store, site.origin, 0.1)
    lines = map(json.loads, FEED.read_text("utf-8").splitlines())
    first = next(line for line in lines if line["label"] == "detail")
    print(f"\nThe first detail page in {FEED}:\n{json.dumps(first, indent=2, ensure_ascii=False)}")


def show_the_app(store: str) -> None:
    with serve({}) as one, serve({}) as other:
        for day in (1, 2):
            print(f"Day {day} of two made-up estate agencies")
            one.pages, other.pages = market(day)
            _crawl(store, f"{one.origin},{other.origin}", 0.02)
        _scrapy(store, "serve", "--port", "0")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--serve", action="store_true", help="and then open the web app on them")
    show = show_the_app if parser.parse_args().serve else show_a_crawl
    with tempfile.TemporaryDirectory() as store, suppress(KeyboardInterrupt):
        show(store)


if __name__ == "__main__":
    main()
