"""Nothing held is lost, and each run's feed is whole."""

import re
import signal
import sqlite3
from contextlib import closing
from unittest.mock import ANY

import pytest
from conftest import homes_of, pages_asked, wait_until

from adcrawl.demo.agency import Home, agency, layout, slug_path
from adcrawl.demo.server import Reply

NOTICE = "<title>Back soon</title>We are working on the site."
FIRST = "/homes/1-mill-lane-brackenford"


def pages_served(served):
    return set(pages_asked(served))


@pytest.mark.parametrize("limit", ["CLOSESPIDER_PAGECOUNT", "CLOSESPIDER_ITEMCOUNT"])
def test_a_limit_loses_no_held_page(adcrawl, site, limit):
    served = site(agency())
    run = adcrawl.crawl(served.origin, **{limit: 5})
    assert 4 <= len(run.lines) <= 8
    assert run.paths() == pages_served(served)
    assert run.paths("detail") == homes_of(served.paths)


@pytest.mark.parametrize("limit", ["CLOSESPIDER_PAGECOUNT_NO_ITEM", "CLOSESPIDER_TIMEOUT_NO_ITEM"])
def test_held_pages_count_as_items(adcrawl, site, limit):
    run = adcrawl.crawl(site(agency()).origin, DOWNLOAD_DELAY=0.08, **{limit: 4})
    assert len(run.paths("detail")) == 48


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_loses_no_held_page(adcrawl, site, stop):
    served = site(agency())
    process = adcrawl.start_crawl(served.origin, DOWNLOAD_DELAY=0.3)
    wait_until(lambda: len(served.hits) >= 4)
    process.send_signal(stop)
    run = adcrawl.wait(process)
    assert run.paths() == pages_served(served)
    assert run.paths("detail") == homes_of(served.paths)
    assert "the run stopped before its end" in run.output


def test_pages_held_at_a_hard_kill_are_in_the_next_feed(adcrawl, site):
    served = site(agency(200))
    process = adcrawl.start_crawl(served.origin, DOWNLOAD_DELAY=0.03)
    wait_until(lambda: len(served.hits) >= 60)
    process.kill()
    adcrawl.wait(process)
    served.pages["/robots.txt"] = Reply("", 503)
    assert len(adcrawl.crawl(served.origin).paths("detail")) >= 20


def test_a_second_run_tells_what_is_new_changed_and_gone(adcrawl, site):
    pages = agency(12)
    served = site(pages)
    first = adcrawl.crawl(served.origin)
    changed, removed, moved, *_ = sorted(homes_of(pages))
    pages |= {path: page for path, page in agency(13).items() if path not in homes_of(pages)}
    pages[changed] = pages[changed].replace("A bright", "A dark")
    pages["/homes/renamed"], pages[moved] = (
        pages[moved],
        Reply("", 301, {"Location": "/homes/renamed"}),
    )
    del pages[removed]
    second = adcrawl.crawl(served.origin)
    (new,) = second.paths("detail") - first.paths("detail") - {"/homes/renamed"}
    assert second.line(new)["change"] == "new"
    assert second.line(changed)["change"] == "changed"
    assert second.line("/about")["change"] == "same"
    assert second.line("/homes/renamed")["id"] == first.line(moved)["id"]
    assert second.paths("gone") == {removed}
    assert second.line(removed)["record"] == first.line(removed)["record"]
    assert second.line(removed)["gone_at"]
    assert {line["change"] for line in adcrawl.crawl(served.origin).lines} == {"same"}


@pytest.mark.parametrize("outage", [{"/robots.txt": Reply("", 500)}, {}], ids=["500", "404"])
def test_a_site_that_fails_gives_its_stored_lines(adcrawl, site, outage):
    served = site(agency(12))
    first = adcrawl.crawl(served.origin)
    served.pages = outage
    second = adcrawl.crawl(served.origin)
    assert second.status == 1
    assert second.lines == [line | {"change": "same"} for line in first.lines]


def test_a_run_cut_short_keeps_every_site_whole(adcrawl, site):
    seeds = ",".join(site(agency(12)).origin for _ in range(3))
    first = adcrawl.crawl(seeds)
    second = adcrawl.crawl(seeds, ADC_OPEN_SITES=1, CLOSESPIDER_PAGECOUNT=3)
    assert {(x["url"], x["label"]) for x in second.lines} == {
        (x["url"], x["label"]) for x in first.lines
    }
    assert second.output.count("not reached") == 2


def test_a_dropped_seed_is_left_out_but_not_deleted(adcrawl, site):
    one, other = site(agency(6)), site(agency(7))
    adcrawl.crawl(f"{one.origin},{other.origin}")
    assert len(adcrawl.crawl(one.origin).paths("detail")) == 6
    other.pages.clear()
    assert len(adcrawl.crawl(other.origin).paths("detail")) == 7


