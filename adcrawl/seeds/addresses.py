"""Web addresses as people type them."""

import re

from adcrawl.frontier.identity import authority_of, host_of, registered_domain
from adcrawl.page.urls import resolve

_LOCAL_NAME = re.compile(r"^localhost$|\.(?:localhost|test|example|invalid|local|internal|lan)$")
_IP_ADDRESS = re.compile(r"[\d.]+|\[.*\]")


def to_url(written: str) -> str:
    """Raises ValueError, with the reason."""
    text = written.strip().strip("<>'")
    if not text:
        raise ValueError("no address")
    scheme, has_scheme, rest = text.partition("://")
    typed_host = re.split(r"[/?#]", rest or text)[0]
    if "@" in typed_host:
        raise ValueError("an address with a login or an @ in its host is not crawled")
    if has_scheme and scheme.lower() not in ("http", "https"):
        raise ValueError(f"{written!r} is not an http or https address")
    url = resolve("http://a/", text if has_scheme else f"https://{text}")
    if not url or re.search(r"[\s,;|*\"]|^\.|\.\.", typed_host) or "\t" in text:
        raise ValueError(f"{written!r} is not a web address")
    if not (has_scheme or _is_surely_a_host(url, typed_host)):
        raise ValueError(f"{written!r} is not a domain or a web address")
    return url


def is_address(text: str) -> bool:
    try:
        return bool(to_url(text))
    except ValueError:
        return False


def split_addresses(text: str) -> list[str]:
    """Spaces and commas part two addresses, but for a comma in the path or query of one."""
    words: list[str] = []
    for chunk in text.split():
        first, *rest = re.split("([,;])", chunk)
        words.append(first)
        for comma, part in zip(rest[::2], rest[1::2], strict=True):
            is_inside = "/" in words[-1].rpartition("://")[2].rstrip("/")
            if part and is_inside and not is_address(part):
                words[-1] += comma + part
            else:
                words.append(part)
    return list(filter(None, words))


def _is_surely_a_host(url: str, typed: str) -> bool:
    host = host_of(url)
    if _IP_ADDRESS.fullmatch(host):
        return typed.lower().startswith(host)  # a browser reads "1.5" as an IP address too
    has_port = host != authority_of(url)
    return has_port or bool(registered_domain(host) or _LOCAL_NAME.search(host))
