"""Fit everything that ships in `models/` on a labelled corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from adcrawl.classify.corpus import Example
from adcrawl.classify.general import FILE_NAME
from adcrawl.classify.judge import Judge
from adcrawl.classify.measures import Measures
from adcrawl.classify.trained import Trained
from adcrawl.classify.training import prepare, train
from adcrawl.classify.trees import FORM, MANY, ONE, Case, fit_tree
from adcrawl.classify.vertical_training import Pupil, hold_out, train_vertical, tree_cases
from adcrawl.verticals import AUTO, SHIPPED, load_catalogue

WORTHWHILE_GAIN, ENOUGH_SITES = 0.02, 20
"""A vertical ships with a tuning only if that gains so much F1 on so many sites held out."""


def retrain(examples: Sequence[Example], folder: Path) -> Iterator[str]:
    """Says what it has written as it goes."""
    catalogue, _ = load_catalogue()
    models = train(prepare(examples, catalogue))
    models.save(folder / FILE_NAME)
    yield FILE_NAME
    measured = [(example, Measures(example.page, catalogue)) for example in examples]
    pooled: dict[str, list[Case]] = {MANY: [], ONE: [], FORM: []}
    for place, vertical in enumerate(SHIPPED):
        judge = Judge(models, catalogue, vertical)
        narrower = {SHIPPED[n] for n in catalogue.includes[place].nonzero()[0]} - {vertical}
        pupils = [
            Pupil.of(
                e.site, e.kind if e.vertical == vertical else "other", judge.in_general(measures)
            )
            for e, measures in measured
            if e.vertical not in narrower
        ]
        for name, cases in pooled.items():
            cases += (_for_any_vertical(case) for _, case in tree_cases(pupils, name))
        sites = {e.site for e in examples if (e.vertical, e.kind) == (vertical, "detail")}
        held_out = hold_out(pupils) if len(sites) >= ENOUGH_SITES else None
        gain = held_out.gain if held_out else 0
        train_vertical(pupils, tune=gain >= WORTHWHILE_GAIN).save(folder / f"{vertical}.json")
        yield f"{vertical}.json" + (f" (a tuning gains {gain:.3f} F1)" if held_out else "")
    Trained(0, {name: fit_tree(cases) for name, cases in pooled.items()}).save(
        folder / f"{AUTO}.json"
    )
    yield f"{AUTO}.json"


def _for_any_vertical(case: Case) -> Case:
    general = {name: value for name, value in case.measures.items() if " " not in name}
    return case._replace(measures=general)
