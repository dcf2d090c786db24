"""`scrapy search`, and its query language."""

import csv
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sites import stock

from adcrawl.classify.judge import Brief
from adcrawl.demo.agency import agency_of, slug_path
from adcrawl.errors import InputError
from adcrawl.search.index import Index
from adcrawl.search.results import Results

FLAT = {"title": "Flat", "address": "1 Quay St", "bedrooms": 1, "price": 90_000, "currency": "GBP"}
RECORDS = {
    "a": {
        "description": "Garden and double garage",
        "bedrooms": 3,
        "price": 400_000,
        "currency": "GBP",
    }
    | {"floor_area": 1076, "floor_area_unit": "sqft", "locality": "York"},
    "b": {
        "description": "Garage, gardens; for auction",
        "bedrooms": 4,
        "price": 300_000,
        "currency": "GBP",
    }
    | {"floor_area": 150, "floor_area_unit": "sqm", "locality": "New York"},
    "c": {
        "description": "A garden with a carport",
        "bedrooms": 2,
        "price": 600_000,
        "currency": "GBP",
    },
    "d": {"title": "Château 東京都", "bedrooms": 9, "price": 350_000, "currency": "EUR"},
    "e": {
        "title": "To let, C++",
        "year": 2019,
        "price": 900,
        "currency": "GBP",
        "price_period": "month",
    },
    "f": FLAT,
    "g": FLAT,
    "h": FLAT,
    "i": {"title": "A sold garden", "price": 5, "currency": "EUR"},
}


def line(name, record):
    site, label = (
        "two.example" if name == "h" else "one.example",
        "gone" if name == "i" else "detail",
    )
    times = {"first_seen": "2026-03-09T10:00:00Z" if name == "c" else "2025-01-01T00:00:00Z"}
    own = {"url": f"https://{site}/{name}", "site": site, "label": label, "record": record}
    return json.dumps(own | times | {"vertical": "real_estate", "change": "same"}) + "\n"


def indexed(folder):
    (folder / "feed.jsonl").write_text("".join(map(line, RECORDS, RECORDS.values())))
    index = Index.of(folder, folder / "feed.jsonl", Brief())
    assert index.refresh() == []
    return index


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("search"))


def names(results, *window):
    return "".join(it["url"][-1] for it in results.lines(*window))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("garden AND (garage OR carport) NOT auction bedrooms:3.. price:..500000", "a"),
        ("garden -garage", "c"),
        ("NOT garden NOT flat", "de"),
        ("carport OR NOT bedrooms:..3", "bcde"),
        ('"double garage"', "a"),
        ("“garage double”", ""),
        ("chateau 東京", "d"),
        ("carp*", "c"),
        ("c++ 2019 NOT c#", "e"),
        ("garden price:..500k", "ab"),
        ("locality:york", "ab"),
        ("locality=York", "a"),
        ("price:300k..400kGBP", "ab"),
        ("price:..€400,000", "d"),
        ("price:..1000GBP/month", "e"),
        ("bedrooms:9 price:..400000", "d"),
        ("garden (price:..350000 OR carport)", "bc"),
        ("garden NOT price:..350000", "ac"),
        ("floor_area:99..101sqm", "a"),
        ("floor_area:1500sqft..", "b"),
        ("first_seen:2026-03", "c"),
        ("has:locality site:one.example", "ab"),
        ("change:gone garden", "i"),
        ("", "abcdefgh"),
    ],
)
def test_queries(index, query, expected):
    assert "".join(sorted(names(Results(index, query)))) == expected


@pytest.mark.parametrize(
    ("query", "mistake"),
    [
        ("garden AND", "AND needs something after it"),
        ("OR garden", "OR needs something before it"),
        ("(garden", r"\( that is not closed"),
        ("garden)", r"\) with no \("),
        ('"garden', "not closed"),
        ("bedroms:3", "did you mean bedrooms"),
        ("has:milage", "did you mean mileage"),
        ("bedrooms:many", "no number or range"),
        ("bedrooms:5..3", "lower end comes first"),
        ("bedrooms: 3", "needs a value"),
        ("price:..500000", "GBP, EUR: write price:..500000GBP"),
        ("floor_area:100..", r"write floor_area:100sq\w+\.\."),
        ("floor_area:100km", "sqm or sqft"),
        ("(" * 50, "nested"),
    ],
)
def test_a_bad_query_names_its_mistake(index, query, mistake):
    with pytest.raises(InputError, match=mistake):
        Results(index, query)


@given(
    st.lists(
        st.sampled_from(
            [*'()"-:=*. \\', "AND ", "OR ", "NOT ", "garden", "price:", "..", "3", "title:", "é"]
        )
    )
)
def test_any_query_gives_hits_or_a_clear_error(index, parts):
    try:
        results = Results(index, "".join(parts))
    except InputError as error:
        assert "\n" not in str(error)  # noqa: PT017
    else:
        assert results.total == len(names(results))


def test_sorting_keeps_currencies_apart_and_converts_areas(index):
    results = Results(index, "NOT flat", "price:desc")
    assert (names(results), names(results, 2, 2)) == ("cabde", "bd")
    assert names(Results(index, "garden", "floor_area")) == "abc"


def test_facets_and_duplicates(index):
    results = Results(index, "flat")
    assert results.facets()["site"] == {"one.example": 2, "two.example": 1}
    assert results.facets(["bedrooms"]) == {"bedrooms": {"1": 3}}
    twins = {it["url"][-1]: sorted(url[-1] for url in it["duplicates"]) for it in results.lines()}
    assert twins == {"f": ["h"], "g": ["h"], "h": ["f", "g"]}


def test_a_feed_that_grows_or_is_written_anew(tmp_path):
    index, feed, more = indexed(tmp_path), tmp_path / "feed.jsonl", line("j", {"title": "Garden"})
    for piece, expected in ((more[:30], "abc"), (more[30:], "abcj"), (line("a", {}), "bcj")):
        with feed.open("a") as file:
            file.write(piece)
        index.refresh()
        assert "".join(sorted(names(Results(index, "garden")))) == expected
    feed.write_text(more)
    index.refresh()
    assert names(Results(index, "")) == "j"


def test_the_command_follows_the_store(adcrawl, site):
    def search(*words):
        return adcrawl.run("search", *words, "-O", adcrawl.feed)

    homes = stock(30)
    pages = agency_of(homes)
    popular = slug_path(homes[17])
    served = site(
        {
            p: it + f'<a href="{popular}">Pick</a>' if isinstance(it, str) else it
            for p, it in pages.items()
        }
    )
    adcrawl.crawl(served.origin)
    assert search("offer:sale").lines[0]["url"].endswith(popular)
    expected = {slug_path(it) for it in homes if it.bedrooms >= 3 and it.price <= 400_000}
    assert search("bright bedrooms:3.. price:..400000").paths() == expected
    served.pages = agency_of([replace(homes[0], price=5000), *homes[1:-1]])
    adcrawl.crawl(served.origin)
    assert (search("change:gone").paths(), len(search().lines)) == ({slug_path(homes[-1])}, 29)
    table = adcrawl.run("search", "--sort", "price", "--limit", 1, "--facets").output
    assert all(it in table for it in ("5,000 GBP", "changed", "1 of 29 hits", "property_type: "))
    adcrawl.run("search", "-O", "hits.csv")
    with (adcrawl.folder / "hits.csv").open(encoding="utf-8-sig", newline="") as file:
        assert sum(bool(row["price"]) for row in csv.DictReader(file)) == 29
    assert search("--feed", "hits.csv", "price:5000").paths() == {slug_path(homes[0])}
    assert search("garden AND").status == 2
