"""When two addresses are one page, and when two are one site. URLs are as `resolve` gives them."""

import re
import zlib
from functools import cache, lru_cache

from tldextract import TLDExtract

_TRACKING = re.compile(r"(?:utm_\w+|[a-z]{0,3}clid|srsltid|mc_[ce]id|_ga|_gl)=")
_INDEX = re.compile(r"/index\.html?$")


def url_key(url: str) -> str:
    """Case and a trailing slash are kept, since servers do tell pages apart by them."""
    location, _, query = url.partition("://")[2].removeprefix("www.").partition("?")
    location = _INDEX.sub("/", location)
    kept = sorted(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return f"{location}?{'&'.join(kept)}" if kept else location


@lru_cache(maxsize=1 << 14)
def link_hash(url: str) -> int:
    return zlib.crc32(url_key(url).encode())


def origin_of(url: str) -> str:
    return url[: url.index("/", len("https://"))]


def authority_of(url: str) -> str:
    """The host, with the port if it is not the usual one."""
    return url.split("/", 3)[2]


def host_of(url: str) -> str:
    return re.sub(r":\d+$", "", authority_of(url))


def site_of(url: str) -> str:
    """The registered domain; host and port for an IP address or a name with no public suffix."""
    return _site(authority_of(url))


@lru_cache(maxsize=1 << 12)
def _site(authority: str) -> str:
    has_login = "@" in authority  # belongs to no site, so that it is never fetched
    return authority if has_login else registered_domain(authority) or authority


def registered_domain(authority: str) -> str:
    return _extractor()(authority).top_domain_under_public_suffix


@cache
def _extractor() -> TLDExtract:
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
