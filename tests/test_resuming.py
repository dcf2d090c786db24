"""A run that is killed, stopped or short of disk loses nothing."""

import random
import resource
import sys
from collections import Counter

import pytest
from conftest import Adcrawl, homes_of, pages_asked, timeless, wait_until

from adcrawl.demo.agency import agency
from adcrawl.demo.server import Reply


def kill_after(adcrawl, seeds, sites, hits, **settings):
    goal = sum(len(it.hits) for it in sites) + hits
    process = adcrawl.start_crawl(seeds, DOWNLOAD_DELAY=0.01, **settings)
    wait_until(lambda: sum(len(it.hits) for it in sites) >= goal or process.poll() is not None)
    process.kill()
    process.communicate()


@pytest.mark.parametrize("seed", [1, 2])
def test_repeated_kills_end_with_the_feed_of_an_unbroken_run(adcrawl, site, tmp_path, seed):
    chance, sites = random.Random(seed), [site(agency(8)), site(agency(250))]
    sites[1].pages["/about"] = Reply("", 301, {"Location": "/contact"})
    seeds = ",".join(it.origin for it in sites)
    (tmp_path / "other").mkdir()
    unbroken = Adcrawl(tmp_path / "other").crawl(seeds)
    for served in sites:
        served.hits.clear()
    for _ in range(4):
        before = [len(it.hits) for it in sites]
        kill_after(adcrawl, seeds, sites, chance.randint(20, 80))
        for served, count in zip(sites, before, strict=True):
            assert len(set(served.paths[:count]) & set(served.paths[count:])) <= 25 + 2
    before = [set(pages_asked(it)) for it in sites]
    for served in sites:
        served.hits.clear()
    run = adcrawl.crawl(seeds)
    assert "Resuming" in run.output
    assert timeless(run) == timeless(unbroken)
    assert sites[0].hits == []
    assert len(before[1] & set(pages_asked(sites[1]))) <= 25 + 2


def test_a_killed_second_run_costs_neither_the_feed_nor_a_change(adcrawl, site):
    served = site(agency(250))
    first = adcrawl.crawl(served.origin)
    price = f"£{first.lines[1]['record']['price']:,.0f}"
    served.pages = {
        p: it.replace(price, "£99,500") if isinstance(it, str) else it
        for p, it in served.pages.items()
    }
    kill_after(adcrawl, served.origin, [served], 30)
    assert adcrawl.export().paths() == first.paths()
    run = adcrawl.crawl(served.origin)
    cheap = {
        it["url"].removeprefix(served.origin)
        for it in run.lines
        if (it["record"] or {}).get("price") == 99_500
    }
    assert cheap
    assert run.changes() == dict.fromkeys(cheap, "changed")


def test_a_stopped_run_is_resumed_and_its_lines_are_still_new(adcrawl, site):
    served = site(agency(60))
    for _ in range(5):
        run = adcrawl.crawl(served.origin, CLOSESPIDER_PAGECOUNT=25)
        if "complete" in run.output:
            break
    assert run.changes() == dict.fromkeys(homes_of(served.pages), "new")
    assert max(Counter(pages_asked(served)).values()) == 1


@pytest.mark.parametrize("limit", [{"ADC_MAX_PAGES": 30}, {"CLOSESPIDER_PAGECOUNT": 30}])
def test_a_nightly_limit_starves_no_part_of_a_site(adcrawl, site, limit):
    served = site(agency(100))
    for _ in range(5):
        run = adcrawl.crawl(served.origin, ADC_RESUME_HOURS=0, **limit)
    assert run.paths("detail") == homes_of(served.pages)


def test_a_nightly_limit_starves_no_seed(adcrawl, site):
    sites = [site(agency(30)) for _ in range(3)]
    seeds = ",".join(it.origin for it in sites)
    for _ in sites:
        adcrawl.crawl(seeds, ADC_RESUME_HOURS=0, ADC_OPEN_SITES=1, CLOSESPIDER_PAGECOUNT=10)
    assert [it.paths.count("/") for it in sites] == [1, 1, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="no limit on a file's size")
def test_a_full_disk_stops_only_the_site_that_meets_it(adcrawl, site):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_500_000, 2_500_000))

    small, large = site(agency(6)), site(agency(400))
    seeds = f"{small.origin},{large.origin}"
    words = (
        "crawl",
        "adc",
        "-a",
        f"seeds={seeds}",
        "-a",
        "vertical=real_estate",
        "-sDOWNLOAD_DELAY=0",
    )
    run = adcrawl.wait(adcrawl.start(*words, "-O", adcrawl.feed, preexec_fn=little_room))
    assert "cannot use" in run.output
    assert "Traceback" not in run.output
    assert sum(it["label"] == "detail" and small.origin in it["url"] for it in run.lines) == 6
    assert sum(it["label"] == "detail" for it in adcrawl.crawl(seeds).lines) == 406
    assert len(pages_asked(large)) < len(large.pages) + 27
