"""A later run asks for little, and tells what changed."""

import json
import random
import re
import zlib
from dataclasses import replace

import pytest
from conftest import homes_of, pages_asked
from sites import stock, unlisted

from adcrawl.demo.agency import Home, agency, agency_of, layout, slug_path
from adcrawl.demo.server import Reply

WALL = "<title>Just a moment...</title><p>Verify that you are human.</p>"


def rewritten(pages, rewrite):
    return {path: rewrite(it) if isinstance(it, str) else it for path, it in pages.items()}


def next_day(adcrawl, served, pages=None, **settings):
    served.pages = pages or served.pages
    served.hits.clear()
    return adcrawl.crawl(served.origin, **settings)


def test_three_changes_among_300_listings(adcrawl, site):
    homes = stock(300)
    served = site(agency_of(homes))
    first = adcrawl.crawl(served.origin)
    cheaper, sold, new = replace(homes[150], price=99_500), homes.pop(200), Home.numbered(301)
    homes[150] = cheaper
    run = next_day(adcrawl, served, agency_of([new, *homes]))
    assert len(served.hits) <= 75
    assert run.paths("detail") == homes_of(served.pages)
    assert run.changes() == {
        slug_path(new): "new",
        slug_path(cheaper): "changed",
        slug_path(sold): "changed",
    }
    assert run.paths("gone") == {slug_path(sold)}
    prices = [it["price"] for it in run.line(slug_path(cheaper))["price_history"]]
    assert prices == [first.line(slug_path(cheaper))["record"]["price"], 99_500]
    assert (
        min(it["last_seen"] for it in run.lines if it["label"] == "detail")
        > first.lines[0]["last_seen"]
    )
    assert adcrawl.report()["verdict"] == "complete"
    back = next_day(adcrawl, served, agency_of([new, *homes, sold]))
    assert back.changes() == {slug_path(sold): "changed"}
    assert (back.line(slug_path(sold))["id"], back.paths("gone")) == (
        first.line(slug_path(sold))["id"],
        set(),
    )


def test_the_sample_takes_every_page_in_turn_and_on_condition(adcrawl, site):
    pages, unchanged = agency(45), []

    def conditional(hit):
        page = pages.get(hit.path, Reply("", 404))
        tag = f'"{zlib.crc32(str(page).encode())}"'
        if hit.headers["If-None-Match"] == tag:
            unchanged.append(hit.path)
            return Reply("", 304)
        return Reply(page, headers={"ETag": tag}) if isinstance(page, str) else page

    served = site({"*": conditional})
    first = adcrawl.crawl(served.origin)
    edited = slug_path(Home.numbered(7))
    pages[edited] = pages[edited].replace("A bright", "A dark")
    runs = [next_day(adcrawl, served) for _ in range(3)]
    assert set(unchanged) == first.paths() - {edited, "/"}
    assert [change for run in runs for change in run.changes().items()] == [(edited, "changed")]
    assert runs[-1].paths() == first.paths()


def test_tokens_dates_and_adverts_are_no_change(adcrawl, site):
    def noisy(day):
        chance = random.Random(day)

        def rewrite(page):
            token = f"{chance.getrandbits(96):024x}"
            extra = f"""<dt>Views</dt><dd>{chance.randint(10, 999)}</dd><dt>Listed</dt>
                <dd>{day + 2} days ago</dd><dt>Printed</dt><dd>{day + 1} March 2026</dd></dl>
                <div class="promo">{chance.choice(("Loans", "Sofas"))} from £{day}9</div>"""
            page = page.replace("</dl>", extra).replace(".svg", f".jpg?sig={token}")
            page = page.replace(
                '<p class="more">', f'<p>Added {day + 2} days ago</p><p class="more">'
            )
            return page.replace("<footer>", f'<input type=hidden value="{token}"><footer>{token}')

        return rewritten(agency(80), rewrite)

    served = site(noisy(1))
    adcrawl.crawl(served.origin)
    assert {it["change"] for it in next_day(adcrawl, served, noisy(2)).lines} == {"same"}
    assert len(homes_of(served.paths)) == 15


