"""`scrapy serve`, in a real browser."""

import json
import re
import shutil
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from conftest import homes_of, wait_until
from playwright.sync_api import expect, sync_playwright

from adcrawl.demo.agency import agency
from adcrawl.demo.market import market

BRANCH = "/branches/north"


@contextmanager
def serving(adcrawl, *words):
    process = adcrawl.start("serve", *words, "--port", 0)
    try:
        yield next(it[0] for line in process.stdout if (it := re.search(r"http://[\d.:]+", line)))
    finally:
        process.kill()
        process.communicate()


def ask(url, data=None, **headers):
    try:
        with urlopen(Request(url, data and data.encode(), headers)) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()


def total(app, query=""):
    return json.loads(ask(f"{app}/api/search?q={query}")[1])["total"]


@pytest.fixture
def page():
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        yield browser.new_page(viewport={"width": 390, "height": 800})
        browser.close()


def fits_the_phone(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 390


def test_searching_and_reviewing(adcrawl, site, page):
    one, other = site({}), site({})
    for day in (1, 2):
        one.pages, other.pages = market(day)
        run = adcrawl.crawl(f"{one.origin},{other.origin},{site({}).origin}")
    with serving(adcrawl) as app:
        page.goto(app)
        assert page.locator(".card img").first.evaluate("it => it.naturalWidth")
        page.get_by_role("link", name="Changed").click()
        expect(page.locator(".card").first).to_contain_text("Was ")
        page.get_by_role("link", name="Gone").click()
        expect(page.locator(".card")).to_have_count(sum(it["label"] == "gone" for it in run.lines))
        page.get_by_role("link", name="All", exact=True).click()
        page.get_by_role("link", name=re.compile("^detached house")).click()
        assert all("detached" in it for it in page.locator(".card h2").all_inner_texts())
        assert fits_the_phone(page)
        page.goto(f"{app}/?q=reference:EE1041")
        expect(page.locator(".twins")).to_have_count(2)
        page.get_by_label("Query").fill("garden AND")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("AND needs something after it")
        page.get_by_role("link", name="Sites").click()
        expect(page.locator(".site").first).to_contain_text("unreachable")
        assert fits_the_phone(page)
        page.get_by_role("link", name=one.origin.removeprefix("http://")).click()
        for text in ("trained", "accepted", "refused", "main>dl.facts"):
            expect(page.locator("main")).to_contain_text(text)
        assert fits_the_phone(page)


def test_a_correction_retrains_the_site_and_holds(adcrawl, site, page):
    served = site(agency(20))
    adcrawl.crawl(served.origin)
    branches = {path for path in served.pages if path.startswith("/branches/")}
    with serving(adcrawl) as app:
        page.goto(app)
        page.get_by_role("link", name="Correct").first.click()
        wrong = page.locator(".page small").first.inner_text().removeprefix(served.origin)
        page.locator(".page").first.get_by_role("button", name="other").click()
        page.get_by_label("Find a page").fill(BRANCH)
        page.keyboard.press("Enter")
        expect(page.locator(".page")).to_have_count(1)
        page.get_by_role("button", name="detail").click()
        expect(page.get_by_role("button", name="Undo")).to_have_count(2)
        assert total(app) == 25
        run = adcrawl.crawl(served.origin)
        assert run.paths("detail") == homes_of(served.pages) - {wrong} | branches
        assert run.changes() == dict.fromkeys(branches, "changed")
        assert run.line(BRANCH)["labelled_by"] == "user"
        for _ in range(2):
            page.get_by_role("button", name="Undo").first.click()
            page.wait_for_load_state()
        assert adcrawl.export().paths("detail") == homes_of(served.pages)


def test_a_correction_waits_for_the_crawl(adcrawl, site):
    served = site(agency(300))
    name = served.origin.removeprefix("http://")
    crawl = adcrawl.start_crawl(served.origin, DOWNLOAD_DELAY=0.1)
    with serving(adcrawl) as app:
        wait_until(lambda: total(app) > 5)
        url = json.loads(ask(f"{app}/api/search?limit=1")[1])["hits"][0]["url"]
        form = f"key={url.removeprefix('http://')}&label=other"
        _, shown = ask(f"{app}/sites/{name.replace(':', '_')}/real_estate.site", form)
        assert "1 correction waits" in shown
    crawl.terminate()
    adcrawl.wait(crawl)
    run = adcrawl.crawl(served.origin, CLOSESPIDER_PAGECOUNT=1)
    assert run.line(url.removeprefix(served.origin))["label"] == "other"


def test_other_sites_and_crawled_text_get_no_hold(adcrawl, site, page):
    inner, text = (
        site({}),
        '<img src=x onerror="document.title=1"><script>document.title=1</script>',
    )
    record = {"title": text, "locality": text, "images": ["javascript:alert(1)"]}
    lines = [
        {"url": "javascript:alert(1)", "site": text, "record": record},
        {
            "url": "https://example.com/",
            "site": "example.com",
            "record": {"images": [inner.origin]},
        },
    ]
    adcrawl.feed.write_text("".join(json.dumps(it) + "\n" for it in lines))
    with serving(adcrawl, adcrawl.feed) as app:
        for path in ("/", "/sites", f"/?q={text}"):
            page.goto(app + path)
            assert page.locator("main img, script, a[href^=javascript]").count() == 0
        page.goto(app)
        expect(page.locator(".cards")).to_contain_text(text)
        assert inner.hits == []
        assert ask(app, Host="example.com")[0] == 400
        assert ask(f"{app}/sites/a/b", "label=other", Origin="https://example.com")[0] == 403
        assert ask(f"{app}/api/search?q=(")[0] == 400
