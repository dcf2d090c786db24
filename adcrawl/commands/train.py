"""``scrapy train``."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from adcrawl.classify.general import KINDS
from adcrawl.classify.judge import Brief, Judge, static_name
from adcrawl.classify.measures import Measures
from adcrawl.classify.trained import Trained
from adcrawl.classify.vertical_training import HeldOut, Pupil, hold_out, train_vertical
from adcrawl.cli.errors import one_line_errors
from adcrawl.configure import recipe_from, store_from
from adcrawl.errors import InputError
from adcrawl.inspection.examples import Labelled, crawled_examples, saved_examples
from adcrawl.page import read_page
from adcrawl.verticals import AUTO

NOISE = 0.01
"""A loss of F1 within this is no sign that training did harm."""
_WHAT = {"detail": "pages of one item", "srp": "result pages", "other": "pages that are neither"}


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "VERTICAL -O FOLDER [options]"

    def short_desc(self) -> str:
        return "Improve a vertical from example pages or from a finished crawl"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        for kind, what in _WHAT.items():
            parser.add_argument(
                f"--{kind}",
                action="append",
                default=[],
                type=Path,
                metavar="PAGES",
                help=f"{what}: a folder with a subfolder a site, a WARC or JSON lines",
            )
        parser.add_argument(
            "--crawl",
            nargs="?",
            const="",
            metavar="VERTICAL",
            help="learn from the sites in ADC_STORE that were crawled for it, or for VERTICAL",
        )
        parser.add_argument("-O", dest="folder", type=Path, help="where to store the model")

    def run(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        folder = opts.folder or self.settings["ADC_MODELS"]
        if len(args) != 1 or not folder:
            raise UsageError("give one vertical, and a folder with -O", print_help=False)
        with one_line_errors():
            judge = Judge.of(Brief(args[0]))
            if judge.vertical == AUTO:
                raise InputError("auto is no vertical to train: name one, or write its file")
            examples = _examples(judge, opts, store_from(self.settings))
            if recipe := recipe_from(self.settings):
                from adcrawl.toolbox.static import train_static

                model, scores = train_static(recipe, args[0], examples)
                name, save = static_name(judge.vertical), model.save
                for kind, f1 in scores.items():
                    print(f"{kind}: F1 {f1:.3f} on sites held out")
            else:
                name, save = f"{judge.vertical}.json", _train(judge, examples).save
            path = Path(folder).expanduser() / name
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                save(path)
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}") from None
        also = " and the same settings" * bool(recipe)
        print(f"Wrote {path}. Use it with -s ADC_MODELS={folder}{also}")


def _examples(judge: Judge, opts: Namespace, store: Path) -> Iterator[Labelled]:
    sources = [saved_examples(path, kind) for kind in KINDS for path in getattr(opts, kind)]
    if opts.crawl is not None:
        sources.append(crawled_examples(store, opts.crawl or judge.vertical))
    kinds = set()
    for example in chain(*sources):
        kinds.add(example.kind)
        yield example
    if "detail" not in kinds or len(kinds) < 2:
        raise InputError(
            "training needs detail pages and others: give --detail and --other, or --crawl"
        )


def _train(judge: Judge, examples: Iterator[Labelled]) -> Trained:
    pupils = [
        Pupil.of(site, kind, judge.in_general(Measures(read_page(url, html), judge.catalogue)))
        for site, kind, url, html in examples
    ]
    held_out = hold_out(pupils)
    _report(pupils, held_out)
    if held_out and held_out.gain < -NOISE:
        raise InputError("training made it worse, so no model is stored; check the examples")
    return train_vertical(pupils)


def _report(pupils: list[Pupil], held_out: HeldOut | None) -> None:
    console = Console(highlight=False)
    pages = Counter(KINDS[pupil.text.kind] for pupil in pupils)
    sites = Counter(KINDS[kind] for _, kind in {(p.text.site, p.text.kind) for p in pupils})
    for kind, count in pages.items():
        console.print(f"{kind}: {count:,} pages of {sites[kind]:,} sites")
    if not held_out:
        console.print("Only one site has detail pages, so none can be held out to measure on.")
        return
    table = Table("On sites held out", "", "Precision", "Recall", "F1", box=box.SIMPLE_HEAD)
    for kind, scores in held_out.scores.items():
        for state, score in zip(("untrained", "trained"), scores, strict=True):
            table.add_row(kind, state, *(f"{figure:.3f}" for figure in (*score, score.f1)))
    console.print(table)
