"""Traps are left because they give nothing new, and an item appears once."""

import itertools
import random
import re
from urllib.parse import urlencode

import pytest
from conftest import homes_of
from sites import page_of, paths_of, query_of, results, stock, unlisted

from adcrawl.demo.agency import Home, agency, detail, layout, slug_path
from adcrawl.demo.server import Reply

FILTERS = ["garden", "garage", "pool", "view", "lift", "pets", "new", "solar", "attic", "cellar"]
MONTHS = "January February March April May June July August September October November December"


@pytest.mark.parametrize("order", ["learned", "fixed"])
@pytest.mark.parametrize("in_path", [False, True])
def test_two_hundred_listings_behind_ten_filters(adcrawl, site, order, in_path):
    homes = stock(200)

    def address(chosen, page=1):
        query = dict.fromkeys(() if in_path else chosen, 1) | ({"page": page} if page > 1 else {})
        path = "".join(f"/{name}" for name in chosen if in_path)
        return f"/for-sale{path}{'?' * bool(query)}{urlencode(query)}"

    def search(hit):
        if not hit.path.startswith("/for-sale"):
            return Reply("", 404)
        chosen, page = (
            [it for it in re.findall(r"\w+", hit.path) if it in FILTERS],
            int(query_of(hit).get("page", 1)),
        )
        found = [
            it
            for it in homes
            if all(random.Random(f"{it.number}{name}").random() < 0.7 for name in chosen)
        ]
        links = [
            f'<a href="{address([*chosen, it])}">{it}</a>' for it in FILTERS if it not in chosen
        ]
        links += [f'<a href="{address(chosen, page + 1)}">Next</a>'] * (page * 10 < len(found))
        return results(page_of(found, page), f"<p>{len(found)} results</p>{' '.join(links)}")

    served = site(unlisted(homes) | {"*": search, "/robots.txt": agency(0)["/robots.txt"]})
    assert adcrawl.crawl(served.origin, ADC_ORDER=order).paths("detail") == paths_of(homes)
    assert len(served.hits) <= 300
    assert adcrawl.report()["note"].startswith("200 stated, 200 found")


def calendar(pages):
    def month(hit):
        if not (found := re.match(r"/events/(\d+)(/\d+)?$", hit.path)):
            return Reply("", 404)
        n = int(found[1])
        days = "".join(f'<a href="/events/{n}/{day}">{day}</a>' for day in range(1, 29))
        turn = f'<a href="/events/{n - 1}">Previous</a><a href="/events/{n + 1}">Next</a>'
        return layout(f"Viewings in {MONTHS.split()[n % 12]} {n // 12}", f"{turn}<p>{days}</p>")

    return pages | {"/": pages["/"] + '<a href="/events/24320">Viewings</a>', "*": month}


def endless_pager(pages):
    def beyond(hit):
        if not hit.path.startswith("/for-sale?page="):
            return Reply("", 404)
        number = int(query_of(hit)["page"])
        return results(stock(60)[50:], f'Page {number} <a href="?page={number + 1}">Next</a>')

    return {path: it for path, it in pages.items() if path != "/for-sale?page=6"} | {"*": beyond}


def growing_pager(pages):
    def page(hit):
        if not hit.path.startswith("/for-sale"):
            return Reply("", 404)
        number = hit.path.count("/page/") + 1
        shown = page_of(stock(60), min(number, 6))
        return results(shown, f'<a href="{hit.path}/page/{number + 1}">Next</a>')

    return {path: it for path, it in pages.items() if "for-sale" not in path} | {"*": page}


def tokens(form, extra=""):
    def trap(pages):
        chance = random.Random(0)

        def page(hit):
            path = re.sub(r"[?&;]zq=\w+|/s/\w+", "", hit.path)
            if not isinstance(found := pages.get(path, Reply("", 404)), str):
                return found
            token = f"{chance.getrandbits(96):024x}"

            def marked(link):
                path, mark, query = link[1].partition("?")
                return 'href="' + form.format(
                    path=path, query=mark + query, join="&" if mark else "?", token=token
                )

            return re.sub(r'href="([^"]*)', marked, found) + extra.format(chance.random())

        return {"*": page}

    return trap


def soft_404(pages):
    def missing(hit):
        links = (
            '<a href="help/">Help</a> <a href="more/contact/">Contact</a> <a href="old/">Old</a>'
        )
        return layout("Sorry", f"<p>There is no page {hit.path} here.</p>{links}")

    return pages | {"/": pages["/"] + '<a href="/gone/">Offers</a>', "*": missing}


def soft_404_with_cards(pages):
    relative = results(stock(3), '<a href="old/">Old</a>', lambda home: slug_path(home)[1:])
    return pages | {"/": pages["/"] + '<a href="/gone/">Offers</a>', "*": relative}


