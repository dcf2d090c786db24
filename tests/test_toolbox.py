"""The thesis' toolbox."""

import re

import pytest
from conftest import homes_of
from sklearn.base import clone

from adcrawl.classify.recipe import CHOICES, Recipe
from adcrawl.demo.agency import agency
from adcrawl.toolbox.clusterers import CLUSTERERS, ByFullUrl
from adcrawl.toolbox.learners import classifier
from adcrawl.toolbox.text import Analyser, Text

WINDOW = ["the", "shortcoming", "of", "word", "selection"]
IN_TURN = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1, "ADC_WORKERS": 0}
MENU = [f"http://a.com/{it}" for it in ("", "about-us", "contact-our-office", "news")]


def numbered(home):
    return f"/homes/listing-details?propertyId={7_000_000 + home.number}"


def test_the_analysers_give_the_terms_of_tables_2_and_3():
    first = {
        kind: [it for it in Analyser(kind).terms(WINDOW) if it.startswith("the")]
        for kind in CHOICES["analyser"]
    }
    assert first["osb"] == ["the shortcoming", "the _ of", "the _ _ word", "the _ _ _ selection"]
    assert (first["bigrams"], len(set(first["sbph"]))) == (["the", "the shortcoming"], 16)


def test_text_steps():
    page = ("http://a.com/", "<p>The <b>gardens</b> are selling for £250,000</p>")
    assert "p" in Text().transform([page])[0]
    assert Text(("tags", "stop", "stem")).transform([page]) == [
        ["garden", "sell", "£", "250", "000"]
    ]
    assert "value_price" in Text(("tags", "groups"), "real_estate").transform([page])[0]


@pytest.mark.parametrize(
    "part",
    [
        {name: it}
        for name in ("analyser", "weights", "selection", "learner")
        for it in CHOICES[name]
    ],
    ids=str,
)
def test_each_part_learns_the_demo_site(part):
    pages = [(f"http://a.com{path}", it) for path, it in agency(16).items() if isinstance(it, str)]
    labels = ["/homes/" in url for url, _ in pages]
    model = clone(classifier(Recipe(**part), "real_estate")).fit(pages[::2], labels[::2])
    assert model.score(pages[1::2], labels[1::2]) > 0.85


@pytest.mark.parametrize("name", CLUSTERERS)
def test_each_clusterer_finds_numbered_items(name):
    items = [f"http://a.com/property/details?id={n}" for n in range(100, 110)]
    assert list(CLUSTERERS[name]().fit_predict(MENU + items) == 0) == [False] * 4 + [True] * 10


def test_algorithm_5_fails_on_slugs():
    slugs = [f"http://a.com/property/{'very-' * n}nice-house" for n in range(6)]
    assert set(ByFullUrl().fit_predict(MENU + slugs)) == {-1}


def test_a_crawl_with_a_text_learner_and_back(adcrawl, site):
    served = site(agency(30))
    for settings in ({"ADC_LEARNER": "svm", "ADC_ANALYSER": "osb"}, {}):
        run = adcrawl.crawl(served.origin, **settings)
        assert run.paths("detail") == homes_of(served.pages)
    assert "choose from density" in adcrawl.crawl(served.origin, ADC_LEARNER="forest").output


def test_the_preset_learns_only_where_the_items_addresses_are_of_one_length(adcrawl, site):
    def plain(count, path_of):
        """With no links to items but from the results, and no second cluster of one length."""
        pages = {p: it for p, it in agency(count, path_of).items() if isinstance(it, str)}
        extras = re.compile('<p class="more">.*?</p>|<aside>.*?</aside>', re.S)
        return {p: extras.sub("", it) for p, it in pages.items()} | {
            "/": pages["/about"] + "Welcome"
        }

    even = site(plain(30, numbered))
    slugs = site(plain(30, lambda home: f"/homes/a-{'very' * home.number}-nice-house"))
    for kind, paths in {
        "srp": "for-sale",
        "detail": "/homes/",
        "other": "/advice /branches /about",
    }.items():
        (adcrawl.folder / kind).mkdir()
        for number, (path, html) in enumerate(plain(40, numbered).items()):
            if any(it in path for it in paths.split()):
                (adcrawl.folder / kind / f"{number}.html").write_text(html, "utf-8")
    kinds = [word for it in ("srp", "detail", "other") for word in (f"--{it}", it)]
    assert (
        adcrawl.run("train", "real_estate", *kinds, "-O", "own", "-sADC_PRESET=thesis").status == 0
    )
    found, none = (
        adcrawl.crawl(it.origin, ADC_PRESET="thesis", ADC_MODELS="own", **IN_TURN).paths("detail")
        for it in (even, slugs)
    )
    assert (homes_of(found), none) == (homes_of(even.pages), set())
    assert "scrapy train" in adcrawl.crawl(even.origin, "cars", ADC_PRESET="thesis").output


def test_a_default_crawl_loads_none_of_it(adcrawl, site):
    adcrawl.env["PYTHONPROFILEIMPORTTIME"] = "1"
    output = adcrawl.crawl(site(agency(6)).origin).output
    assert "adcrawl.sites" in output
    assert not [
        it
        for it in ("adcrawl.toolbox", "spacy", "gensim", "tantivy", "distributed")
        if f" {it}" in output
    ]
