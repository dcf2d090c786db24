"""Whole crawls: what is found, and how it is labelled."""

import csv
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from conftest import homes_of, pages_asked

from adcrawl.demo.agency import Home, agency, cards, detail, layout, slug_path
from adcrawl.demo.server import Reply

NAMES = ["amber", "birchwood", "crestview", "dune", "elmhurst", "fernbank", "gables", "hollow"]
ADDRESSES = {
    "slugs": slug_path,
    "ids in the query": lambda home: f"/view.php?id={home.number}",
    "flat names": lambda home: f"/{NAMES[home.number % 8]}{'-house' * (home.number // 8)}.html",
}


@pytest.mark.parametrize("vertical", ["real_estate", "auto"])
@pytest.mark.parametrize("path_of", ADDRESSES.values(), ids=ADDRESSES)
def test_finds_every_home_and_nothing_else(adcrawl, site, path_of, vertical):
    served = site(agency(23, path_of))
    run = adcrawl.crawl(served.origin, vertical)
    assert run.status == 0
    assert run.paths("detail") == {path_of(Home.numbered(n)) for n in range(1, 24)}
    assert run.paths("srp") >= {"/for-sale", "/for-sale?page=2", "/for-sale?page=3"}
    assert "/advice" in run.paths("other")
    assert len(run.lines) == len(run.paths()) == len(pages_asked(served))
    assert len(served.paths) == len(set(served.paths))
    homes = [line for line in run.lines if line["label"] == "detail"]
    assert {(h["labelled_by"], h["vertical"], h["change"]) for h in homes} == {
        ("site_model", "real_estate", "new")
    }
    assert all(0.5 < h["confidence"] <= 1 and "bedroom" in h["record"]["title"] for h in homes)


