"""Read seeds as people keep them: typed with commas between, in a text file or in a spreadsheet."""

import csv
import io
import ipaddress
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adcrawl.errors import InputError
from adcrawl.files import read_text
from adcrawl.frontier.identity import authority_of, host_of, registered_domain
from adcrawl.page.urls import resolve

Row = tuple[int, list[str]]
"""A line's number and its cells."""
_SEPARATORS = ",;\t|"
_LOCAL_NAME = re.compile(r"(?:^|\.)(?:localhost|test|example|invalid|local|internal|lan)$")
_URL_HEADING = re.compile(r"url|domain|site|seed|link|address|homepage", re.I)
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|[^\s/]+(?:\s.*)?|)$|^#.*")
_MEANT_AS_ADDRESS = re.compile(r"\S*(?:://|\w\.[a-z]{2})\S*", re.I)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


@dataclass(frozen=True)
class Seed:
    url: str
    is_bare: bool = False
    """It was given with no scheme, so https is only the first guess."""
    vertical: str | None = None
    scope: str | None = None
    max_pages: int | None = None
    delay: float | None = None
    exclude: tuple[str, ...] = ()
    ref: str | None = None
    source: str = ""
    """Where it was written, for messages."""


def read_seeds(given: str) -> tuple[list[Seed], list[str]]:
    """The seeds, and a message for each that was skipped."""
    path = Path(given.strip()).expanduser()
    if _is_file(path):
        entries = _file_entries(read_text(path), str(path))
    elif "://" not in given and re.search(r"\.(?:txt|csv|tsv|xlsx?)$|^[./~]", given.strip(), re.I):
        raise InputError(f"no such seed file: {given}")
    else:
        entries = (("seeds", {"url": word}) for word in _typed(given))
    seeds, problems = [], []
    for source, cells in entries:
        try:
            seeds.append(_seed(source, cells))
        except ValueError as error:
            problems.append(f"{source}: {error}")
    if not seeds:
        raise InputError(problems[0] if problems else f"no seeds in {given!r}")
    return seeds, problems


def _is_file(path: Path) -> bool:
    try:
        return path.exists() and not path.is_dir()  # a pipe will do too
    except (OSError, ValueError):  # a long list of domains is too long for a file name
        return False


def _typed(text: str) -> list[str]:
    """A comma parts two seeds, unless it is inside the path or query of one."""
    words: list[str] = []
    for chunk in text.split():
        for place, part in enumerate(filter(None, re.split("[,;]", chunk))):
            if place and re.search(r"\w/", words[-1].rpartition("://")[2]) and not _is_address(part):
                words[-1] = chunk[chunk.index(words[-1]) :][: len(words[-1]) + 1] + part
            else:
                words.append(part)
    return words


def _file_entries(text: str, name: str) -> Iterator[tuple[str, dict[str, str]]]:
    text = text.translate(_INVISIBLE)
    try:
        rows = max((_rows(text, separator) for separator in _SEPARATORS), key=_table_quality)
    except csv.Error as error:
        raise InputError(f"{name} is not a list or table of addresses: {error}") from None
    first = next((n for n, (_, cells) in enumerate(rows) if any(map(_is_address, cells))), len(rows))
    top = max(range(first), key=lambda n: (_heading_quality(rows[n][1]), n), default=None)
    headings = [] if top is None else [re.sub(r"\W+", "_", c.lower()).strip("_") for c in rows[top][1]]
    is_table = top is not None and _heading_quality(rows[top][1]) > (0, 1)
    body = [
        row
        for n, row in enumerate(rows)
        if n >= first or (is_table and n > (top or 0)) or _MEANT_AS_ADDRESS.fullmatch(row[1][0])
    ]
    column = _url_column(headings, body)
    lines = io.StringIO(text, newline=None).readlines()
    for number, cells in body:
        source = f"{name}, line {number}"
        words = _typed(_COMMENT.sub("", lines[number - 1].strip()))
        if len(headings) < 2 and all(map(_is_address, words)):
            yield from ((source, {"url": word}) for word in words)
        else:
            url = cells[column] if column < len(cells) else ""
            yield source, dict(zip(headings, cells, strict=False)) | {"url": _COMMENT.sub("", url)}


