"""Saved pages from an HTML file, a folder, a WARC or JSON lines."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from w3lib.encoding import html_to_unicode

from adcrawl.errors import InputError
from adcrawl.page.urls import resolve

LOCAL = "http://saved.invalid/"
"""Stands for the folder of pages whose address is not known."""
_OTHER_SUFFIXES = {".csv", ".gz", ".xz", ".zip", ".pdf", ".xlsx"}
_HTML_SUFFIXES = {".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".jsp", ""}


class Saved(NamedTuple):
    url: str
    html: str
    folder: str = ""
    """The ``file:`` address that LOCAL stands for."""


def saved_pages(path: Path, url: str | None = None) -> Iterator[Saved]:
    """`url` is the address of the file or folder."""
    if url and not resolve(url, ""):
        raise InputError(f"--url {url!r} is not an http or https address")
    try:
        if path.is_dir():
            yield from _folder(path, url)
        elif ".warc" in path.suffixes:
            yield from _warc(path)
        elif path.suffix in (".jsonl", ".jl", ".ndjson", ".json"):
            yield from _json_lines(path)
        elif path.suffix.lower() in _OTHER_SUFFIXES:
            raise InputError(f"{path} is not an HTML file, a folder, a WARC or JSON lines")
        else:
            yield _file(path, url or LOCAL + quote(path.name), path.parent)
    except OSError as error:
        raise InputError(f"cannot read {error.filename or path}: {error.strerror}") from None


def _file(path: Path, url: str, folder: Path) -> Saved:
    return Saved(url, html_to_unicode(None, path.read_bytes())[1], f"{folder.resolve().as_uri()}/")


def _folder(folder: Path, url: str | None) -> Iterator[Saved]:
    base = f"{url.rstrip('/')}/" if url else LOCAL
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix.lower() in _HTML_SUFFIXES and path.is_file() and "/." not in f"/{name}":
            yield _file(path, base + quote(name), folder)


def _warc(path: Path) -> Iterator[Saved]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    with path.open("rb") as stream:
        try:
            for record in ArchiveIterator(stream):
                url, headers = record.rec_headers["WARC-Target-URI"], record.http_headers
                if (
                    record.rec_type != "response"
                    or not headers
                    or headers.get_statuscode() != "200"
                ):
                    continue
                kind = headers.get_header("Content-Type", "")
                if "html" in kind.lower() and resolve(url, ""):
                    yield Saved(url, html_to_unicode(kind, record.content_stream().read())[1])
        except ArchiveLoadFailed:
            raise InputError(f"{path} is not a WARC file, or is damaged") from None


def _json_lines(path: Path) -> Iterator[Saved]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
            except ValueError as error:
                raise InputError(f"{path}, line {number}: not JSON: {error}") from None
            match row:
                case {"url": str(url), "html": str(html)}:
                    yield Saved(url.strip(), html)
                case _:
                    expected = '{"url": "https://...", "html": "..."}'
                    raise InputError(f"{path}, line {number}: expected {expected}")
