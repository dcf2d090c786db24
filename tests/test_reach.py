"""Every listing is reached, however the site leads to it."""

import gzip
import json

import pytest
from conftest import homes_of, pages_asked
from sites import page_of, paths_of, query_of, results, stock, unlisted

from adcrawl.demo.agency import agency, cards, layout, slug_path
from adcrawl.demo.server import Reply

HOMES = stock(35)
PAGERS = {
    "Japanese": '<a href="/for-sale?p={0}">次へ</a>',
    "an icon": '<a href="/for-sale?p={0}"><i class="fa fa-chevron-right"></i></a>',
    "load more": '<a href="/for-sale?p={0}" rel="nofollow">Mehr laden</a>',
    "a button": '<button data-next="/for-sale?p={0}">Show more</button>',
}


def json_reply(data):
    return Reply(json.dumps(data), headers={"Content-Type": "application/json"})


def entries(homes):
    return [
        {"id": it.number, "url": slug_path(it), "title": it.title, "price": it.price}
        for it in homes
    ]


@pytest.mark.parametrize("pager", PAGERS.values(), ids=PAGERS)
def test_a_pager_is_followed_to_its_end(adcrawl, site, pager):
    pages = unlisted(HOMES)
    for n in range(1, 5):
        path = "/for-sale" if n == 1 else f"/for-sale?p={n}"
        pages[path] = results(page_of(HOMES, n), pager.format(n + 1) if n < 4 else "")
    assert adcrawl.crawl(site(pages).origin, DEPTH_LIMIT=2).paths("detail") == paths_of(HOMES)


def test_a_pager_of_buttons_that_post(adcrawl, site):
    buttons = "".join(f'<button name="page" value="{n}">{n}</button>' for n in range(1, 5))

    def page(hit):
        shown = page_of(HOMES, int(query_of(hit).get("page", 1)))
        return results(shown, f'<form method="post">{buttons}</form>')

    served = site(unlisted(HOMES) | {"/for-sale": page})
    assert adcrawl.crawl(served.origin).paths("detail") == paths_of(HOMES)


def test_load_more_that_answers_with_markup_in_json(adcrawl, site):
    def button(number):
        return f'<button data-url="/more?n={number}">Load more</button>' * (number < 5)

    pages = unlisted(HOMES) | {"/for-sale": results(page_of(HOMES, 1), button(2))}
    for n in (2, 3, 4):
        pages[f"/more?n={n}"] = json_reply({"html": cards(page_of(HOMES, n)) + button(n + 1)})
    assert adcrawl.crawl(site(pages).origin).paths("detail") == paths_of(HOMES)


@pytest.mark.parametrize("is_named", [True, False])
def test_sitemaps_and_their_index(adcrawl, site, is_named):
    served = site(unlisted(HOMES))
    urls = [served.origin + slug_path(home) for home in HOMES]

    def sitemap(kind, tag, urls):
        entries = "".join(f"<{tag}><loc> {url} </loc></{tag}>" for url in urls)
        return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'

    index = "/maps/all" if is_named else "/sitemap_index.xml"
    parts = [f"{served.origin}/maps/{name}" for name in ("a", "b.txt", "broken")]
    served.pages |= {
        "/robots.txt": f"Sitemap: {served.origin}{index}" * is_named,
        index: sitemap("sitemapindex", "sitemap", parts),
        "/maps/a": Reply(gzip.compress(sitemap("urlset", "url", urls[:20]).encode())),
        "/maps/b.txt": "\n".join(urls[20:]),
        "/maps/broken": Reply(b"\x1f\x8b and no more"),
    }
    run = adcrawl.crawl(served.origin)
    assert run.paths() == paths_of(HOMES) | {"/"}
    assert run.paths("detail") == paths_of(HOMES)


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_capped_search_is_sent_for_each_choice(adcrawl, site, method):
    options = "".join(f"<option>{kind}</option>" for kind in sorted({it.kind for it in HOMES}))
    form = f"""<form action="/find" method="{method}"><input type="hidden" name="t" value="1">
        <select name="kind"><option value="">Any</option>{options}</select>
        <button>Search</button></form>
        <form action="/ask" method="post"><input name="q"><input name="phone">
        <button>Find me a home</button></form>
        <form action="/call" method="post"><label>Mobile <input name="f3"></label>
        <button>Find me a home</button></form>
        <form action="/tell" method="post"><input name="c" placeholder="Your e-mail">
        <button>Search for me</button></form>
        <form action="/keep" method="post"><select name="a"></select><select name="b"></select>
        <button>Save this search</button></form>
        <form action="/news" method="post"><input name="email"></form>
        <form action="/cart" method="post"><select name="a"><option>1</select>
        <select name="b"><option>2</select></form>"""

    def find(hit):
        if not hit.path.startswith("/find"):
            return Reply("", 404)
        found = [it for it in HOMES if query_of(hit).get("kind", it.kind) == it.kind]
        return results(found[:12], f"<p>{len(found)} results</p>")

    served = site(unlisted(HOMES, form) | {"*": find})
    assert adcrawl.crawl(served.origin).paths("detail") == paths_of(HOMES)
    assert {hit.path for hit in served.hits if hit.body is not None} <= {"/find"}
    assert adcrawl.report()["verdict"] == "complete"


