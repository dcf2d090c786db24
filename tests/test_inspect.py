import io
import json
import re

import pytest
from conftest import homes_of
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from adcrawl.demo.agency import Home, agency, detail, slug_path

ORIGIN = "https://estates.example"
PAGES = {path: page for path, page in agency(12).items() if isinstance(page, str)}


def inspect(adcrawl, source, *words):
    return adcrawl.run("inspect", source, "--vertical", "real_estate", "-O", adcrawl.feed, *words)


def json_lines(adcrawl, pages):
    rows = (json.dumps({"url": ORIGIN + path, "html": html}) for path, html in pages.items())
    (adcrawl.folder / "pages.jsonl").write_text("\n".join(rows))
    return "pages.jsonl"


def test_a_sites_pages_are_read_together(adcrawl):
    run = inspect(adcrawl, json_lines(adcrawl, PAGES))
    assert [line["url"] for line in run.lines] == [ORIGIN + path for path in PAGES]
    assert run.paths("detail") == homes_of(PAGES)
    results = run.line("/for-sale")
    assert (results["label"], results["labelled_by"]) == ("srp", "site_model")
    assert results["detail_links"] == [ORIGIN + slug_path(Home.numbered(n)) for n in range(1, 11)]
    assert results["next_page"] == f"{ORIGIN}/for-sale?page=2"
    assert (results["relevant"], results["record"]) == (True, None)
    assert run.line("/contact")["forms"] == [{"type": "contact"}]
    assert not run.line("/contact")["relevant"]


def test_a_form_that_searches_the_vertical_is_relevant(adcrawl):
    form = """<form action="/search">Property type <select><option>Apartment</select>
        Bedrooms <select><option>1</select> <select><option>For sale</select></form>"""
    run = inspect(adcrawl, json_lines(adcrawl, {"/": form, "/x": "<form><input name=q></form>"}))
    assert [line["relevant"] for line in run.lines] == [True, False]


def test_a_file_is_explained_to_a_person(adcrawl):
    (adcrawl.folder / "home.html").write_text(
        detail(Home.numbered(1)).replace("<h1>", "<h1>\x1b[2J[red]")
    )
    run = adcrawl.run("inspect", "home.html")
    assert "detail (a page of one item)" in run.output
    assert "bedrooms" in run.output
    assert "[red]" in run.output
    assert "\x1b" not in run.output


def test_the_trees_are_printed_with_the_path_that_a_page_took(adcrawl):
    (adcrawl.folder / "home.html").write_text(detail(Home.numbered(1)) + "<form><input name=q>")
    output = adcrawl.run("inspect", "home.html", "--vertical", "real_estate", "--trees").output
    many, one, form = output.split("Tree: ")[1:]
    assert (many[:12], one[:10], form[:11]) == ("many records", "one record", "search form")
    assert re.search(r": Y \(\d+/\d+\)  <- ", one)
    assert re.search(r": N \(\d+/\d+\)  <- ", form)


def test_the_trees_can_decide(adcrawl):
    pages = {"/home": detail(Home.numbered(1)), "/about": PAGES["/about"]}
    run = inspect(adcrawl, json_lines(adcrawl, pages), "-s", "ADC_DECIDER=trees")
    assert [line["relevant"] for line in run.lines] == [True, False]


def test_a_folder(adcrawl):
    (adcrawl.folder / "saved" / "homes").mkdir(parents=True)
    (adcrawl.folder / "saved" / "for-sale.html").write_text(PAGES["/for-sale"])
    (adcrawl.folder / "saved" / "homes" / "1.html").write_text(detail(Home.numbered(1)))
    (adcrawl.folder / "saved" / "style.css").write_text("a {}")
    run = inspect(adcrawl, "saved", "--url", ORIGIN)
    assert [(line["url"], line["label"]) for line in run.lines] == [
        (f"{ORIGIN}/for-sale.html", "srp"),
        (f"{ORIGIN}/homes/1.html", "detail"),
    ]
    assert inspect(adcrawl, "saved").lines[0]["url"].startswith("file:///")


def test_a_warc(adcrawl):
    with (adcrawl.folder / "crawl.warc.gz").open("wb") as out:
        writer = WARCWriter(out)
        for status, path in (("200 OK", "/for-sale"), ("404 Not Found", "/about")):
            headers = StatusAndHeaders(status, [("Content-Type", "text/html")], "HTTP/1.1")
            body = io.BytesIO(PAGES[path].encode())
            record = writer.create_warc_record(
                ORIGIN + path, "response", body, http_headers=headers
            )
            writer.write_record(record)
    assert [line["label"] for line in inspect(adcrawl, "crawl.warc.gz").lines] == ["srp"]


def test_a_url_under_robots_txt(adcrawl, site):
    served = site(agency(12))
    assert inspect(adcrawl, f"{served.origin}/for-sale").lines[0]["label"] == "srp"
    barred = inspect(adcrawl, f"{served.origin}/account/me")
    assert (barred.status, "/account/me" in served.paths) == (2, False)
    assert "robots.txt" in barred.output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        ('{"url": "http://a.example"}', "line 1: expected"),
        ("<", "not JSON"),
    ],
)
def test_bad_input_is_one_line(adcrawl, text, message):
    if text:
        (adcrawl.folder / "pages.jsonl").write_text(text)
    run = inspect(adcrawl, "pages.jsonl")
    assert (run.status, run.output.count("\n")) == (2, 1)
    assert message in run.output
