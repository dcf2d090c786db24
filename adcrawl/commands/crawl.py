"""Scrapy's ``crawl``, but bad arguments end it in one line, before any feed is overwritten."""

from argparse import Namespace

from scrapy.commands import crawl

from adcrawl.cli.checks import check_arguments, check_feed, check_numbers
from adcrawl.cli.errors import one_line_errors
from adcrawl.spiders.adc import AdcSpider
from adcrawl.spiders.topic import TopicSpider

SPIDERS: dict[str, type[AdcSpider | TopicSpider]] = {"adc": AdcSpider, "topic": TopicSpider}


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        if len(args) == 1 and (spider := SPIDERS.get(args[0])):
            with one_line_errors():
                check_arguments(opts.spargs, spider.arguments)
                check_numbers(self.settings, opts.set)
                for uri in self.settings.getdict("FEEDS") or ["adc.jsonl"]:
                    check_feed(str(uri), opts.spargs.get("seeds", ""))
                opts.spargs["plan"] = spider.make_plan(self.settings, opts.spargs)
