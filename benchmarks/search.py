"""Index generated records and time queries on them, through the web app's API."""

import json
import sys
import time
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import median, quantiles

from adcrawl.classify.judge import Brief
from adcrawl.demo.agency import Home
from adcrawl.search.index import Index
from adcrawl.web.app import make_app
from adcrawl.web.library import Library
from benchmarks.meter import crawl, heading, row
from benchmarks.sites import serving
from benchmarks.speed import scratch

COMMON = [
    "bright",
    "kitchen",
    "garden",
    "quiet",
    "garage",
    "views",
    "balcony",
    "auction",
    "carport",
]
WORDS = [*COMMON, *(f"word{n}" for n in range(30_000))]
ZIPF = list(accumulate(1 / (rank + 2) for rank in range(len(WORDS))))
QUERIES = (
    "{0}",
    "{0} {1}",
    '"{0} {1}"',
    "{0} AND ({1} OR {2}) NOT {3}",
)


def write_feed(path: Path, count: int) -> None:
    """Each has 60 words. The commonest is in 95% of them."""
    chance = Random(1)
    with path.open("w") as file:
        for number in range(count):
            home, site = Home.numbered(number), f"agency{number % 1000}.example"
            record = {
                "title": home.title,
                "description": " ".join(chance.choices(WORDS, cum_weights=ZIPF, k=60)),
                "price": float(home.price),
                "currency": chance.choice(("GBP", "GBP", "EUR")),
                "offer": "sale",
                "bedrooms": home.bedrooms,
                "floor_area": float(home.area),
                "floor_area_unit": "sqm",
                "property_type": home.kind,
                "locality": f"Town {chance.randrange(2000)}",
                "agent": f"Agency {number % 1000}",
                "status": "available",
            }
            line = {
                "url": f"https://{site}/{number}",
                "site": site,
                "label": "detail",
                "record": record,
            }
            print(json.dumps(line | {"vertical": "real_estate", "change": "same"}), file=file)


def main(count: int) -> None:
    with scratch() as folder:
        with serving(10, 300) as sites:
            crawled = 3000 / crawl(sites, folder).seconds
        write_feed(folder / "all.jsonl", count)
        heading("Indexing", "Records a second", "Against the crawl")
        for name, records, feed in (
            ("A store", 3000, None),
            ("A feed", count, folder / "all.jsonl"),
        ):
            began = time.perf_counter()
            index = Index.of(folder / "store", feed, Brief())
            index.refresh()
            rate = records / (time.perf_counter() - began)
            row(name, f"{rate:,.0f}", f"{rate / crawled:.0f}")
        client, chance = make_app(Library(index, None, Brief())).test_client(), Random(2)
        heading("Words", "Median hits", "Median ms", "95th percentile")
        for name, words in (
            ("Among the 200 commonest", WORDS[:200]),
            ("Among the 9 commonest", COMMON),
        ):
            hits, times = [], []
            for number in range(200):
                text = QUERIES[number % len(QUERIES)].format(*chance.sample(words, 4))
                text += f" bedrooms:{chance.randint(2, 4)}.. price:..{chance.randint(3, 6)}00000GBP"
                began = time.perf_counter()
                hits.append(client.get("/api/search", query_string={"q": text}).json["total"])
                times.append((time.perf_counter() - began) * 1000)
            row(
                name,
                f"{median(hits):,.0f}",
                f"{median(times):.0f}",
                f"{quantiles(times, n=20)[-1]:.0f}",
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