def test_detail_pages_are_fetched_before_the_rest(adcrawl, site):
    served = site(agency(30))
    adcrawl.crawl(served.origin, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    last_home = max(n for n, path in enumerate(served.paths) if path.startswith("/homes/"))
    assert not [path for path in served.paths[:last_home] if path.startswith("/advice/")]


def test_a_second_template_is_learned_when_it_turns_up(adcrawl, site):
    pages = agency(60)
    lets = [Home.numbered(n) for n in range(200, 208)]
    pages["/about"] = layout("About us", '<p>We also have <a href="/to-let">homes to let</a>.</p>')
    pages["/to-let"] = layout("Homes to let", cards(lets, lambda home: f"/rent/{home.number}"))
    for home in lets:
        pages[f"/rent/{home.number}"] = f"""<title>{home.kind} to rent</title><div class="let">
            <h1>{home.bedrooms} bedroom {home.kind} to rent, {home.address}</h1>
            <img src=a.jpg><img src=b.jpg><b class="rent">£{home.area * 12} per month</b>
            <table class="spec"><tr><th>Bedrooms<td>{home.bedrooms}<tr><th>Bathrooms<td>1
            <tr><th>Floor area<td>{home.area} m²<tr><th>Deposit<td>£900<tr><th>Parking<td>Garage
            </table></div>"""
    run = adcrawl.crawl(site(pages).origin)
    assert run.paths("detail") == homes_of(pages) | {f"/rent/{home.number}" for home in lets}


def test_three_listings_are_enough(adcrawl, site):
    pages = agency(3)
    assert adcrawl.crawl(site(pages).origin).paths("detail") == homes_of(pages)


def test_one_listing_and_no_result_page_falls_back_on_the_general_model(adcrawl, site):
    pages = {
        "/": layout("Welcome", '<p>See <a href="/the-house">our house</a>.</p>'),
        "/the-house": detail(Home.numbered(1)),
    }
    run = adcrawl.crawl(site(pages).origin)
    assert run.paths("detail") == {"/the-house"}
    assert {line["labelled_by"] for line in run.lines} == {"general_model"}
    assert "fallback" in run.output


def test_a_site_with_no_items_of_the_vertical_says_why(adcrawl, site):
    run = adcrawl.crawl(f"{site(agency(12)).origin},{site({'/': '<p>Hello'}).origin}", "cars")
    assert run.status == 0
    assert {line["label"] for line in run.lines} == {"other"}
    assert "it seems to list real_estate, not cars" in run.output
    assert run.output.count("no_listings") == 2


def test_dead_links_spend_no_budget_and_refuse_no_cluster(adcrawl, site):
    pages = agency(60)
    for path in sorted(homes_of(pages))[10:]:
        del pages[path]
    run = adcrawl.crawl(site(pages).origin, ADC_MAX_PAGES=40)
    assert run.paths("detail") == homes_of(pages)
    assert "budget" not in run.output


def test_the_page_budget_is_kept_and_reported(adcrawl, site):
    one, other = site(agency()), site(agency(5))
    seeds = adcrawl.seed_file(f"url,max_pages,ref\n{one.origin},15,A-1\n{other.origin},,B-2\n")
    run = adcrawl.crawl(seeds)
    assert sum(line["ref"] == "A-1" for line in run.lines) == 15
    assert sum(line["ref"] == "B-2" and line["label"] == "detail" for line in run.lines) == 5
    assert run.output.count("page budget of 15 hit") == 1


def test_more_sites_than_may_be_open_at_once(adcrawl, site):
    servers = [site(agency(6)) for _ in range(5)]
    run = adcrawl.crawl(",".join(s.origin for s in servers), ADC_OPEN_SITES=2, CONCURRENT_ITEMS=1)
    assert sum(line["label"] == "detail" for line in run.lines) == 30
    starts = sorted(served.hits[0].time for served in servers)
    assert starts[2] > min(served.hits[-1].time for served in servers)


def test_workers_give_the_same_labels(adcrawl, site):
    pages = agency(1000)  # more than the machine weighs
    run = adcrawl.crawl(site(pages).origin, ADC_WORKERS=2, CONCURRENT_REQUESTS_PER_DOMAIN=8)
    assert run.paths("detail") == homes_of(pages)


def test_a_page_in_another_encoding(adcrawl, site):
    body = "<title>Квартира</title>".encode("cp1251")
    served = site({"/": Reply(body, headers={"Content-Type": "text/html; charset=windows-1251"})})
    assert adcrawl.crawl(served.origin).line("/")["title"] == "Квартира"


def test_later_pipeline_stages_see_each_line_once_and_no_held_page(adcrawl, site):
    stages = json.dumps({"standins.OnlyDetails": 10})
    run = adcrawl.crawl(site(agency(8)).origin, ITEM_PIPELINES=stages, LOG_LEVEL="INFO")
    assert [line["passes"] for line in run.lines] == [1] * 8
    assert "'item_scraped_count': 8" in run.output
    assert "Held" not in run.output


def test_with_no_feed_named_it_writes_one_and_says_where(adcrawl, site):
    served = site(agency(2))
    run = adcrawl.run("crawl", "adc", "-a", f"seeds={served.origin}", "-s", "DOWNLOAD_DELAY=0")
    (feed,) = adcrawl.folder.glob("adc-*.jsonl")
    assert f"Wrote {len(feed.read_text().splitlines())} lines to {feed}" in run.output
    assert f"Store: {adcrawl.store}" in run.output
    assert "Warning" not in run.output


def test_a_title_is_no_formula_in_a_spreadsheet(adcrawl, site):
    served = site({"/": "<title>=1+1</title>"})
    adcrawl.run("crawl", "adc", "-a", f"seeds={served.origin}", "-O", "out.csv")
    with (adcrawl.folder / "out.csv").open() as table:
        assert [row["title"] for row in csv.DictReader(table)] == ["'=1+1"]


def test_a_terminal_shows_live_progress(adcrawl, site):
    ours, theirs = pty.openpty()
    command = [
        "crawl",
        "adc",
        "-a",
        f"seeds={site(agency(20)).origin}",
        "-s",
        "DOWNLOAD_DELAY=0.05",
    ]
    env = adcrawl.env | {"TERM": "xterm", "COLUMNS": "120"}
    shown = b""
    with subprocess.Popen(
        [sys.executable, "-m", "adcrawl", *command], cwd=adcrawl.folder, env=env, stderr=theirs
    ):
        os.close(theirs)
        with suppress(OSError):  # how a terminal says that the program has ended
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"0 of 1 sites ended" in shown
    assert b"trained" in shown
    assert b"DEBUG" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["seeds=missing.csv"], "no such seed file: missing.csv"),
        (["seeds=127.0.0.1:1", "vertical=boats"], "unknown vertical 'boats'"),
        (["seeds=file:///etc/passwd"], "not an http or https address"),
        (["seed=127.0.0.1:1"], "unknown argument -a seed"),
        (["vertical=cars"], "no seeds"),
        (["seeds=127.0.0.1:1", "-sADC_MAX_PAGES=10k"], "ADC_MAX_PAGES is '10k'"),
        (["seeds=127.0.0.1:1", "-sADC_MAXPAGES=10"], "unknown setting ADC_MAXPAGES"),
        (["seeds=127.0.0.1:1", "-Ofeed.jsonl/x.jsonl"], "cannot write the feed"),
        (["seeds=feed.jsonl"], "would overwrite the seeds"),
    ],
)
def test_a_bad_argument_is_one_line_and_keeps_the_last_feed(adcrawl, arguments, message):
    adcrawl.feed.write_text('{"kept": true}\n')
    run = adcrawl.run(
        "crawl", "adc", "-O", adcrawl.feed, *(a if a[0] == "-" else f"-a{a}" for a in arguments)
    )
    assert (run.status, run.lines) == (2, [{"kept": True}])
    assert message in run.output
    assert run.output.count("\n") == 1


def test_the_demo(adcrawl):
    command = [sys.executable, "-m", "adcrawl.demo"]
    done = subprocess.run(command, cwd=adcrawl.folder, env=adcrawl.env, capture_output=True)
    assert done.returncode == 0
    assert (adcrawl.folder / "demo.jsonl").read_text().count('"label": "detail"') == 48
