"""robots.txt, scope, depth, pace and the guards."""

import ssl
import threading
import time
from itertools import pairwise

import pytest
import trustme
from conftest import homes_of

from adcrawl import __version__
from adcrawl.demo.agency import Home, agency, cards, layout, slug_path
from adcrawl.demo.server import Reply

LOOPBACK_NAMES = {"TWISTED_DNS_RESOLVER": "standins.LoopbackResolver"}


def links(*targets):
    return "".join(f'<a href="{target}">{target}</a>' for target in targets)


def redirect(target, **headers):
    return Reply("", 302, {"Location": target, **headers})


def gaps(served):
    return [b.time - a.time for a, b in pairwise(served.hits)]


@pytest.mark.parametrize("status", [500, 503, 429])
def test_a_robots_file_that_errs_stops_the_site(adcrawl, site, status):
    served = site({"/robots.txt": Reply("", status), "/": "home"})
    run = adcrawl.crawl(served.origin)
    assert set(served.paths) == {"/robots.txt"}
    assert run.status == 1
    assert f"robots.txt answers HTTP {status}" in run.output


def test_an_unreachable_site_fails_alone(adcrawl, site):
    def hang_up(hit):
        raise ConnectionAbortedError

    broken, good = site({"/robots.txt": hang_up, "/": "home"}), site(agency(6))
    run = adcrawl.crawl(f"{broken.origin},{good.origin}")
    assert set(broken.paths) == {"/robots.txt"}
    assert (run.status, len(run.paths("detail"))) == (0, 6)
    assert "is unreachable" in run.output


def test_the_body_of_a_404_is_no_rule(adcrawl, site):
    served = site({"/robots.txt": Reply("User-agent: *\nDisallow: /", 404), "/": "home"})
    assert adcrawl.crawl(served.origin).paths() == {"/"}


def test_our_own_group_holds_also_after_a_redirect(adcrawl, site):
    rules = "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: adcrawl\nDisallow: /private"
    pages = {"/": links("/open", "/private", "/hop"), "/hop": redirect("/private/2"), "/open": "x"}
    served = site(pages | {"/robots.txt": redirect("/rules"), "/rules": rules})
    assert adcrawl.crawl(served.origin).paths() == {"/", "/open"}
    assert not [path for path in served.paths if "private" in path]


def test_crawl_delay_is_kept(adcrawl, site):
    served = site({"/robots.txt": "User-agent: *\nCrawl-delay: 0.5", "/": links("/a", "/b", "/c")})
    adcrawl.crawl(served.origin)
    assert len(served.hits) == 8
    assert sum(gaps(served)) > 1.5


def test_a_seed_sets_its_own_delay(adcrawl, site):
    served = site({"/": links("/a", "/b", "/c")})
    adcrawl.crawl(adcrawl.seed_file(f"url;delay\n{served.origin};0,5\n"))
    assert sum(gaps(served)) > 1.5


def test_defaults_are_polite(adcrawl, site):
    served = site({"/": links("/a", "/b")})
    seeds, contact = f"seeds={served.origin}", "ADC_CONTACT=me@example.org"
    run = adcrawl.run("crawl", "adc", "-a", seeds, "-s", contact, "-L", "INFO")
    assert sum(gaps(served)) > 1.2
    assert {hit.headers["User-Agent"] for hit in served.hits} == {
        f"adcrawl/{__version__} (+me@example.org)"
    }
    assert "TelnetConsole" not in run.output
    assert "RemoteControl" not in run.output


def test_at_most_two_requests_at_once(adcrawl, site):
    turns, crowded = threading.Semaphore(2), []

    def slow(hit):
        if turns.acquire(blocking=False):
            time.sleep(0.1)
            turns.release()
        else:
            crowded.append(hit)
        return hit.path

    paths = [f"/{n}" for n in range(10)]
    run = adcrawl.crawl(site({"/": links(*paths), **dict.fromkeys(paths, slow)}).origin)
    assert (len(run.lines), crowded) == (11, [])


def test_turning_a_page_adds_no_depth(adcrawl, site):
    pages = agency(45)
    pages["/homes/1-mill-lane-brackenford"] += links("/deep")
    pages["/deep"] = links("/deeper")
    served = site(pages)
    run = adcrawl.crawl(served.origin, DEPTH_LIMIT=2)
    assert run.paths("detail") == homes_of(pages)
    assert run.line("/for-sale?page=5")["depth"] == 1
    assert "/deep" in served.paths
    assert "/deeper" not in served.paths


def test_no_hop_leaves_the_site(adcrawl, site):
    other = site({"/": "elsewhere"})
    refresh = f'<meta http-equiv="refresh" content="0; url={other.origin}/">'
    pages = {"/": links(other.origin, "/out", "/meta", "/file"), "/out": redirect(other.origin)}
    served = site(pages | {"/meta": refresh, "/file": redirect("file:///etc/passwd")})
    assert adcrawl.crawl(served.origin).paths() == {"/"}
    assert other.hits == []


