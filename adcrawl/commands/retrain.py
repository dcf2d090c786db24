"""``scrapy retrain``."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from adcrawl.classify.corpus import read_corpus
from adcrawl.classify.general import FILE_NAME
from adcrawl.classify.training import prepare, train
from adcrawl.commands import one_line_errors
from adcrawl.errors import InputError
from adcrawl.verticals import load_catalogue


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "CORPUS [options]"

    def short_desc(self) -> str:
        return "Fit the general models again, on a labelled corpus"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        default = Path("models", FILE_NAME)
        parser.add_argument(
            "-O", dest="output", type=Path, default=default, help=f"default: {default}"
        )

    def run(self, args: list[str], opts: Namespace) -> None:
        if len(args) != 1:
            raise UsageError("give the folder of one corpus", print_help=False)
        with one_line_errors():
            if not opts.output.parent.is_dir():
                raise InputError(f"no folder {opts.output.parent} to write the models to")
            examples = list(read_corpus(Path(args[0])))
            sites = len({example.site for example in examples})
            print(f"Training on {len(examples):,} pages of {sites:,} sites")
            train(prepare(examples, load_catalogue()[0])).save(opts.output)
        print(f"Wrote {opts.output}")
