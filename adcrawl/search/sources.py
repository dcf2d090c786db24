"""Where an index gets its lines: the sites of a store, or a feed file."""

import csv
import json
import zlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from adcrawl.classify.judge import Brief
from adcrawl.errors import InputError
from adcrawl.search.pagerank import pagerank
from adcrawl.sites.archive import StoredSite, site_files
from adcrawl.sites.topics import stored_lines, topic_files
from adcrawl.store.file import file_stamp
from adcrawl.store.lines import Line

_LINE_FEEDS = (".jsonl", ".jl", ".ndjson", ".jsonlines")


_TEXT_COLUMNS = {
    "url",
    "site",
    "label",
    "labelled_by",
    "vertical",
    "topic",
    "title",
    "change",
    "id",
}
_TEXT_COLUMNS |= {"fetched_at", "first_seen", "last_seen", "changed_at", "gone_at", "ref"}
_JSON_COLUMNS = {
    "record",
    "price_history",
    "passages",
    "structured",
    "confidence",
    "relevance",
    "depth",
}


class Source(NamedTuple):
    """A part of an index that is renewed as a whole, or added to."""

    name: str
    stamp: list[Any]
    """It differs if the lines might."""
    read: Callable[[list[Any] | None], tuple[bool, Iterator[tuple[Line, float]]]]
    """From the last stamp: whether what was indexed still holds, and lines with their PageRank."""


def store_sources(store: Path, brief: Brief) -> list[Source]:
    def read(path: Path, _: object) -> tuple[bool, Iterator[tuple[Line, float]]]:
        site = StoredSite(path)
        ranks = pagerank(site.links())
        return False, ((it, ranks.get(it["url"], 1)) for it in site.lines(brief, datetime.now(UTC)))

    def read_topic(path: Path, _: object) -> tuple[bool, Iterator[tuple[Line, float]]]:
        return False, ((line, 1) for line in stored_lines(path))

    readers = dict.fromkeys(site_files(store), read) | dict.fromkeys(topic_files(store), read_topic)
    return [
        Source(
            str(path.relative_to(store)),
            file_stamp(path),
            partial(it, path),
        )
        for path, it in readers.items()
    ]


def feed_sources(path: Path) -> list[Source]:
    if path.suffix.lower() not in (*_LINE_FEEDS, ".json", ".csv"):
        raise InputError(f"{path} is not a feed: it should end in .jsonl, .json or .csv")
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    size, modified = file_stamp(path) or (0, 0)

    def read(last: list[Any] | None) -> tuple[bool, Iterator[tuple[Line, float]]]:
        if path.suffix.lower() not in _LINE_FEEDS:
            return False, ((_checked(it, path, n), 1) for n, it in enumerate(_rows(path), 1))
        has_grown = last is not None and last[0] < size and last[2] == _checksum(path, last[0])
        return has_grown, ((it, 1) for it in _lines(path, last[0] if last and has_grown else 0))

    return [Source("feed", [size, modified, _checksum(path, size)], read)]


def _checksum(path: Path, size: int) -> int:
    """Of both ends of a file's first bytes. A feed that is written anew has other times in them."""
    with path.open("rb") as file:
        head = file.read(min(size, 1 << 16))
        file.seek(size - len(head))
        return zlib.crc32(head + file.read(len(head)))


def _lines(path: Path, skipped: int) -> Iterator[Line]:
    with path.open("rb") as file:
        for number, text in enumerate(file, 1):
            skipped -= len(text)
            if skipped > 0 or not text.strip():
                continue
            try:
                yield _checked(json.loads(text), path, number)
            except ValueError as error:
                if (
                    text.endswith(b"\n") or b"\r" in text.strip()
                ):  # else a crawl is still writing it
                    raise InputError(f"{path}, line {number}: not JSON: {error}") from None


def _rows(path: Path) -> Iterator[Any]:
    try:
        if path.suffix.lower() == ".json":
            yield from json.loads(path.read_bytes())
            return
        csv.field_size_limit(1 << 24)
        with path.open(encoding="utf-8-sig", newline="") as file:
            heading = file.readline()
            file.seek(0)
            rows = csv.DictReader(filter(str.strip, file), delimiter=max(",;\t", key=heading.count))
            yield from map(_from_cells, rows)
    except (ValueError, TypeError, csv.Error) as error:
        raise InputError(f"{path} is not a whole feed as adcrawl writes it: {error}") from None


def _from_cells(row: dict[str, str]) -> Line:
    if None in row or None in row.values():
        raise ValueError("its rows do not all have the heading's columns")
    line: Line = {
        name: row[name].removeprefix("'") or None for name in row if name in _TEXT_COLUMNS
    }
    line |= {name: json.loads(row[name] or "null") for name in row if name in _JSON_COLUMNS}
    return line | ({"relevant": row["relevant"].lower() == "true"} if "relevant" in row else {})


def _checked(line: Any, path: Path, number: int) -> Line:
    match line:
        case {"url": str(), "site": str(), "record": dict() | None} | {
            "url": str(),
            "site": str(),
            "passages": list(),
        }:
            return dict(line)
    raise InputError(f"{path}, line {number}: it has no url, site and record, as a feed's lines do")
