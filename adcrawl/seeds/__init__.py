"""Read seeds as people keep them: typed with commas between, in a text file or in a spreadsheet."""

import re
from collections.abc import Iterator
from pathlib import Path

from adcrawl.errors import InputError
from adcrawl.files import read_text
from adcrawl.seeds.addresses import split_addresses
from adcrawl.seeds.seed import Seed, make_seed
from adcrawl.seeds.table import Entry, entries_of

__all__ = ["Seed", "read_seeds"]
_FILE_NAME = re.compile(r"^[./~]|\.(?:txt|csv|tsv|xlsx?)$", re.I)


def read_seeds(given: str) -> tuple[list[Seed], list[str]]:
    """The seeds, and a message for each that was skipped."""
    seeds, problems = [], []
    for source, cells in _entries(given.strip()):
        try:
            seeds.append(make_seed(source, cells))
        except ValueError as error:
            problems.append(f"{source}: {error}")
    if not seeds:
        raise InputError(problems[0] if problems else f"no seeds in {given!r}")
    return seeds, problems


def _entries(given: str) -> Iterator[Entry]:
    if path := _existing_file(given):
        return entries_of(read_text(path), str(path))
    if "://" not in given and _FILE_NAME.search(given):
        raise InputError(f"no such seed file: {given}")
    return (("seeds", {"url": word}) for word in split_addresses(given))


def _existing_file(given: str) -> Path | None:
    try:
        path = Path(given).expanduser()
        return path if path.exists() and not path.is_dir() else None  # a pipe will do too
    except (OSError, RuntimeError):  # a long list of domains is too long for a file name
        return None
