"""Measure the topic crawl and its parts, with the corpus and yardstick beside the checkout."""

import json
import sys
import tomllib
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from urllib.parse import urljoin

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from adcrawl.frontier.scope import Scope
from adcrawl.page.prose import read_prose
from adcrawl.topic.relevance import RELEVANT, Weights
from adcrawl.topic.study import Method, Study
from adcrawl.topic.tiling import Tiler
from adcrawl.topic.vectors import train
from adcrawl.topic.verdicts import judge_site
from adcrawl.topic.walk import Walk
from adcrawl.topic.words import language
from benchmarks.meter import ADCRAWL, ROOT, heading, measure, row
from benchmarks.speed import scratch

SHARED = ROOT.parent / "shared"
sys.path.append(str(SHARED / "yardstick"))
from corpus import read_sites, records  # noqa: E402
from replay import Host, serving  # noqa: E402

TOPICS = tomllib.loads((Path(__file__).parent / "topics.toml").read_text())["topics"]
DEFAULT = Method()
ORDERS = {
    "Best first": DEFAULT,
    "Best first, by the link alone": DEFAULT._replace(parent_share=0),
    "Best first, no tunnelling": DEFAULT._replace(tunnel=1),
    "TF-IDF": DEFAULT._replace(order="tfidf"),
    "Q-learning": DEFAULT._replace(order="qlearning"),
    "Q-learning, gap-weighted": DEFAULT._replace(order="gap"),
    "Breadth first": DEFAULT._replace(order="breadth"),
}
PARTS = {
    **{
        f"Vectors: {it}": DEFAULT._replace(vectors=it)
        for it in ("none", "cbow", "skipgram", "positional")
    },
    "No related words": DEFAULT._replace(weights=Weights(related=0)),
    "Related words at 0.2": DEFAULT._replace(weights=Weights(related=0.2)),
    "No seed pages": DEFAULT._replace(uses_seeds=False),
    "No tiling": DEFAULT._replace(tiles=False),
    **{
        f"Without `{it}`": DEFAULT._replace(weights=Weights(**{it: 0}))
        for it in Weights._fields[:5]
    },
}
cached_prose = cache(read_prose)


class Outcome(NamedTuple):
    f1: float
    early: float
    """The share of the relevant pages that are in by a fifth of breadth-first's requests."""


@cache
def site_of(part, name):
    return read_sites(SHARED / "corpus" / part, [name])[0]


@cache
def relevant_items(part, name, category):
    """Without those that over half of the site's pages link to."""
    site = site_of(part, name)

    def linked(page):
        hrefs = (it.attrs.sget("href") for it in LexborHTMLParser(page.html).css("a[href]"))
        found = (
            site.find("/" + urljoin(f"http://a{page.path}", it).split("/", 3)[-1])
            for it in hrefs
            if it[:5] != "mailt"
        )
        return {it.item for it in found if it and it.kind == "detail"}

    links = {path: linked(page) for path, page in site.pages.items()}
    own = (category, f"{category}index.html")
    listed = set().union(
        *(its for path, its in links.items() if path in own or path.startswith(f"{category}page/"))
    )
    return {item for item in listed if sum(item in its for its in links.values()) * 2 < len(links)}


def outcome(topic, host, chosen_urls, fifth):
    """Result pages mix topics, so only the others are scored."""
    wanted = relevant_items(topic["part"], topic["site"], topic["category"])
    pages = (host.site.find(url.removeprefix(host.origin)) for url in chosen_urls)
    chosen = {page.item for page in pages if page and page.kind in ("detail", "other")}
    early = {page.item for page in host.log[:fifth] if page}
    return Outcome(
        2 * len(chosen & wanted) / (len(chosen) + len(wanted)), len(early & wanted) / len(wanted)
    )


@cache
def host_of(part, name):
    host = Host(site_of(part, name), "http://127.0.0.1")
    host.prepare(one_url_a_page=True)
    return host


def walked(topic, method):
    """The crawl's own code, one request at a time and with no sockets. Gives the relevant
    addresses."""
    host, pages = host_of(topic["part"], topic["site"]), []
    host.log.clear()
    study = Study(topic["keywords"].split(","), method)
    walk = Walk(study, Scope([host.seed], "site"), [host.seed])
    while link := walk.frontier.pop():
        head, _, body = host.answer(link.url.removeprefix(host.origin)).partition(b"\r\n\r\n")
        if b" 200 " not in head:
            walk.frontier.settle(link, None)
            continue
        pages.append(cached_prose(link.url, body))
        walk.follow(link, pages[-1], is_users=True)
        if study.is_lesson_due:
            study.learn()
    study.learn()
    return host, [
        page.url for page, relevance, _ in judge_site(study, lambda: pages) if relevance >= RELEVANT
    ]


