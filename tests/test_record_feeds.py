"""Records as users meet them: in a crawl's feeds and summary, and in `inspect`."""

import csv
import json
import re

import duckdb
import pandas as pd
from conftest import homes_of

from adcrawl.demo.agency import Home, agency, layout, slug_path


def edited(pages, edit):
    return pages | {path: edit(pages[path]) for path in homes_of(pages)}


def assert_true_records(run, count):
    for home in map(Home.numbered, range(1, count + 1)):
        record = run.line(slug_path(home))["record"]
        assert (record["price"], record["currency"]) == (home.price, "GBP")
        assert (record["bedrooms"], record["floor_area"]) == (home.bedrooms, home.area)
        assert (record["title"], record["offer"]) == (home.title, "sale")


def test_records_and_their_fill_rates(adcrawl, site):
    pages = agency(40)
    unpriced = slug_path(Home.numbered(40))
    price = f"£{Home.numbered(40).price:,}"
    pages |= {
        path: pages[path].replace(price, "Price on request")
        for path in (unpriced, "/for-sale?page=4")
    }
    run = adcrawl.crawl(site(pages).origin)
    assert_true_records(run, 39)
    assert "price" not in run.line(unpriced)["record"]
    assert run.line("/about")["record"] is None
    assert re.search(
        r"100% title,.* bedrooms.*; 97% price; .*0% .*plot_area", " ".join(run.output.split())
    )


def test_the_card_tells_what_the_page_does_not(adcrawl, site):
    pages = edited(agency(20), lambda page: re.sub(r'<p class="asking">.*?</p>', "", page))
    assert_true_records(adcrawl.crawl(site(pages).origin), 20)


def test_a_redesign_is_learned_in_the_same_run(adcrawl, site):
    served = site(agency(30))
    adcrawl.crawl(served.origin)

    def redesigned(page):
        page = page.replace('<p class="asking">', '<p class="asking">EE1</p><p class="cost">')
        return page.replace("dt>", "em>").replace("dd>", "div>").replace("dl", "section")

    served.pages = edited(served.pages, redesigned)
    assert_true_records(adcrawl.crawl(served.origin), 30)


def test_csv_has_a_column_for_each_field_and_no_formula(adcrawl, site):
    pages = edited(agency(12), lambda page: page.replace("<h1>", "<h1>=2+2 é "))
    options = ["-O", "out.csv", "-sDOWNLOAD_DELAY=0", "-sADC_ITEMS_ONLY=1"]
    adcrawl.run("crawl", "adc", "-a", f"seeds={site(pages).origin}", *options)
    assert (adcrawl.folder / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfurl,")
    with (adcrawl.folder / "out.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = {row["url"].split("/", 3)[3]: row for row in csv.DictReader(table)}
    assert {row["label"] for row in rows.values()} == {"detail"}
    home = Home.numbered(1)
    row = rows[slug_path(home)[1:]]
    assert (len(rows), row["price"], row["vin"]) == (12, str(home.price), "")
    assert row["record_title"] == f"'=2+2 é {home.title}"
    assert json.loads(row["record"])["bedrooms"] == home.bedrooms


def test_pandas_and_duckdb_read_the_feed_with_stable_types(adcrawl, site):
    adcrawl.crawl(site(agency(12)).origin)
    types = "typeof(record.price), typeof(record.bedrooms), typeof(record.reference)"
    query = f"SELECT DISTINCT {types} FROM read_json(?, sample_size = -1)"
    found = duckdb.execute(query, [str(adcrawl.feed)]).fetchall()
    assert found == [("DOUBLE", "BIGINT", "VARCHAR")]
    lines = pd.read_json(adcrawl.feed, lines=True, dtype=False)
    records = pd.json_normalize(list(lines["record"].dropna()), max_level=0)
    assert (len(records), records["price"].dtype, records["bedrooms"].dtype) == (12, float, int)


def test_inspect_says_where_each_value_came_from(adcrawl):
    (adcrawl.folder / "home.html").write_text(agency(4)[slug_path(Home.numbered(1))], "utf-8")
    adcrawl.env["COLUMNS"] = "200"
    output = adcrawl.run("inspect", "home.html").output
    assert re.search(r"bedrooms: \d  \(text: .*dd 'Bedrooms', \d+%\)", output)


def test_a_form_to_review_an_item_is_no_second_item(adcrawl, site):
    def product(number, form=""):
        picture = f"/media/{number if number % 3 == 0 else 'none-yet'}.jpg"
        body = f"""<img src="{picture}"><p class="price">£{number}.99</p><p>In stock</p>
            <button>Add to basket</button><table><tr><th>SKU<td>KT-{number}00</table>
            <h2>Description</h2><p>A steel kettle that holds {number} cups, and whistles.</p>"""
        return layout(f"Kettle {number}", f'{body}<a href="/p/{number}/review/">Review</a>{form}')

    form = (
        '<form method="post"><label>What did you think of it?</label><textarea></textarea></form>'
    )
    numbers = range(10, 34)
    cards = (
        f'<li><a href="/p/{n}/"><img src="/{n}.jpg">Kettle {n}</a> £{n}.99</li>' for n in numbers
    )
    pages = {f"/p/{n}/": product(n) for n in numbers} | {
        f"/p/{n}/review/": product(n, form) for n in numbers
    }
    pages |= {"/": layout("Kettles", f"<ul>{''.join(cards)}</ul>"), "/about": layout("About", "Us")}
    run = adcrawl.crawl(site(pages).origin, "products")
    assert run.paths("detail") == {f"/p/{n}/" for n in numbers}
    assert not [it for it in run.lines if "none-yet" in str(it["record"])]
