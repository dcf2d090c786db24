"""Two made-up agencies with pictures, on two days: something to search and review."""

import re
from dataclasses import replace

from adcrawl.demo.agency import Home, agency_of
from adcrawl.demo.server import Hit, Pages, Reply

_PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 36">
<path fill="hsl({sky} 55% 85%)" d="M0 0h64v36H0z"/><circle cx="{sun}" cy="8" r="3.5" fill="#fff9"/>
<path fill="hsl({grass} 30% 58%)" d="M0 28q20-5 64 0v8H0z"/><g transform="translate({left})">
<path fill="hsl({wall} 40% 93%)" d="M0 17h22v14H0z"/><path fill="hsl({wall} 35% 38%)"
d="m-2 17 5-7h16l5 7zM9 23h4v8H9z"/><path fill="#8ab" d="M3 21h4v4H3zM15 21h4v4h-4z"/></g></svg>"""


def market(day: int) -> list[Pages]:
    """The agencies share some homes. On the second day some are new, cheaper or sold."""
    homes = [Home.numbered(n) for n in range(1, 61) if n % 9 != (4 if day > 1 else 7)]
    if day > 1:
        homes = [replace(it, price=it.price - 15_000 * (it.number % 5 == 2)) for it in homes]
    return [
        _pictured(agency_of([it for it in homes if it.number in its]))
        for its in (range(46), range(40, 61))
    ]


def _pictured(pages: Pages) -> Pages:
    for path, page in pages.items():
        if isinstance(page, str) and (home := re.match(r"/homes/(\d+)", path)):
            pages[path] = page.replace("/picture.svg", f"/pictures/{home[1]}", 1)
    return pages | {"*": _picture}


def _picture(hit: Hit) -> Reply:
    if not (found := re.fullmatch(r"/pictures/(\d+)", hit.path)):
        return Reply("<h1>Not found</h1>", 404)
    n = int(found[1])
    looks = {"sky": 180 + n * 17 % 60, "grass": 80 + n * 13 % 60, "wall": n * 47 % 360}
    drawing = _PICTURE.format(sun=6 + n * 23 % 50, left=10 + n * 7 % 24, **looks)
    return Reply(drawing, headers={"Content-Type": "image/svg+xml"})
