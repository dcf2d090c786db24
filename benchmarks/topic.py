"""Measure the topic crawl and its parts, on the corpus beside the checkout."""

import json
import sys
import tomllib
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from adcrawl.classify.corpus import ORIGIN, file_name, rows_of
from adcrawl.frontier.scope import Scope
from adcrawl.page.prose import read_prose
from adcrawl.topic.relevance import RELEVANT, Weights
from adcrawl.topic.study import Method, Study
from adcrawl.topic.tiling import Tiler
from adcrawl.topic.vectors import MODELS, train
from adcrawl.topic.verdicts import judge_site
from adcrawl.topic.walk import Walk
from adcrawl.topic.words import language
from benchmarks.labelled import site_at
from benchmarks.meter import ADCRAWL, ROOT, heading, measure, row
from benchmarks.speed import scratch

CORPUS = ROOT.parent / "shared" / "corpus"
TOPICS = tomllib.loads((Path(__file__).parent / "topics.toml").read_text())["topics"]
PLAIN = Method(vectors="none")
ORDERS = {
    "Best first": PLAIN,
    "The link's own score alone": PLAIN._replace(parent_share=0),
    "No tunnelling": PLAIN._replace(tunnel=1),
    "TF-IDF": PLAIN._replace(order="tfidf"),
    "Q-learning": PLAIN._replace(order="qlearning"),
    "Q-learning, gap-weighted": PLAIN._replace(order="gap"),
    "Breadth first": PLAIN._replace(order="breadth"),
}
PARTS = {
    "No vectors": PLAIN,
    **{f"Without `{it}`": PLAIN._replace(weights=Weights(**{it: 0})) for it in Weights._fields[:5]},
    "Without the seed pages": PLAIN._replace(uses_seeds=False),
    "Without tiling": PLAIN._replace(tiles=False),
    **{f"With `{it}` vectors": Method(vectors=it) for it in MODELS},
    "With `skipgram`, widening 0.3": Method(weights=Weights(related=0.3)),
}
TILERS = {
    "Depth, cohesion and vectors": Tiler(),
    "No vectors": Tiler(meaning=0),
    "No depth scores": Tiler(depth_weight=0),
    "Depth scores alone": Tiler(depth_weight=1, cohesion_weight=0, cost=0.2),
}


class Trial(NamedTuple):
    """A topic on its site."""

    corpus: Path
    part: str
    site: str
    category: str
    keywords: str
    kind: str = "detail"

    @property
    def saved(self):
        return site_at(self.corpus, self.part, self.site)

    def f1(self, pages):
        """Result pages mix topics, so only the others are scored."""
        chosen, wanted = {it.item for it in pages if it.kind in ("detail", "other")}, relevant(self)
        return 2 * len(chosen & wanted) / (len(chosen) + len(wanted))

    def share_in(self, pages):
        return len({it.item for it in pages if it} & relevant(self)) / len(relevant(self))


@cache
def relevant(trial):
    """What the category's pages list, without what over half of the site's pages link to."""
    site, own = trial.saved, file_name(trial.category)
    links = {
        path: {it.item for it in site.linked(page) if it.kind == trial.kind}
        for path, page in site.pages.items()
    }
    lists = (its for path, its in links.items() if path == own or path.startswith(f"{own}/page/"))
    return {
        it
        for it in set().union(*lists)
        if sum(it in its for its in links.values()) * 2 < len(links)
    }


@cache
def prose_of(page):
    return read_prose(page.url, page.html.encode(errors="replace"))


@cache
def walked(trial, method):
    """The crawl's own code, a request at a time. Gives the pages fetched, and those judged
    relevant."""
    site, fetched = trial.saved, {}
    study = Study(trial.keywords.split(","), method)
    walk = Walk(study, Scope([site.start.url], "site"), [site.start.url])
    while link := walk.frontier.pop():
        if not (page := site.find(link.url)) or page.url in fetched:
            walk.frontier.settle(link, None)
            continue
        fetched[page.url] = page
        walk.follow(link, prose_of(page), is_users=True)
        if study.is_lesson_due:
            study.learn()
    study.learn()
    verdicts = judge_site(study, lambda: map(prose_of, fetched.values()))
    return list(fetched.values()), [
        site.find(it.url) for it, score, _ in verdicts if score >= RELEVANT
    ]