def test_redirects_within_the_site_give_one_line(adcrawl, site):
    def needs_cookie(hit):
        return "in" if hit.headers["Cookie"] else redirect("/gate", **{"Set-Cookie": "a=1"})

    pages = {"/": "<meta http-equiv=refresh content=\"0;URL='/start'\">", "/gate": needs_cookie}
    pages |= {"/start": links("/old", "/older", "/new", "/gate"), "/new": "new"}
    served = site(pages | {"/old": redirect("/new"), "/older": redirect("/new")})
    run = adcrawl.crawl(served.origin)
    assert sorted(line["url"].removeprefix(served.origin) for line in run.lines) == [
        "/gate",
        "/new",
        "/start",
    ]


def test_a_private_address_is_fetched_only_if_a_seed_names_it(adcrawl, site):
    served = site({})
    port = served.origin.rpartition(":")[2]
    served.pages["/"] = links(f"http://admin.example.com:{port}/secret", "/open")
    served.pages["/open"] = "open"
    run = adcrawl.crawl(f"http://example.com:{port}/", **LOOPBACK_NAMES)
    assert run.paths() == {"/", "/open"}
    assert {hit.headers["Host"] for hit in served.hits} == {f"example.com:{port}"}


def test_robots_txt_cannot_redirect_to_a_private_address(adcrawl, site):
    inner = site({})
    target = inner.origin.replace("127.0.0.1", "localhost")
    run = adcrawl.crawl(site({"/robots.txt": redirect(target), "/": "home"}).origin)
    assert (inner.hits, run.status) == ([], 1)
    assert "private address" in run.output


def test_a_certificate_that_cannot_be_verified_stops_the_site(adcrawl, site):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    served = site({"/": "home"}, tls=tls)
    run = adcrawl.crawl(served.origin)
    assert (served.hits, run.status) == ([], 1)
    assert "certificate is not valid" in run.output


def test_a_bare_domain_is_also_tried_without_tls(adcrawl, site):
    assert adcrawl.crawl(site({"/": "home"}).origin.removeprefix("http://")).paths() == {"/"}


def test_an_oversized_page_loses_only_itself(adcrawl, site):
    served = site({"/": links("/big", "/small"), "/big": "x" * 11_000_000, "/small": "small"})
    assert adcrawl.crawl(served.origin).paths() == {"/", "/small"}


def test_meta_robots_and_its_header(adcrawl, site):
    pages = {
        "/": links("/hidden", "/closed", "/header", "/others"),
        "/hidden": '<meta name="ROBOTS" content="noindex">' + links("/beyond"),
        "/closed": '<meta name="adcrawl" content="nofollow">' + links("/never"),
        "/header": Reply(links("/never"), headers={"X-Robots-Tag": "none"}),
        "/others": Reply("x", headers={"X-Robots-Tag": "otherbot: noindex, nofollow"}),
        "/beyond": "y",
    }
    served = site(pages)
    run = adcrawl.crawl(served.origin)
    assert run.paths() == {"/", "/closed", "/others", "/beyond"}
    assert "/never" not in served.paths
    assert "2 marked noindex" in run.output


def test_a_section_is_that_part_and_the_items_it_lists(adcrawl, site):
    pages, theirs = agency(40), [Home.numbered(n) for n in (3, 9, 15, 21, 27, 33, 39)]
    pager = '<a href="/agent/42/2">Next</a>'
    pages["/agent/42"] = layout("Homes for sale", cards(theirs[:5]) + pager + links("/agent/421"))
    pages["/agent/42/2"] = layout("Homes for sale", cards(theirs[5:]))
    pages["/agent/7"] = layout("Homes for sale", cards(theirs[:4]))
    served = site(pages)
    run = adcrawl.crawl(f"{served.origin}/agent/42,{served.origin}/agent/7")
    assert run.paths("detail") == set(map(slug_path, theirs))
    assert run.paths() - run.paths("detail") == {"/agent/42", "/agent/42/2", "/agent/7"}
    assert len(run.lines) == 10


def test_exclude(adcrawl, site):
    served = site(agency(25))
    adcrawl.crawl(
        adcrawl.seed_file(f"url,exclude\n{served.origin},/advice /branches/*th ?page=3\n")
    )
    assert {"/branches/east", "/for-sale?page=2"} <= set(served.paths)
    assert not {"/advice", "/branches/north", "/for-sale?page=3"} & set(served.paths)


def test_a_link_marked_nofollow_is_left_alone_unless_it_is_an_item(adcrawl, site):
    pages = agency(8)
    basket = '<a rel="nofollow" href="?add-to-cart=1">Add</a>'
    pages["/for-sale"] = pages["/for-sale"].replace('href="/homes', 'rel=nofollow href="/homes')
    pages["/for-sale"] += basket
    served = site(pages)
    assert adcrawl.crawl(served.origin).paths("detail") == homes_of(pages)
    assert not [path for path in served.paths if "cart" in path]


def test_a_section_that_is_gone_does_not_take_the_home_pages_items(adcrawl, site):
    run = adcrawl.crawl(site(agency(8) | {"/agent/7": redirect("/")}).origin + "/agent/7")
    assert (run.status, run.lines) == (1, [])
    assert "redirects out of its section" in run.output


def test_a_refresh_to_the_index_file(adcrawl, site):
    pages = {"/": '<meta http-equiv=refresh content="0;url=index.html">', "/a": "a"}
    run = adcrawl.crawl(site(pages | {"/index.html": links("/a")}).origin)
    assert run.paths() == {"/index.html", "/a"}
