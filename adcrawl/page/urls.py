"""Links as a browser resolves them, and the patterns that their addresses follow."""

import re
from functools import lru_cache
from typing import NamedTuple

from ada_url import join_url

MAX_URL_LENGTH = 2083

_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?|ico)$", re.I)
_FILE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|e?ps|epub|csv|txt|bib|ics|vcf|kml|css|js|json|xml|rss"
    r"|zip|rar|7z|t?gz|tar|exe|dmg|apk|iso|mp[34]|m4[av]|mov|avi|wmv|webm|ogg|wav|woff2?|ttf)$",
    re.I,
)
_INDEX = re.compile(r"/(?:index|default)\.\w{3,4}$", re.I)
_EXTENSION = re.compile(r"\.[a-z]{3,5}$", re.I)
_DIGITS = re.compile(r"\d+")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_NUMBERED_NAME = re.compile(r"[a-z]*[-_]?#", re.I)
_ID = re.compile(r"\d{5}|^\d+$|\d[a-f]+\d+[a-f]+\d", re.I)


class Address(NamedTuple):
    """What an absolute URL looks like."""

    host: str
    segments: tuple[str, ...]
    parameters: tuple[str, ...]
    pattern: str
    """The URL with what names one page left out, such as ``/homes/*`` or ``/view?id``."""
    has_id: bool
    has_number: bool
    """Or a query, which may hold a cursor."""
    words: int
    """How many words the last segment has."""
    is_picture: bool
    is_file: bool


def resolve(base: str, href: str) -> str | None:
    """The absolute web address of a link, without its fragment."""
    href = href.strip()
    if href.startswith(("http://", "https://")):
        base = "http://a/"
    elif href.startswith("/"):  # Menus repeat on every page, so make their cache key the same.
        base = base[: base.find("/", 8) + 1] or base
    return _join(base, href)


@lru_cache(maxsize=1 << 15)
def _join(base: str, href: str) -> str | None:
    try:
        url = join_url(base, href).partition("#")[0]
    except ValueError:
        return None
    is_web = url.startswith(("http://", "https://"))
    return url if is_web and len(url) <= MAX_URL_LENGTH else None


@lru_cache(maxsize=1 << 15)
def address(url: str) -> Address:
    """Describe a URL that `resolve` returned."""
    location, _, query = url.partition("://")[2].partition("?")
    host, slash, path = location.partition("/")
    path = slash + path
    bare = _ESCAPE.sub("x", _EXTENSION.sub("", _INDEX.sub("", path)))
    segments = tuple(filter(None, bare.split("/")))
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    parameters = tuple(sorted({name for name, _, _ in pairs}))
    return Address(
        host=host,
        segments=segments,
        parameters=parameters,
        pattern=_pattern(segments, parameters),
        has_id=any(map(_ID.search, (*segments[-2:], *(value for _, _, value in pairs[:1])))),
        has_number=bool(query or _DIGITS.search(bare)),
        words=len(re.findall(r"[^-_+.,]+", segments[-1])) if segments else 0,
        is_picture=bool(_PICTURE.search(path)),
        is_file=bool(_FILE.search(path)),
    )


def _pattern(segments: tuple[str, ...], parameters: tuple[str, ...]) -> str:
    parts = [_DIGITS.sub("#", segment) for segment in segments]
    for place, part in enumerate(parts):
        if place == len(parts) - 1:
            is_fixed = bool(parameters) and part.isalpha()  # a script that takes an id
        else:
            is_fixed = place < 2 and "#" not in part and part.count("-") < 3
        if not (is_fixed or _NUMBERED_NAME.fullmatch(part)):
            parts[place] = "*"
    return "/" + "/".join(parts) + ("?" + "&".join(parameters[:3]) if parameters else "")
