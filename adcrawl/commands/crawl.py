"""Scrapy's ``crawl``, but bad arguments end it in one line, before any feed is overwritten."""

import os
from argparse import Namespace
from pathlib import Path

from scrapy.commands import crawl
from scrapy.settings import Settings
from scrapy.utils.project import get_project_settings

from adcrawl.cli.errors import one_line_errors
from adcrawl.errors import InputError
from adcrawl.spiders.adc import AdcSpider
from adcrawl.spiders.topic import TopicSpider

SPIDERS: dict[str, type[AdcSpider | TopicSpider]] = {"adc": AdcSpider, "topic": TopicSpider}


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        if len(args) == 1 and (spider := SPIDERS.get(args[0])):
            with one_line_errors():
                for name in opts.spargs.keys() - {*spider.arguments, "_job"}:  # Scrapyd adds _job
                    raise InputError(
                        f"unknown argument -a {name}: choose from {', '.join(spider.arguments)}"
                    )
                check_numbers(self.settings, [option.partition("=")[0] for option in opts.set])
                _check_feeds(self.settings, opts.spargs.get("seeds", ""))
                opts.spargs["plan"] = spider.make_plan(self.settings, opts.spargs)


def check_numbers(settings: Settings, names: list[str]) -> None:
    defaults = get_project_settings()
    for name in names:
        default = defaults[name]
        if default is None and name.startswith("ADC_"):
            known = ", ".join(sorted(one for one in defaults if one.startswith("ADC_")))
            raise InputError(f"unknown setting {name}: choose from {known}")
        if type(default) is bool:
            try:
                settings.getbool(name)
            except ValueError:
                raise InputError(f"{name} is {settings[name]!r}, not 1 or 0") from None
        if type(default) not in (int, float):
            continue
        is_counted = name.startswith(("ADC_", "CONCURRENT_", "DEPTH_")) or name.endswith("COUNT")
        is_whole = is_counted and type(default) is int
        try:
            number = settings.getint(name) if is_whole else settings.getfloat(name)
        except ValueError:
            number = None
        if number is None or not (0 <= number < 1e18 or "PRIORITY" in name):
            kind = "a whole number" if is_whole else "a number"
            raise InputError(f"{name} is {settings[name]!r}, not {kind} from 0 up")


def _check_feeds(settings: Settings, seeds: str) -> None:
    for uri in settings.getdict("FEEDS") or ["adc.jsonl"]:
        if ":" in str(uri)[2:]:  # another storage than a plain path
            continue
        path = Path(uri).absolute()
        nearest = next(part for part in (path, *path.parents) if part.exists())
        if (
            path.is_dir()
            or not os.access(nearest, os.W_OK)
            or nearest.is_dir() == (nearest == path)
        ):
            raise InputError(f"cannot write the feed to {path}")
        if os.path.realpath(seeds) == os.path.realpath(path):
            raise InputError(f"the feed would overwrite the seeds in {path}")