def test_a_card_without_the_price_stands_for_nothing(adcrawl, site):
    def priceless(homes):
        return rewritten(agency_of(homes), lambda it: re.sub('<p class="price">.*?</p>', "", it))

    homes = stock(40)
    served = site(priceless(homes))
    adcrawl.crawl(served.origin)
    dearer = [replace(it, price=it.price + 500) for it in homes]
    assert len(next_day(adcrawl, served, priceless(dearer)).changes()) >= 37


def test_an_item_that_is_no_longer_listed_goes_after_two_complete_passes(adcrawl, site):
    homes = stock(30)
    served = site(agency_of(homes))
    adcrawl.crawl(served.origin)
    path = slug_path(homes.pop())
    pages = served.pages | agency_of(homes)
    assert not next_day(adcrawl, served, pages).paths("gone")
    assert path in served.paths
    assert not next_day(adcrawl, served, pages | {"/for-sale?page=2": Reply("", 500)}).paths("gone")
    assert next_day(adcrawl, served, pages).paths("gone") == {path}
    assert not next_day(adcrawl, served, agency(30)).paths("gone")


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [(Reply("", 404), "complete"), (Reply("", 503), "partial"), (WALL, "blocked")],
)
def test_an_outage_of_the_items_removes_none(adcrawl, site, reply, verdict):
    pages = agency(60)
    served = site(pages)
    adcrawl.crawl(served.origin)
    run = next_day(adcrawl, served, pages | dict.fromkeys(homes_of(pages), reply), RETRY_TIMES=0)
    assert (run.paths("detail"), run.changes()) == (homes_of(pages), {})
    assert adcrawl.report()["verdict"] == verdict
    assert not next_day(adcrawl, served, pages).changes()


def test_a_redesign_is_learned_in_the_same_run(adcrawl, site):
    def redesigned(page):
        page = re.sub(r'class="(\w+)"', lambda it: f'class="x{it[1][::-1]}"', page)
        for old, new in (
            ("dl", "table"),
            ("dt", "th"),
            ("dd", "td"),
            ("section", "div"),
            ("main", "article"),
        ):
            page = re.sub(rf"(</?){old}\b", rf"\1{new}", page)
        return page.replace("<th>", "<tr><th>")

    served = site(agency(60))
    adcrawl.crawl(served.origin)
    run = next_day(adcrawl, served, rewritten(agency(64), redesigned))
    assert "redesigned" in run.output
    assert run.paths("detail") == homes_of(served.pages)
    assert sorted(run.changes().values()) == ["new"] * 4
    assert all(it["record"]["price"] for it in run.lines if it["record"])
    assert not next_day(adcrawl, served).changes()
    assert len(homes_of(served.paths)) == 15


def test_items_keep_their_ids_at_new_addresses_with_no_redirect(adcrawl, site):
    served = site(agency(30))
    first = adcrawl.crawl(served.origin)
    run = next_day(adcrawl, served, agency(30, lambda home: f"/p/{home.number}"))
    assert {it["id"] for it in run.lines} == {it["id"] for it in first.lines}
    assert (run.paths("detail"), run.changes()) == ({f"/p/{n}" for n in range(1, 31)}, {})


def test_cards_that_redirect_are_not_followed_each_day(adcrawl, site):
    homes = stock(60)
    pages = agency_of(homes, lambda home: f"/go/{home.number}")
    for home in homes:
        pages[slug_path(home)] = pages[f"/go/{home.number}"]
        pages[f"/go/{home.number}"] = Reply("", 302, {"Location": slug_path(home)})
    served = site(pages)
    adcrawl.crawl(served.origin)
    run = next_day(adcrawl, served)
    assert (run.paths("detail"), run.changes()) == (homes_of(pages), {})
    assert len(homes_of(served.paths)) == 15


