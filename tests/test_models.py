import json
import lzma

import numpy as np

from adcrawl.classify.blend import fit_blend
from adcrawl.classify.general import GeneralModels
from adcrawl.classify.judge import Judge
from adcrawl.classify.measures import Measures
from adcrawl.demo.agency import Home, agency, detail
from adcrawl.page import read_page
from adcrawl.verticals import load_catalogue


def test_the_arrays_learn_what_no_line_can():
    rows = np.random.default_rng(0).uniform(-1, 1, (900, 2))
    labels = np.digitize(np.abs(rows[:, 0]), [0.33, 0.66])
    model = fit_blend(rows[:600], labels[:600], np.ones(600), trees=40)
    assert (model.predict(rows[600:]).argmax(axis=1) == labels[600:]).mean() > 0.9


def test_retrain(adcrawl):
    def kind(path):
        return "detail" if "/homes/" in path else "srp" if "/for-sale" in path else "other"

    rows = [{"site": "demo", "vertical": "real_estate", "origins": []}]
    rows += [
        {"path": path, "kind": kind(path), "html": html}
        for path, html in agency(40).items()
        if isinstance(html, str)
    ]
    (adcrawl.folder / "corpus" / "sites").mkdir(parents=True)
    text = "".join(json.dumps(row) + "\n" for row in rows)
    (adcrawl.folder / "corpus" / "sites" / "demo.jsonl.xz").write_bytes(
        lzma.compress(text.encode())
    )
    run = adcrawl.run("retrain", "corpus", "-O", ".")
    assert run.status == 0, run.output
    judge = Judge(
        GeneralModels.load(adcrawl.folder / "general.joblib"), *load_catalogue("real_estate")
    )
    page = read_page("https://example.com/homes/a-new-one-here", detail(Home.numbered(77)))
    assert judge.in_general(Measures(page, judge.catalogue)).opinion.detail > 0.5