def outcome(trial, method):
    """F1, and the share of the relevant pages that are in by a fifth of breadth first's
    requests."""
    fifth = len(walked(trial, ORDERS["Breadth first"])[0]) // 5
    fetched, chosen = walked(trial, method)
    return trial.f1(chosen), trial.share_in(fetched[:fifth])


def table(trials, methods):
    heading("Method", "F1, `train`", "`check`", "Early, `train`", "`check`")
    for name, method in methods.items():
        parts = [
            [outcome(it, method) for it in trials if it.part == part] for part in ("train", "check")
        ]
        row(name, *(f"{it:.2f}" for it in np.array([np.mean(its, axis=0) for its in parts]).T.flat))


def crawls(trials):
    """The real command with its defaults, on the yardstick's replay."""
    sys.path.append(str(CORPUS.parent / "yardstick"))
    from corpus import read_sites
    from replay import serving

    def crawl(trial, *options):
        sites = read_sites(CORPUS / trial.part, [trial.site])
        with serving(sites, one_url_a_page=True) as (host,), scratch() as folder:
            (folder / "seeds.csv").write_text(f"url,scope\n{host.seed},site\n")
            words = "-aseeds=seeds.csv", f"-akeywords={trial.keywords}", "-sDOWNLOAD_DELAY=0"
            measure([*ADCRAWL, "crawl", "topic", *words, "-O", "feed.jsonl", *options], folder)
            lines = map(json.loads, (folder / "feed.jsonl").read_bytes().splitlines())
            urls = [it["url"].replace(host.origin, ORIGIN) for it in lines if it["relevant"]]
            return host.log, list(map(trial.saved.find, urls))

    heading("Part", "Keywords", "Relevant pages", "F1", "Early", "Early, breadth first")
    results = []
    for trial in trials:
        broad, _ = crawl(trial, "-sADC_TOPIC_ORDER=breadth", "-sADC_TOPIC_VECTORS=none")
        fetched, chosen = crawl(trial)
        results.append(
            [trial.f1(chosen), *(trial.share_in(it[: len(broad) // 5]) for it in (fetched, broad))]
        )
        row(trial.part, trial.keywords, len(relevant(trial)), *(f"{it:.2f}" for it in results[-1]))
    row("Mean", "", "", *(f"{it:.2f}" for it in np.mean(results, axis=0)))


def pk(count, true, found):
    """How often two sentences, half a mean passage apart, are wrongly joined or parted."""
    reach = round(count / (len(true) + 1) / 2)
    one, other = (np.searchsorted(cuts, np.arange(count), "right") for cuts in (true, found))
    return np.mean((one[reach:] == one[:-reach]) != (other[reach:] == other[:-reach]))


def tilings(texts, pages):
    """The Pk of each tiler on texts with `sentences` and `boundaries`. Vectors are from `pages`."""
    stems_of = language("en").telling_stems
    texts = [(list(map(stems_of, it["sentences"])), it["boundaries"]) for it in texts]
    read = (read_prose(it["url"], it["html"].encode(errors="replace")) for it in pages)
    vectors = train([stems_of(text) for it in read for text in it.paragraphs], Method().vectors)
    return {
        name: mean(
            pk(len(text), true, tiler._replace(vectors=vectors).levels(text)[1])
            for text, true in texts
        )
        for name, tiler in TILERS.items()
    }


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("crawls", "orders", "parts", "tiling"))
    part, trials = parser.parse_args().part, [Trial(CORPUS, **it) for it in TOPICS]
    if part == "tiling":
        heading("Tiling", "Pk")
        files = "check/pages/choi.jsonl.xz", "train/pages/wcxb.jsonl.xz"
        for name, error in tilings(*(rows_of(CORPUS / it) for it in files)).items():
            row(name, f"{error:.3f}")
    elif part == "crawls":
        crawls(trials)
    else:
        table(trials, ORDERS if part == "orders" else PARTS)


if __name__ == "__main__":
    main()