def sort_orders(pages):
    def sorted_page(hit):
        if not hit.path.startswith("/for-sale"):
            return Reply("", 404)
        query = query_of(hit)
        page, homes = int(query.pop("page", 1)), stock(60)
        random.Random(str(query)).shuffle(homes)
        choices = itertools.product(["sort", "then", "view"], ["price", "date", "size", "town"])
        links = [f'<a href="?{urlencode(query | {k: v})}">{v}</a>' for k, v in choices]
        links += [f'<a href="?{urlencode(query | {"page": page + 1})}">Next</a>'] * (page < 6)
        return results(page_of(homes, page), " ".join(links))

    return {path: it for path, it in pages.items() if "for-sale" not in path} | {"*": sorted_page}


TRAPS = {it.__name__: it for it in (calendar, endless_pager, growing_pager, soft_404, sort_orders)}
TRAPS["soft 404 with cards"] = soft_404_with_cards
TRAPS["token in the query"] = tokens("{path}{query}{join}zq={token}")
TRAPS["token after a semicolon"] = tokens("{path};zq={token}{query}")
TRAPS["token and a clock"] = tokens("{path}{query}{join}zq={token}", "<p>Made in {:.4f} s")
TRAPS["token as a folder"] = tokens("/s/{token}{path}{query}")


@pytest.mark.parametrize("trap", TRAPS.values(), ids=TRAPS)
def test_sixty_listings_beside_a_trap(adcrawl, site, trap):
    served = site(trap(agency(60)))
    run = adcrawl.crawl(served.origin)
    titles = [line["record"]["title"] for line in run.lines if line["label"] == "detail"]
    assert sorted(titles) == sorted(home.title for home in stock(60))
    assert len(served.hits) <= 140


def test_items_keep_their_ids_from_one_session_to_the_next(adcrawl, site):
    served = site(TRAPS["token in the query"](agency(20)))
    first, second = (
        sorted(
            line["id"]
            for line in adcrawl.crawl(served.origin).lines
            if line["label"] in ("detail", "gone")
        )
        for _ in range(2)
    )
    assert (len(first), first) == (20, second)


@pytest.mark.parametrize(
    "path_of",
    [
        lambda home: f"/view?id={random.Random(home.number).getrandbits(64):016x}",
        lambda home: (
            "/p/" + "".join(c.upper() if home.number >> n & 1 else c for n, c in enumerate("abcde"))
        ),
    ],
    ids=["random ids", "case"],
)
def test_addresses_that_select_content_are_kept_apart(adcrawl, site, path_of):
    run = adcrawl.crawl(site(agency(25, path_of)).origin)
    assert run.paths("detail") == paths_of(stock(25), path_of)


def test_an_item_with_several_addresses_appears_once(adcrawl, site):
    homes, pages = stock(20), agency(20)

    def featured(home):
        return f"/featured/{home.number}"

    pages["/about"] = results(homes[:8], path_of=featured)
    for home in homes[:8]:
        page = pages[slug_path(home)] = (
            f'<link rel="canonical" href="{slug_path(home)}">{detail(home)}'
        )
        extra = ["", "<p>One of our featured homes.</p>", "<p>Seen 17 times</p>"][home.number % 3]
        pages[featured(home)] = page.replace("<h1>", "<p>Featured</p><h1>").replace(
            "<dl", f"{extra}<dl"
        )
    run = adcrawl.crawl(site(pages).origin)
    titles = [line["record"]["title"] for line in run.lines if line["label"] == "detail"]
    assert sorted(titles) == sorted(home.title for home in homes)


@pytest.mark.parametrize("canonical", ["/", "/homes/1-mill-lane-brackenford"])
def test_a_wrong_canonical_link_merges_nothing(adcrawl, site, canonical):
    pages, flat = agency(15), detail(Home.numbered(1))
    for number, path in enumerate(sorted(homes_of(pages))):
        pages[path] = f'<link rel="canonical" href="{canonical}">' + flat.replace(
            "EE1001", f"EE{number}"
        )
    assert adcrawl.crawl(site(pages).origin).paths("detail") == homes_of(pages)


def test_translations_keep_their_lines_and_share_an_id(adcrawl, site):
    homes, pages = stock(12), agency(12)
    for home in homes:
        english, german = slug_path(home), f"/de{slug_path(home)}"
        links = f"""<link rel="alternate" hreflang="en" href="{english}">
            <link rel="alternate" hreflang="de" href="{german}">"""
        pages[english] = links + detail(home).replace(
            "<footer>", f'<footer><a href="{german}">DE</a>'
        )
        pages[german] = links + detail(home).replace("Bedrooms", "Schlafzimmer")
    run = adcrawl.crawl(site(pages).origin)
    ids = [{run.line(prefix + slug_path(home))["id"] for prefix in ("", "/de")} for home in homes]
    assert len(run.paths("detail")) == 24
    assert [len(its) for its in ids] == [1] * 12
    assert len(set.union(*ids)) == 12


def test_late_categories_are_not_taken_for_a_trap(adcrawl, site):
    homes = stock(40)
    links = " ".join(f'<a href="/list?cat={n}">Area {n}</a>' for n in range(45))
    pages = unlisted(homes, links)
    for n in range(45):
        pages[f"/list?cat={n}"] = results(homes[n % 5 : 10] if n < 44 else homes[20:])
    found = adcrawl.crawl(site(pages).origin).paths("detail")
    assert found == paths_of(homes[:10] + homes[20:])
