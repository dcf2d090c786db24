"""Each site ends with a verdict, which `scrapy report` gives from the store."""

import json

from conftest import homes_of
from sites import stock, unlisted

from adcrawl.demo.agency import agency, layout, slug_path
from adcrawl.demo.server import Reply

WALL = "<title>Just a moment...</title><p>Verify that you are human.</p>"


def overstated(pages):
    return pages | {"/for-sale": pages["/for-sale"].replace("12 results", "Showing 1–10 of 1,430")}


def test_verdicts(adcrawl, site):
    pages = agency(12)
    expected = [
        (pages, "complete", None),
        (overstated(pages), "partial", "1,430 stated, 12 found"),
        (pages | {"/for-sale?page=2": Reply("", 500)}, "partial", "1 failed"),
        ({"/": layout("Welcome", "<p>We mend boats.</p>")}, "no_listings", "no result page"),
        ({"/": '<div id="app"></div><script src="/a.js"></script>'}, "needs_javascript", "scripts"),
        ({"*": Reply("", 403)}, "blocked", "HTTP 403"),
        ({"*": WALL}, "blocked", "turns robots away"),
        (pages | dict.fromkeys(homes_of(pages), WALL), "blocked", "refuse robots"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots_denied", "robots.txt"),
        ({"/": Reply("", 500)}, "unreachable", "HTTP 500"),
    ]
    origins = [site(its).origin for its, _, _ in expected]
    run = adcrawl.crawl(",".join(origins), ADC_BROWSER=0)
    reports = {it["site"]: it for it in json.loads(adcrawl.run("report", "--json").output)}
    for origin, (_, verdict, cause) in zip(origins, expected, strict=True):
        report = reports[origin.removeprefix("http://")]
        assert report["verdict"] == verdict, report
        assert cause in report["cause"] if cause else report["cause"] is None
    assert not [line for line in run.lines if "moment" in line["title"]]
    shown = " ".join(adcrawl.run("report", origins[0]).output.split())
    assert "real_estate complete 12" in shown
    assert "12 stated, 12 found" in shown
    assert "blocked" not in shown


def test_a_budget_makes_a_crawl_partial(adcrawl, site):
    adcrawl.crawl(site(agency(30)).origin, ADC_MAX_PAGES=10)
    report = adcrawl.report()
    assert (report["verdict"], report["cause"]) == ("partial", "page budget of 10 hit")


def test_an_empty_store_is_one_line(adcrawl):
    run = adcrawl.run("report")
    assert (run.status, run.output) == (
        2,
        f"adcrawl: no site has been crawled into {adcrawl.store}\n",
    )


def test_a_lost_page_of_data_makes_a_crawl_partial(adcrawl, site):
    homes = stock(20)
    entries = [{"url": slug_path(it), "price": it.price} for it in homes[:10]]
    data = Reply(json.dumps({"items": entries}), headers={"Content-Type": "application/json"})
    shell = layout("Homes for sale", '<div id="app"></div><script>fetch("/api/homes")</script>')
    pages = unlisted(homes) | {"/for-sale": shell, "/api/homes": data}
    adcrawl.crawl(site(pages | {"/api/homes?page=2": Reply("", 500)}).origin, ADC_BROWSER=0)
    report = adcrawl.report()
    assert (report["verdict"], report["found"]) == ("partial", 10)
