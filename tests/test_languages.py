"""The shipped verticals, tried on a short advert in each of their main languages."""

import json
import tomllib
from functools import cache
from pathlib import Path

import pytest

from adcrawl.classify.judge import Brief, Judge
from adcrawl.discovery.machine import lone_verdict
from adcrawl.sites.reading import read

PAGES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
VERTICALS = ("real_estate", "cars", "jobs", "products")
ADVERTS = [(vertical, language) for vertical in VERTICALS for language in PAGES[vertical]]
MISREAD = pytest.mark.xfail(strict=False, reason="a short text on the topic passes for an advert")
ARTICLES = [
    pytest.param(language, marks=MISREAD if language in ("pt", "cs") else ())
    for language in PAGES["articles"]
]
judge = cache(lambda name: Judge.of(Brief(name)))


def render(page):
    facts = [fact.split(": ", 1) for fact in page.get("facts", "").split(" | ") if fact]
    rows = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in facts)
    images = "".join(f'<img src="/i/{number}.jpg">' for number in range(4))
    data = json.dumps({"@context": "https://schema.org", "@type": page.get("type")})
    script = f'<script type="application/ld+json">{data}</script>' if "type" in page else ""
    body = f"<h1>{page['title']}</h1>{images}<dl>{rows}</dl><p>{page['text']}</p>"
    return f"<html><head><title>{page['title']}</title>{script}</head><body>{body}</body></html>"


def opinion(page, vertical):
    return read("https://site.example/x/48213", render(page), judge(vertical)).seen.opinion


def detail_for(page, verticals):
    return [name for name in verticals if lone_verdict(opinion(page, name), name).label == "detail"]


@pytest.mark.parametrize(("vertical", "language"), ADVERTS)
class TestAdvert:
    def test_is_a_detail_page_of_its_vertical(self, vertical, language):
        assert detail_for(PAGES[vertical][language], [vertical])

    def test_auto_names_its_vertical(self, vertical, language):
        assert opinion(PAGES[vertical][language], "auto").vertical == vertical

    def test_is_no_detail_page_of_another_vertical(self, vertical, language):
        allowed = {vertical, "products"} if vertical == "cars" else {vertical}
        assert set(detail_for(PAGES[vertical][language], VERTICALS)) <= allowed


@pytest.mark.parametrize("language", ARTICLES)
def test_an_article_is_no_detail_page(language):
    assert not detail_for(PAGES["articles"][language], VERTICALS)
