"""`scrapy export` and `scrapy prune`, which need no network."""

import csv
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import joblib
import pytest
from conftest import homes_of, wait_until
from sites import stock

from adcrawl.demo.agency import agency, agency_of, slug_path


def test_an_export_is_the_last_feed(adcrawl, site):
    served = site(agency(20))
    run = adcrawl.crawl(adcrawl.seed_file(f"url,ref,exclude\n{served.origin},=mine,/about\n"))
    served.hits.clear()
    assert adcrawl.export().lines == run.lines
    assert adcrawl.export("--seeds", "seeds.csv", "--vertical", "real_estate").lines == run.lines
    assert adcrawl.run("export", "-O", "all.csv").status == 0
    with (adcrawl.folder / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sum(bool(row["price"]) for row in rows) == 20
    assert ({row["ref"] for row in rows}, served.hits) == ({"'=mine"}, [])


def test_since_and_reextract(adcrawl, site):
    homes = stock(20)
    served = site(agency_of(homes))
    adcrawl.crawl(served.origin)
    time.sleep(1)
    since = datetime.now(UTC).isoformat()
    served.pages = agency_of([replace(homes[0], price=99_500), *homes[1:-1]])
    run = adcrawl.crawl(served.origin)
    assert adcrawl.export("--since", since).paths() == {slug_path(homes[0]), slug_path(homes[-1])}
    assert adcrawl.export("--since", "2d").lines == run.lines
    with closing(sqlite3.connect(next(adcrawl.store.rglob("*.sqlite")))) as db, db:
        db.execute(
            "UPDATE pages SET record = json_remove(record, '$.bedrooms') WHERE gone_at IS NULL"
        )
    again = adcrawl.export("--reextract")
    assert [it["record"] for it in again.lines] == [it["record"] for it in run.lines]
    assert again.changes() == run.changes()
    assert not adcrawl.crawl(served.origin).changes()


def test_an_export_during_a_crawl(adcrawl, site):
    served = site(agency(300))
    crawl = adcrawl.start_crawl(served.origin, DOWNLOAD_DELAY=0.05)
    wait_until(lambda: len(served.hits) > 50)
    output = adcrawl.start("export").communicate()[0]
    refused = adcrawl.start("prune").communicate()[0]
    crawl.terminate()
    assert output.count('"bedrooms"') >= 20
    assert "another run is crawling it" in refused
    assert "the run stopped" in adcrawl.wait(crawl).output


def test_a_sites_model_as_an_estimator(adcrawl, site):
    served = site(agency(20))
    adcrawl.crawl(served.origin)
    assert adcrawl.run("export", served.origin, "--model", "site.joblib").status == 0
    pages = {path: it for path, it in agency(25).items() if isinstance(it, str)}
    model = joblib.load(adcrawl.folder / "site.joblib")
    labels = model.predict([(served.origin + path, html) for path, html in pages.items()])
    assert {path for path, label in zip(pages, labels, strict=True) if label} == homes_of(pages)


def test_prune_frees_space_and_loses_no_line(adcrawl, site):
    served = site(agency(100))
    run = adcrawl.crawl(served.origin)
    (path,) = adcrawl.store.rglob("*.sqlite")
    size = path.stat().st_size
    assert "Freed" in adcrawl.run("prune", "--unused", 1).output
    assert path.stat().st_size < size * 0.8
    assert adcrawl.export().lines == run.lines
    assert not adcrawl.crawl(served.origin).changes()
    time.sleep(1)
    assert "Deleted" in adcrawl.run("prune", "--unused", 0).output
    assert not path.exists()


@pytest.mark.parametrize(
    "words", [("--since", "Tuesday"), ("example.org",), ("--vertical", "cars")]
)
def test_a_mistake_leaves_the_feed_as_it_was(adcrawl, site, words):
    first = adcrawl.crawl(site(agency(6)).origin)
    run = adcrawl.export(*words)
    assert (run.status, run.output.count("\n"), run.lines) == (2, 1, first.lines)


def test_a_newer_file_is_named_and_left_untouched(adcrawl, site):
    adcrawl.crawl(f"{site(agency(6)).origin},{site(agency(6)).origin}")
    newer, _ = adcrawl.store.rglob("*.sqlite")
    with closing(sqlite3.connect(newer)) as db:
        db.execute("PRAGMA user_version = 99")
    before = newer.read_bytes()
    for run in (adcrawl.export("--reextract"), adcrawl.run("prune", "--unused", 0)):
        assert (run.status, sum(it["label"] == "detail" for it in run.lines)) == (1, 6)
        assert "newer release" in run.output
    assert newer.read_bytes() == before
