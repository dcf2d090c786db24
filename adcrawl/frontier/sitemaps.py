"""Read a sitemap or an index of sitemaps, whatever type it is served with."""

import gzip
import zlib
from codecs import BOM_UTF8
from io import BytesIO
from typing import NamedTuple

from lxml import etree

MAX_SITEMAP_SIZE, MAX_ENTRIES = 50 * 1024 * 1024, 50_000
"""The protocol's own limits. What lies beyond them is not read."""


class Entries(NamedTuple):
    pages: dict[str, str]
    """Each with when it was last modified, if that is said."""
    sitemaps: list[str]


def read_sitemap(body: bytes) -> Entries:
    """Empty for anything else, such as the page that a site gives for any address."""
    try:
        if body.startswith(b"\x1f\x8b"):
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_SITEMAP_SIZE)
        body = body.removeprefix(BOM_UTF8).lstrip()
        if body.startswith(b"http"):
            urls = body.decode(errors="replace").split(None, MAX_ENTRIES)[:MAX_ENTRIES]
            return Entries(dict.fromkeys(urls, ""), [])
        return _from_xml(body)
    except (OSError, EOFError, zlib.error, etree.XMLSyntaxError):
        return Entries({}, [])


def _from_xml(body: bytes) -> Entries:
    entries = Entries({}, [])
    tags = "{*}url", "{*}sitemap"
    found = etree.iterparse(BytesIO(body), tag=tags, recover=True, resolve_entities=False)
    for _, (_, entry) in zip(range(MAX_ENTRIES), found, strict=False):
        url = entry.findtext("{*}loc", "").strip()
        if url and entry.tag.endswith("url"):
            entries.pages[url] = entry.findtext("{*}lastmod", "").strip()
        elif url:
            entries.sitemaps.append(url)
        entry.clear()
    return entries
