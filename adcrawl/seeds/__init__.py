"""Read seeds as people keep them: typed with commas between, in a text file or in a spreadsheet."""

import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from adcrawl.errors import InputError
from adcrawl.files import decoded, read_text
from adcrawl.frontier.identity import site_of
from adcrawl.seeds.addresses import split_addresses
from adcrawl.seeds.seed import Seed, make_seed
from adcrawl.seeds.table import Entry, entries_of

__all__ = ["Seed", "SeedList", "fetch_seeds", "read_seeds"]
MAX_DOWNLOAD, MAX_SHARDS = 50 * 1024 * 1024, 1000
_FILE_NAME = re.compile(r"^[./~]|\.(?:txt|csv|tsv|xlsx?)$", re.I)


_PAGE = re.compile(rb"\s*<(?:!doctype|html)", re.I)


class SeedList(NamedTuple):
    seeds: list[Seed]
    skipped: list[str]
    """A message for each line that is no seed."""

    def shard(self, which: str) -> "SeedList":
        """As in ``2/8``. Each site goes to the shard that it hashes highest with, so a further
        shard takes sites from the others, and no site moves between those."""
        found = re.fullmatch(r"\s*(\d{1,4}) */ *(\d{1,4})\s*", which)
        number, count = map(int, found.groups()) if found else (0, 0)
        if not 1 <= number <= count <= MAX_SHARDS:
            raise InputError(f"shard is {which!r}, not one from 1/N to N/N, such as 2/8")

        def shard_of(seed: Seed) -> int:
            site = site_of(seed.url)
            return max(range(1, count + 1), key=lambda it: sha256(f"{it} {site}".encode()).digest())

        return self._replace(seeds=[it for it in self.seeds if shard_of(it) == number])


def read_seeds(given: str) -> SeedList:
    return _listed(_entries(given.strip()), repr(given))


def fetch_seeds(url: str, agent: str) -> SeedList:
    import requests
    from urllib3.exceptions import HTTPError

    name = re.sub(r"(?<=//)[^/]*@|\?.*", "", url)  # either may hold a secret
    try:
        with requests.get(url, headers={"User-Agent": agent}, timeout=30, stream=True) as response:
            data = response.raw.read(MAX_DOWNLOAD + 1, decode_content=True)
    except (requests.RequestException, HTTPError) as error:
        raise InputError(f"cannot fetch seeds_url {name}: {type(error).__name__}") from None
    if not response.ok:
        raise InputError(f"seeds_url {name} answers HTTP {response.status_code}")
    if len(data) > MAX_DOWNLOAD or _PAGE.match(data):
        raise InputError(f"seeds_url {name} is no text or CSV file of up to 50 MiB")
    return _listed(entries_of(decoded(data, name), name), name)


def _listed(entries: Iterator[Entry], name: str) -> SeedList:
    seeds, problems = [], []
    for source, cells in entries:
        try:
            seeds.append(make_seed(source, cells))
        except ValueError as error:
            problems.append(f"{source}: {error}")
    if not seeds:
        raise InputError(problems[0] if problems else f"no seeds in {name}")
    return SeedList(seeds, problems)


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