def test_a_sitemap_tells_of_the_items_that_have_no_card(adcrawl, site):
    def mapped(homes, edited):
        entries = "".join(
            f"<url><loc>{served.origin}{slug_path(it)}</loc>"
            f"<lastmod>202{5 + (it in edited)}-01-01</lastmod></url>"
            for it in homes
        )
        return unlisted(homes) | {"/sitemap.xml": f"<urlset>{entries}</urlset>"}

    homes, served = stock(50), site({})
    next_day(adcrawl, served, mapped(homes, []))
    homes[:9] = [replace(it, price=99_500) for it in homes[:9]]
    run = next_day(adcrawl, served, mapped(homes, homes[:9]))
    assert run.changes() == dict.fromkeys(map(slug_path, homes[:9]), "changed")
    assert len(homes_of(served.paths)) <= 9 + 15


def test_only_the_sites_that_are_due(adcrawl, site):
    old, new = site(agency(6)), site(agency(7))
    adcrawl.crawl(old.origin)
    old.hits.clear()
    run = adcrawl.crawl(f"{old.origin},{new.origin}", ADC_DUE_ONLY=1)
    assert (old.hits, sum(it["label"] == "detail" for it in run.lines)) == ([], 13)
    assert adcrawl.crawl(old.origin, ADC_DUE_ONLY=1).status == 0
    assert "it is not due" in run.output
    adcrawl.crawl(old.origin)
    assert pages_asked(old)


def test_the_report_flags_what_failed_or_fell(adcrawl, site):
    sound, down, emptied, broken = sites = [site(agency(15)) for _ in range(4)]
    seeds = ",".join(it.origin for it in sites)
    adcrawl.crawl(seeds)
    assert adcrawl.run("report").status == 0
    down.pages, emptied.pages = {"*": Reply("", 403)}, agency(9)
    broken.pages = rewritten(broken.pages, lambda it: re.sub(r"£[\d,]+", "", it))
    adcrawl.crawl(seeds)
    run = adcrawl.run("report", "--json")
    flags = {f"http://{it['site']}": it["flags"] for it in json.loads(run.output)}
    assert (run.status, adcrawl.run("report", sound.origin).status) == (1, 0)
    assert [flags[it.origin] for it in sites] == [
        [],
        ["failed"],
        ["items fell from 15 to 9"],
        ["price fell from 100% to 0%"],
    ]
    assert "! items fell" in adcrawl.run("report").output


def test_titles_that_pages_share_may_change(adcrawl, site):
    def titled(count, suffix):
        pages = rewritten(agency(count), lambda it: re.sub(r"for sale, [^<|]+", "for sale ", it))
        return rewritten(
            pages,
            lambda it: it.replace("Homes for sale", f"{count} homes").replace("| Example", suffix),
        )

    served = site(titled(40, "| Example"))
    adcrawl.crawl(served.origin)
    run = next_day(adcrawl, served, titled(41, "| Better"))
    assert (run.paths("detail"), run.paths("gone")) == (homes_of(served.pages), set())
    assert "/for-sale?page=4" in run.paths("srp")


def test_a_part_of_a_site_under_maintenance_removes_nothing(adcrawl, site):
    pages = rewritten(agency(40), lambda it: it.replace("40 results", ""))
    served, notice = site(pages), layout("Maintenance", "<p>Back soon.</p>")
    adcrawl.crawl(served.origin)
    down = dict.fromkeys(sorted(homes_of(pages))[:16], notice)
    assert not next_day(adcrawl, served, pages | down, ADC_REFRESH_PASSES=1).paths("gone")
    for _ in range(2):
        assert not next_day(adcrawl, served, pages | {"/for-sale?page=4": notice}).paths("gone")


def test_a_redirect_to_a_new_title_keeps_the_id_and_the_prices(adcrawl, site):
    homes = stock(12)
    served = site(agency_of(homes))
    before = adcrawl.crawl(served.origin).line(slug_path(homes[4]))
    moved = replace(homes[4], address="The Old Forge", price=99_500)
    redirect = {slug_path(homes[4]): Reply("", 301, {"Location": slug_path(moved)})}
    run = next_day(adcrawl, served, agency_of([*homes[:4], moved, *homes[5:]]) | redirect)
    after = run.line(slug_path(moved))
    assert (after["id"], after["change"], len(after["price_history"])) == (
        before["id"],
        "changed",
        2,
    )