def test_a_search_that_shows_all_is_sent_once(adcrawl, site):
    form = """<form action="/find"><select name="kind"><option value=""><option>a<option>b</select>
        <button>Search"""
    served = site(unlisted(HOMES, form) | {"/find?kind=": results(HOMES, "<p>35 results</p>")})
    assert adcrawl.crawl(served.origin).paths("detail") == paths_of(HOMES)
    assert sum(path.startswith("/find") for path in served.paths) == 1


SLUGS = [{"slug": slug_path(it).removeprefix("/homes/"), "price": it.price} for it in HOMES]
LISTS = {
    "embedded JSON": f"<script>window.state = {json.dumps({'results': entries(HOMES)})}</script>",
    "ids and a template": f"""<script>const homes = {json.dumps(SLUGS)};
        homes.map(home => link(`/homes/${{home.slug}}`))</script>""",
    "data attributes": "".join(
        f'<div class="card" data-href="{slug_path(it)}"><h3>{it.title}</h3>£{it.price:,}</div>'
        for it in HOMES
    ),
    "a named address": '<div id="app"></div><script>fetch("/api/homes?page=1").then(show)</script>',
    "an address in an attribute": '<p data-source="/stock.json"><script src="/a.js"></script>',
}


@pytest.mark.parametrize("body", LISTS.values(), ids=LISTS)
def test_results_that_are_only_data(adcrawl, site, body):
    pages = unlisted(HOMES) | {"/for-sale": layout("Homes for sale", body)}
    for n in range(1, 6):
        pages[f"/api/homes?page={n}"] = json_reply({"items": entries(page_of(HOMES, n))})
    pages["/stock.json"] = json_reply(
        {"total": 35, "data": entries(HOMES[:20]), "next": "/stock.json?c=x"}
    )
    pages["/stock.json?c=x"] = json_reply({"html": cards(HOMES[20:])})
    assert adcrawl.crawl(site(pages).origin, ADC_BROWSER=0).paths("detail") == paths_of(HOMES)


def test_a_seed_that_has_moved_is_followed_and_reported(adcrawl, site):
    new = site(agency(12))
    old = site({"*": lambda hit: Reply("", 301, {"Location": new.origin + hit.path})})
    run = adcrawl.crawl(old.origin)
    assert run.paths("detail") == homes_of(new.pages)
    assert {line["site"] for line in run.lines} == {old.origin.removeprefix("http://")}
    assert f"it has moved to {new.origin.removeprefix('http://')}" in run.output


def test_a_seed_that_leads_to_a_profile_does_not_adopt_the_platform(adcrawl, site):
    platform = site(agency(12))
    seed = site({"/": Reply("", 302, {"Location": f"{platform.origin}/branches/north"})})
    run = adcrawl.crawl(seed.origin)
    assert (platform.hits, run.lines) == ([], [])
    assert "/branches/north" in adcrawl.report()["cause"]


def test_a_redirect_to_itself_that_sets_a_cookie(adcrawl, site):
    pages = agency(6)
    home, again = pages["/"], Reply("", 302, {"Location": "/", "Set-Cookie": "seen=1"})
    pages["/"] = lambda hit: home if hit.headers["Cookie"] else again
    assert adcrawl.crawl(site(pages).origin).paths("detail") == homes_of(pages)


def test_a_malformed_link_loses_only_itself(adcrawl, site):
    pages = agency(6)
    pages["/"] = pages["/"].replace(
        "<main>", '<main><a href="http://[bad">a</a><a href="/%zz\0">b</a>'
    )
    served = site(pages)
    assert adcrawl.crawl(served.origin).paths("detail") == homes_of(pages)
    assert "/about" in pages_asked(served)
