"""Time adcrawl on generated sites. Each figure stands beside another from the same run."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from adcrawl.demo.agency import Home, slug_path
from benchmarks.meter import ADCRAWL, Reading, crawl, heading, measure, row, write_seeds
from benchmarks.sites import Sites, page_at, serving

PEERS = Path(__file__).parent / "peers"


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory() as name:
        yield Path(name)


def run(name: str, sites: Sites, python: str) -> Reading:
    with scratch() as folder:
        if name == "adcrawl":
            return crawl(sites, folder)
        return measure([python, PEERS / f"with_{name}.py", write_seeds(sites, folder)], folder)


def peers(python: str | None) -> None:
    """`python` has Crawlee and Scrapling."""
    heading("Crawler", "Pages", "Pages a second", "Against Scrapy", "The same a CPU second")
    others = dict.fromkeys(("crawlee", "scrapling"), python) if python else {}
    stock = None
    with serving(20, 200) as sites:
        for name, its in {"scrapy": sys.executable, **others, "adcrawl": ""}.items():
            reading, pages = run(name, sites, its), len(sites.pages)
            rates = pages / reading.seconds, pages / reading.cpu_seconds
            stock = stock or rates
            ratios = (f"{one / other:.2f}" for one, other in zip(rates, stock, strict=True))
            row(name, pages, f"{rates[0]:.0f}", *ratios)


def start() -> None:
    def seconds(name: str) -> float:
        began = run(name, sites, sys.executable).began
        return sites.first_request - began

    with serving(1, 3) as sites:
        pairs = [(seconds("adcrawl"), seconds("scrapy")) for _ in range(5)]
    heading("First request, seconds", "Scrapy's", "Ratio")
    ours, stock = (median(its) for its in zip(*pairs, strict=True))
    row(f"{ours:.2f}", f"{stock:.2f}", f"{ours / stock:.2f}")


def growth(sizes: list[tuple[int, int]]) -> None:
    heading(
        "Sites", "Listings each", "Pages", "ms a page", "CPU ms", "MB", "Second day against first"
    )
    for count, listings in sizes:
        with serving(count, listings) as sites, scratch() as folder:
            first, pages = crawl(sites, folder), len(sites.pages)
            second = crawl(sites, folder)
        megabytes = max(first.megabytes, second.megabytes)
        cells = [f"{it * 1000 / pages:.1f}" for it in (first.seconds, first.cpu_seconds)]
        row(
            count,
            listings,
            pages,
            *cells,
            f"{megabytes:.0f}",
            f"{second.seconds / first.seconds:.2f}",
        )


def commands() -> None:
    heading("Command", "Seconds", "Against the crawl", "MB")
    with serving(10, 1000) as sites, scratch() as folder:
        paths = [slug_path(Home.numbered(n)) for n in range(1, 901)]
        paths += [f"/for-sale?page={n}" for n in range(1, 101)]
        with (folder / "pages.jsonl").open("w") as file:
            for seed in sites.seeds:
                for path in paths:
                    page = {"url": seed + path[1:], "html": page_at(path, 1000)}
                    print(json.dumps(page), file=file)
        (folder / "page.html").write_text(page_at(paths[0], 1000) or "", "utf-8")
        crawled = crawl(sites, folder, "-avertical=real_estate")
        row("`crawl`, 10,000 listings", f"{crawled.seconds:.1f}", 1, f"{crawled.megabytes:.0f}")
        for line in (
            "inspect page.html",
            "inspect pages.jsonl -O inspected.jsonl",
            "train real_estate --crawl -O models",
            "export -O all.jsonl",
            "export -O all.csv",
            "export --reextract -O all.jsonl",
            "report",
            "prune",
        ):
            it = measure([*ADCRAWL, *line.split()], folder)
            share = it.seconds / crawled.seconds
            row(f"`{line}`", f"{it.seconds:.1f}", f"{share:.2f}", f"{it.megabytes:.0f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("peers", "start", "growth", "commands"))
    parser.add_argument("--python", help="of an environment with Crawlee and Scrapling")
    parser.add_argument("--sizes", default="1x10000,1x100000,100x20,1000x20", help="SITESxLISTINGS")
    options = parser.parse_args()
    if options.part == "peers":
        peers(options.python)
    elif options.part == "growth":
        pairs = (size.partition("x") for size in options.sizes.split(","))
        growth([(int(count), int(listings)) for count, _, listings in pairs])
    else:
        {"start": start, "commands": commands}[options.part]()


if __name__ == "__main__":
    main()