@cache
def fifth_of(number):
    return len(walked(TOPICS[number], ORDERS["Breadth first"]._replace(vectors="none"))[0].log) // 5


def compare(methods):
    """For each method, an outcome for each topic."""
    for name, method in methods.items():
        fifths = list(map(fifth_of, range(len(TOPICS))))
        yield (
            name,
            [
                outcome(it, *walked(it, method), fifth)
                for it, fifth in zip(TOPICS, fifths, strict=True)
            ],
        )


def table(methods):
    heading("Method", "F1, train", "F1, check", "Early, train", "Early, check")
    for name, outcomes in compare(methods):
        parts = [
            [it for it, topic in zip(outcomes, TOPICS, strict=True) if topic["part"] == part]
            for part in ("train", "check")
        ]
        row(name, *(f"{mean(it[place] for it in its):.2f}" for place in (0, 1) for its in parts))


def crawls():
    """The real command, with its defaults."""
    heading("Part", "Keywords", "Relevant pages", "F1", "Early", "Early, breadth first")
    results = []
    for topic in TOPICS:
        outcomes, fifth = [], None
        for options in (["-sADC_TOPIC_ORDER=breadth"], []):
            with (
                serving([site_of(topic["part"], topic["site"])], one_url_a_page=True) as (host,),
                scratch() as folder,
            ):
                (folder / "seeds.csv").write_text(f"url,scope\n{host.seed},site\n")
                words = ["crawl", "topic", "-aseeds=seeds.csv", f"-akeywords={topic['keywords']}"]
                measure(
                    [*ADCRAWL, *words, "-O", "feed.jsonl", "-sDOWNLOAD_DELAY=0", *options], folder
                )
                lines = map(json.loads, (folder / "feed.jsonl").read_bytes().splitlines())
                fifth = fifth or len(host.log) // 5
                outcomes.append(
                    outcome(topic, host, [it["url"] for it in lines if it["relevant"]], fifth)
                )
        results.append((*outcomes[1], outcomes[0].early))
        count = len(relevant_items(topic["part"], topic["site"], topic["category"]))
        row(topic["part"], topic["keywords"], count, *(f"{it:.2f}" for it in results[-1]))
    row("Mean", "", "", *(f"{it:.2f}" for it in np.mean(results, axis=0)))


def pk(count, true, found):
    """Beeferman's: how often two sentences, half a mean passage apart, are wrongly joined or
    parted."""
    reach = round(count / (len(true) + 1) / 2)
    one, other = (np.searchsorted(cuts, np.arange(count), "right") for cuts in (true, found))
    return np.mean((one[reach:] == one[:-reach]) != (other[reach:] == other[:-reach]))


def tilings():
    """Pk on Choi's texts. The vectors are trained on other pages, from `train`."""
    english = language("en")
    texts = [
        (list(map(english.telling_stems, it["sentences"])), it["boundaries"])
        for it in records(SHARED / "corpus/check/pages/choi.jsonl.xz")
    ]
    pages = (
        read_prose(it["url"], it["html"].encode(errors="replace"))
        for it in records(SHARED / "corpus/train/pages/wcxb.jsonl.xz")
    )
    vectors = train(
        [english.telling_stems(text) for it in pages for text in it.paragraphs], DEFAULT.vectors
    )
    tilers = {
        "Depth, cohesion and vectors": Tiler(vectors),
        "No vectors": Tiler(),
        "No depth scores": Tiler(vectors, depth_weight=0),
        "Depth scores alone": Tiler(vectors, depth_weight=1, cohesion_weight=0, cost=0.2),
    }
    for name, tiler in tilers.items():
        yield name, mean(pk(len(text), true, tiler.levels(text)[1]) for text, true in texts)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("crawls", "orders", "parts", "tiling"))
    part = parser.parse_args().part
    if part == "tiling":
        heading("Tiling", "Pk")
        for name, error in tilings():
            row(name, f"{error:.3f}")
    elif part == "crawls":
        crawls()
    else:
        table(ORDERS if part == "orders" else PARTS)


if __name__ == "__main__":
    main()
