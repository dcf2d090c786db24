"""Refuse bad arguments before anything is fetched or overwritten."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from scrapy.settings import Settings
from scrapy.utils.project import get_project_settings

from adcrawl.errors import InputError


def check_arguments(given: Iterable[str], known: Sequence[str]) -> None:
    for name in set(given) - {*known, "_job"}:  # Scrapyd adds _job
        raise InputError(f"unknown argument -a {name}: choose from {', '.join(known)}")


def check_numbers(settings: Settings, options: list[str]) -> None:
    defaults = get_project_settings()
    for name in (option.partition("=")[0] for option in options):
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


def check_feed(uri: str, seeds: str) -> None:
    if ":" in uri[2:]:  # another storage than a plain path
        return
    path = Path(uri).absolute()
    nearest = next(part for part in (path, *path.parents) if part.exists())
    if path.is_dir() or not os.access(nearest, os.W_OK) or nearest.is_dir() == (nearest == path):
        raise InputError(f"cannot write the feed to {path}")
    if os.path.realpath(seeds) == os.path.realpath(path):
        raise InputError(f"the feed would overwrite the seeds in {path}")
