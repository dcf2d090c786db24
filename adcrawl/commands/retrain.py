"""``scrapy retrain``."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from adcrawl.classify.corpus import read_corpus, read_items, static_examples
from adcrawl.classify.judge import static_name
from adcrawl.classify.shipped_training import retrain
from adcrawl.cli.errors import one_line_errors
from adcrawl.configure import recipe_from
from adcrawl.errors import InputError
from adcrawl.extract.training import retrain_records

THESIS_VERTICAL = "real_estate"


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "CORPUS [options]"

    def short_desc(self) -> str:
        return "Fit the shipped models again, on a labelled corpus"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-O", dest="folder", type=Path, default="models", help="default: models"
        )

    def run(self, args: list[str], opts: Namespace) -> None:
        if len(args) != 1:
            raise UsageError("give the folder of one corpus", print_help=False)
        with one_line_errors():
            if not opts.folder.is_dir():
                raise InputError(f"no folder {opts.folder} to write the models to")
            assert self.settings is not None
            if recipe := recipe_from(self.settings):
                from adcrawl.toolbox.static import train_static

                pages = static_examples(Path(args[0]), THESIS_VERTICAL)
                model, scores = train_static(recipe, THESIS_VERTICAL, pages)
                model.save(path := opts.folder / static_name(THESIS_VERTICAL))
                print(f"Wrote {path}; F1 on sites held out: {scores}")
                return
            examples = list(read_corpus(Path(args[0])))
            sites = len({example.site for example in examples})
            print(f"Training on {len(examples):,} pages of {sites:,} sites")
            for written in retrain(examples, opts.folder):
                print(f"Wrote {opts.folder}/{written}")
            print(f"Wrote {retrain_records(read_items(Path(args[0])), opts.folder)}")