def _rows(text: str, separator: str) -> list[Row]:
    # A comment may hold a stray quote, which would swallow the lines after it.
    lines = ("\n" if re.match(r"\s*(?:#(?![,;\t|])|sep=.\s*$)", line) else line for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return [(number, cells) for number, cells in rows if any(cells)]


def _table_quality(rows: list[Row]) -> tuple[int, int]:
    """The right separator shows the most addresses, then the most cells in its top rows."""
    sample = rows[:200]
    found = sum(any(_is_address(_COMMENT.sub("", c)) for c in cells) for _, cells in sample)
    return found, max((_heading_quality(cells)[0] for _, cells in sample[:10]), default=0)


def _heading_quality(cells: list[str]) -> tuple[int, int]:
    known = sum(re.sub(r"\W+", "_", cell.lower()) in ("url", *_OPTIONS) for cell in cells)
    return known, sum(map(bool, cells))


def _url_column(headings: list[str], rows: list[Row]) -> int:
    counts = Counter(n for _, cells in rows[:200] for n, c in enumerate(cells) if _is_address(c))
    if "url" in headings and counts[headings.index("url")]:
        return headings.index("url")
    most = max(counts.values(), default=0)
    columns = sorted(n for n, count in counts.items() if count * 2 > most)
    named = [n for n in columns if n < len(headings) and _URL_HEADING.search(headings[n])]
    return max(named or columns, key=counts.__getitem__, default=0)


def _seed(source: str, cells: dict[str, str]) -> Seed:
    options = {name: read(cells[name]) for name, read in _OPTIONS.items() if cells.get(name)}
    return Seed(_url(cells["url"]), "://" not in cells["url"], source=source, **options)


def _is_address(text: str) -> bool:
    try:
        return bool(_url(_COMMENT.sub("", text)))
    except ValueError:
        return False


def _url(written: str) -> str:
    text = written.strip().strip("<>'")
    if not text:
        raise ValueError("no address")
    scheme, separator, rest = text.partition("://")
    if separator and scheme.lower() not in ("http", "https"):
        raise ValueError(f"{written!r} is not an http or https address")
    typed_host = re.split(r"[/?#]", rest or text)[0]
    if "@" in typed_host:
        raise ValueError("an address with a login or an @ in its host is not crawled")
    url = resolve("http://a/", text if separator else f"https://{text}")
    if not url or re.search(r"[\s,;|*\"]|^\.|\.\.", typed_host) or "\t" in text:
        raise ValueError(f"{written!r} is not a web address")
    if not (separator or _is_surely_a_host(url, typed_host)):
        raise ValueError(f"{written!r} is not a domain or a web address")
    return url


def _is_surely_a_host(url: str, typed: str) -> bool:
    host = host_of(url)
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return bool(registered_domain(host) or _LOCAL_NAME.search(host) and "." in host or host == "localhost") or host != authority_of(url)
    return typed.lower().startswith(host)  # a browser reads "1.5" as an IP address too


def _scope(text: str) -> str:
    if text.lower() not in ("site", "section"):
        raise ValueError(f"scope is {text!r}, not site or section")
    return text.lower()


def _max_pages(text: str) -> int:
    number = re.fullmatch(r"([1-9]\d{0,2}(?:[,.'\s]\d{3})+|\d+)(?:[.,]0{1,2})?", text)
    if not number:
        raise ValueError(f"max_pages is {text!r}, not a whole number")
    return int(re.sub(r"\D", "", number[1]))


def _delay(text: str) -> float:
    try:
        seconds = float(text.replace(",", ".").removesuffix("s"))
    except ValueError:
        seconds = -1
    if not 0 <= seconds < math.inf:
        raise ValueError(f"delay is {text!r}, not a number of seconds")
    return seconds


_OPTIONS: dict[str, Callable[[str], Any]] = {
    "vertical": str,
    "scope": _scope,
    "max_pages": _max_pages,
    "delay": _delay,
    "exclude": lambda text: tuple(text.split()),
    "ref": str,
}
