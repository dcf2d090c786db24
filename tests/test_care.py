"""Pauses, limits and fairness."""

import gzip
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from conftest import homes_of, pages_asked, wait_until
from hypothesis import given
from hypothesis import strategies as st

from adcrawl.demo.agency import agency
from adcrawl.demo.server import Reply
from adcrawl.frontier.interval import LONGEST, Interval
from adcrawl.frontier.rules import Rules
from adcrawl.page import Unreadable, limits, parse
from adcrawl.page.steady import steady

PAST_A_LIMIT = {
    "nested": "<div>" * 90_000,
    "nested and closed": "<span>" * 9_000 + "</span>" * 9_000,
    "links": "<a href=/a>x</a>" * 30_000,
    "tags": "<p>x" * 300_000,
    "attributes": f"<p {' '.join(f'a{n}=1' for n in range(200_000))}>",
    "formatting": f"<p>{''.join(f'<b a={n}>' for n in range(1000))}</p>{'<p>x</p>' * 1000}",
}


def links(paths):
    return "".join(f'<a href="{path}">x</a>' for path in paths)


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
def test_retry_after_pauses_that_site_alone(adcrawl, site, status, as_date):
    pages, refusals = agency(20), []

    def busy(hit):
        if not refusals:
            refusals.append(hit.time)
            wait = formatdate(time.time() + 4, usegmt=True) if as_date else "3"
            return Reply("", status, {"Retry-After": wait})
        return pages["/for-sale"]

    paused, other = site(pages | {"/for-sale": busy}), site(agency(40))
    run = adcrawl.crawl(
        f"{paused.origin},{other.origin}", DOWNLOAD_DELAY=0.05, CONCURRENT_REQUESTS=3
    )
    during = [[it for it in s.hits if 0.1 < it.time - refusals[0] < 2.9] for s in (paused, other)]
    assert (during[0], bool(during[1])) == ([], True)
    assert sum(it["label"] == "detail" for it in run.lines) == 60


def test_a_long_retry_after_holds_for_the_next_run_too(adcrawl, site):
    served = site(agency(20) | {"/for-sale": Reply("", 429, {"Retry-After": "7200"})})
    adcrawl.crawl(served.origin, DOWNLOAD_DELAY=0.1)
    assert served.paths[-1] == "/for-sale"
    assert adcrawl.report()["verdict"] == "blocked"
    served.hits.clear()
    assert "asked to be left alone" in " ".join(adcrawl.crawl(served.origin).output.split())
    assert served.hits == []


def test_repeated_errors_back_off_and_then_end(adcrawl, site):
    pages = agency(100)
    served = site(pages | dict.fromkeys(homes_of(pages), Reply("", 500)))
    run = adcrawl.crawl(served.origin, RETRY_TIMES=0)
    times = [it.time for it in served.hits if it.path in homes_of(pages)]
    assert len(times) < 40
    assert max(b - a for a, b in pairwise(times)) > 0.3
    assert ("/about" in run.paths(), "partial" in run.output) == (True, True)


def test_the_contact_is_sent_as_from(adcrawl, site):
    served = site({"/": "home"})
    adcrawl.crawl(served.origin, ADC_CONTACT="me@example.org")
    assert {hit.headers["From"] for hit in served.hits} == {"me@example.org"}


def test_robots_txt_expires(adcrawl, site):
    served = site({"/": links(["/a", "/b"]), "/a": "a", "/b": "b"})
    served.pages["/robots.txt"] = lambda hit: "User-agent: *\nDisallow: /b" * (len(served.hits) > 1)
    assert adcrawl.crawl(served.origin, EXTENSIONS='{"standins.ShortDays": 0}').paths() == {
        "/",
        "/a",
    }


@pytest.mark.parametrize(
    "rules",
    [b"\xef\xbbUser-agent: *\nDisallow: /baz", b"User-agent: *\nDisallow: /\nAllow: /%62az"],
)
def test_doubtful_rules_bar(rules):
    assert not Rules(rules, "adcrawl").allow("http://example.com/baz")


def test_a_name_that_turns_private_after_the_check_is_not_reached(adcrawl, site):
    served = site({})
    port = served.origin.rpartition(":")[2]
    sitemap = f"<urlset><url><loc>http://map.example.com:{port}/secret</loc></url></urlset>"
    served.pages = {
        "/": links([f"http://admin.example.com:{port}/secret"]),
        "/sitemap.xml": sitemap,
    }
    adcrawl.crawl(f"http://example.com:{port}/", TWISTED_DNS_RESOLVER="standins.FickleResolver")
    assert {hit.headers["Host"] for hit in served.hits} == {f"example.com:{port}"}


def test_pages_past_a_limit_are_skipped_and_counted(adcrawl, site):
    pages = {f"/{n}": page for n, page in enumerate(PAST_A_LIMIT.values())}
    pages["/bomb"] = Reply(gzip.compress(b" " * 50_000_000), headers={"Content-Encoding": "gzip"})
    served = site(pages | {"/": links([*pages, "/fine"]), "/fine": "fine"})
    run = adcrawl.crawl(served.origin)
    assert run.paths() == {"/", "/fine"}
    assert f"{len(pages)} past a limit" in run.output


def test_sloppy_markup_is_within_the_limits():
    rows = "".join(f"<tr><td><font size=2><b>{n}<br><td><p>x<li>y" for n in range(2000))
    code = f"<script>if (a<b) {'x = 1; ' * 5000} '{'<div>' * 9000}'</script>"
    assert "1999" in parse("http://example.com/", f"{code}<table>{rows}").page.text


def test_reading_is_given_up_after_its_time(monkeypatch):
    def endless():
        while True:
            pass

    monkeypatch.setattr(limits, "MAX_SECONDS", 0.05)
    with pytest.raises(Unreadable, match="seconds"):
        limits.time_limited(endless)()


def test_a_slow_and_a_huge_site_do_not_starve_fifty_small_ones(adcrawl, site):
    def slow(hit):
        time.sleep(1)
        return links(f"{hit.path}{n}/" for n in range(9))

    sites = [site({"*": slow}), site(agency(5000)), *(site(agency(3)) for _ in range(50))]
    process = adcrawl.start_crawl(",".join(it.origin for it in sites))
    wait_until(lambda: all(len(homes_of(it.paths)) == 3 for it in sites[2:]))
    process.terminate()
    assert len(pages_asked(sites[1])) < 1000
    assert len({line["site"] for line in adcrawl.wait(process).lines}) >= 51


@pytest.mark.parametrize("daily_churn", [0.005, 0.05, 0.4])
def test_the_interval_settles_where_the_staleness_is_on_target(daily_churn):
    interval = Interval()
    for _ in range(40):
        interval = interval.after(interval.days, daily_churn * interval.days, 0.05)
    assert interval.days == pytest.approx(0.05 / daily_churn, rel=0.02)


def test_a_site_that_never_changes_is_still_visited():
    interval = Interval()
    for _ in range(40):
        interval = interval.after(interval.days, 0, 0.05)
    assert interval.days == LONGEST


@given(
    st.lists(st.sampled_from([*"<>/\\= '\"", "<b ", "<div>", "</div>", "a", "12:30", "3 days ago"]))
)
def test_small_pages_are_never_past_a_limit_and_times_are_no_change(parts):
    text = "".join(parts)
    limits.check_markup(text.encode())
    assert steady(f"{text} x 2 days ago") == steady(f"{text} x 11 hours ago")
