"""Scrapy's ``crawl``, but bad arguments end it in one line, before any feed is overwritten."""

from argparse import Namespace

from scrapy.commands import crawl

from adcrawl.commands import one_line_errors
from adcrawl.errors import InputError


class Command(crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        from adcrawl.spiders.adc import AdcSpider

        assert self.settings is not None
        if args == [AdcSpider.name]:
            with one_line_errors():
                for name in opts.spargs.keys() - {"seeds", "vertical", "_job"}:  # Scrapyd adds _job
                    raise InputError(f"unknown argument -a {name}: choose from seeds, vertical")
                opts.spargs["plan"] = AdcSpider.make_plan(self.settings, opts.spargs)
        super().run(args, opts)