def test_a_newer_or_damaged_file_is_left_alone_and_harms_no_other_site(adcrawl, site):
    seeds = ",".join(site(agency(6)).origin for _ in range(3))
    adcrawl.crawl(seeds)
    newer, damaged, _ = adcrawl.store.rglob("*.sqlite")
    with closing(sqlite3.connect(newer)) as db:
        db.execute("PRAGMA user_version = 99")
    damaged.write_bytes(b"not a database" * 100)
    before = newer.read_bytes(), damaged.read_bytes()
    run = adcrawl.crawl(seeds, ADC_OPEN_SITES=1)
    assert sum(line["label"] == "detail" for line in run.lines) == 6
    assert "newer release" in " ".join(run.output.split())
    assert (newer.read_bytes(), damaged.read_bytes()) == before


def test_two_runs_do_not_crawl_one_site_at_once(adcrawl, site):
    served = site(agency(200))
    first = adcrawl.start_crawl(served.origin, DOWNLOAD_DELAY=0.2)
    wait_until(lambda: served.hits)
    second = adcrawl.run("crawl", "adc", "-a", f"seeds={served.origin}", "-O", "second.jsonl")
    first.terminate()
    adcrawl.wait(first)
    assert "another run is crawling it" in second.output
    assert served.paths.count("/") == 1


@pytest.mark.parametrize(
    "notice", [Reply("", 302, {"Location": "/notice"}), NOTICE, lambda hit: f"{NOTICE} {hit.time}"]
)
def test_a_maintenance_notice_removes_and_overwrites_no_item(adcrawl, site, notice):
    served = site(agency(12))
    first = adcrawl.crawl(served.origin)
    served.pages = dict.fromkeys(first.paths(), notice) | {"/notice": NOTICE}
    for _ in range(2):
        run = adcrawl.crawl(served.origin)
        assert run.status == 1
        assert run.paths("detail") == first.paths("detail")
        assert run.line(FIRST) == first.line(FIRST) | {"change": "same", "confidence": ANY}


def test_losing_most_pages_takes_a_second_run_to_confirm(adcrawl, site):
    served = site(agency(40))
    adcrawl.crawl(served.origin)
    served.pages = agency(6)
    second = adcrawl.crawl(served.origin)
    assert (len(second.paths("detail")), second.paths("gone")) == (40, set())
    assert "missing pages kept for now" in second.output
    assert len(adcrawl.crawl(served.origin).paths("gone")) == 34


def test_items_keep_their_ids_when_the_whole_site_moves(adcrawl, site):
    served = site(agency(12))
    first = adcrawl.crawl(served.origin)
    served.pages = agency(12, lambda home: f"/p/{home.number}")
    for home in map(Home.numbered, range(1, 13)):
        served.pages[slug_path(home)] = Reply("", 301, {"Location": f"/p/{home.number}"})
    second = adcrawl.crawl(served.origin)
    assert {line["id"] for line in second.lines} == {line["id"] for line in first.lines}
    assert second.paths("detail") == {f"/p/{n}" for n in range(1, 13)}


def test_pages_excluded_later_leave_the_feed(adcrawl, site):
    served = site(agency(6))
    adcrawl.crawl(served.origin)
    run = adcrawl.crawl(adcrawl.seed_file(f"url,exclude\n{served.origin},/advice\n"))
    assert not [path for path in run.paths() if path.startswith("/advice")]


def test_lines_that_reached_no_feed_are_still_new(adcrawl, site):
    served = site(agency(6))
    seeds = f"seeds={served.origin}"
    failed = adcrawl.run("crawl", "adc", "-a", seeds, "-O", "/dev/full:jsonl", "-sDOWNLOAD_DELAY=0")
    assert failed.status == 1
    assert {line["change"] for line in adcrawl.crawl(served.origin).lines} == {"new"}


@pytest.mark.parametrize(
    "sold", [layout("No longer available", ""), Reply("", 302, {"Location": "/"})]
)
def test_a_sold_item_is_gone_and_stays_gone(adcrawl, site, sold):
    pages = agency(12)
    served = site(pages)
    first = adcrawl.crawl(served.origin)
    removed = {slug_path(Home.numbered(n)) for n in (1, 2, 3)}
    served.pages = pages | dict.fromkeys(removed, sold)
    for _ in range(2):
        run = adcrawl.crawl(served.origin)
        assert (run.paths("gone"), len(run.paths("detail"))) == (removed, 9)
        assert run.line(FIRST)["record"] == first.line(FIRST)["record"]
    served.pages = pages
    assert adcrawl.crawl(served.origin).paths("detail") == homes_of(pages)


def test_an_item_goes_on_a_site_whose_pages_all_have_one_title(adcrawl, site):
    def untitled(page):
        return re.sub("<(title|h1)>.*?</", r"<\1>Example Estates</", page)

    served = site({p: untitled(it) if isinstance(it, str) else it for p, it in agency(12).items()})
    assert FIRST in adcrawl.crawl(served.origin).paths("detail")
    del served.pages[FIRST]
    assert adcrawl.crawl(served.origin).paths("gone") == {FIRST}
