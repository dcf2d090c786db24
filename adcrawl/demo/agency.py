"""The pages of the made-up agency: homes, and the agents and articles that are not homes."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from adcrawl.demo.server import Pages, Reply

PAGE_SIZE = 10
_STREETS = ("Mill Lane", "Orchard Road", "Church Street", "Quay Terrace", "Beacon Avenue")
_TOWNS = ("Alderwick", "Brackenford", "Coldharbour")
_KINDS = ("cottage", "apartment", "terraced house", "bungalow", "detached house")
_EXTRAS = ("Garden", "Garage", "Balcony", "Fireplace", "Central heating", "Double glazing")
_BRANCHES = ("north", "south", "east", "west", "harbour", "market")
_ARTICLES = (
    "How to get your home ready for viewings",
    "What a survey can and cannot tell you",
    "Five questions to ask before you make an offer",
    "Why spring is not always the best time to sell",
    "A short guide to moving day",
    "Our year in review",
)
_PROSE = (
    "Most people move only a few times in their lives, so it pays to plan early and to ask for "
    "advice. Think about what matters most to you, write it down, and come back to that list "
    "whenever a decision feels hard. A little patience at the start saves weeks later on."
)
_STYLE = """body{font:16px/1.5 system-ui;max-width:60rem;margin:auto;padding:1rem}
nav a,.pager a{margin-right:1rem}.cards{display:grid;gap:1rem;padding:0;list-style:none;
grid-template-columns:repeat(auto-fill,minmax(15rem,1fr))}img{width:100%;max-width:20rem}"""
_PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20"><path fill="#cde"
d="M0 0h30v20H0z"/><path fill="#567" d="M8 17v-7l7-6 7 6v7z"/></svg>"""


@dataclass(frozen=True)
class Home:
    number: int
    kind: str
    address: str
    price: int
    bedrooms: int
    area: int
    extras: tuple[str, ...]
    branch: str

    @classmethod
    def numbered(cls, number: int) -> "Home":
        chance = random.Random(number)
        bedrooms = chance.randint(1, 5)
        return cls(
            number=number,
            kind=chance.choice(_KINDS),
            address=f"{number} {chance.choice(_STREETS)}, {chance.choice(_TOWNS)}",
            price=bedrooms * 90_000 + chance.randint(10, 120) * 1000,
            bedrooms=bedrooms,
            area=bedrooms * 25 + chance.randint(15, 40),
            extras=tuple(chance.sample(_EXTRAS, 3)),
            branch=chance.choice(_BRANCHES),
        )

    @property
    def title(self) -> str:
        return f"{self.bedrooms} bedroom {self.kind} for sale, {self.address}"


def slug_path(home: Home) -> str:
    return f"/homes/{_slug(home.address)}"


def agency(homes: int = 48, path_of: Callable[[Home], str] = slug_path) -> Pages:
    return agency_of([Home.numbered(number) for number in range(1, homes + 1)], path_of)


def agency_of(stock: list[Home], path_of: Callable[[Home], str] = slug_path) -> Pages:
    homes = len(stock)
    last = max(-(-homes // PAGE_SIZE), 1)
    pages: Pages = {
        "/": layout("Homes by the sea", f"<p>{_PROSE}</p>{cards(stock[:3], path_of)}"),
        "/picture.svg": Reply(_PICTURE, headers={"Content-Type": "image/svg+xml"}),
        "/robots.txt": Reply(
            "User-agent: *\nDisallow: /account/\n", headers={"Content-Type": "text/plain"}
        ),
        "/about": layout("About us", f"<p>{_PROSE}</p>" * 2),
        "/contact": layout(
            "Contact us", '<form method="post"><input name="email"><textarea></textarea></form>'
        ),
        "/advice": _index("Advice", {f"/advice/{_slug(title)}": title for title in _ARTICLES}),
        "/branches": _index("Our branches", {f"/branches/{b}": b.title() for b in _BRANCHES}),
    }
    for page in range(1, last + 1):
        shown = cards(stock[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], path_of)
        body = f"<p>{homes} results</p>{shown}{pager(page, last)}"
        pages[_results_path(page)] = layout("Homes for sale", body)
    for place, home in enumerate(stock):
        pages[path_of(home)] = detail(home, cards(stock[place + 1 : place + 4], path_of))
    for title in _ARTICLES:
        article = f'<p class="byline">Posted on <time>3 May 2024</time></p>{f"<p>{_PROSE}</p>" * 5}'
        pages[f"/advice/{_slug(title)}"] = layout(
            title, f'<article class="post">{article}</article>'
        )
    for branch in _BRANCHES:
        body = f'<section class="branch"><p>{_PROSE}</p><p>Open Monday to Saturday.</p></section>'
        pages[f"/branches/{branch}"] = layout(f"The {branch} branch", body)
    return pages


def layout(title: str, body: str) -> str:
    return f"""<!doctype html><html lang="en"><meta charset="utf-8">
<title>{title} | Example Estates</title><style>{_STYLE}</style>
<header><nav><a href="/">Example Estates</a> <a href="/for-sale">For sale</a>
<a href="/branches">Branches</a> <a href="/advice">Advice</a> <a href="/about">About</a>
<a href="/contact">Contact</a></nav></header>
<main><h1>{title}</h1>{body}</main><footer>A made-up agency, for trying adcrawl.</footer></html>"""


def cards(homes: list[Home], path_of: Callable[[Home], str] = slug_path) -> str:
    items = "".join(
        f"""<li class="card"><a href="{path_of(home)}"><img src="/picture.svg" alt=""></a>
<h3><a href="{path_of(home)}">{home.title}</a></h3><p class="price">£{home.price:,}</p>
<p>{home.bedrooms} beds, {home.area} m²</p>
<p class="more"><a href="/branches/{home.branch}">{home.branch.title()} branch</a>
<a href="/account/save?home={home.number}">Save</a></p></li>"""
        for home in homes
    )
    return f'<ul class="cards">{items}</ul>'


def detail(home: Home, similar: str = "") -> str:
    pictures = '<img src="/picture.svg" alt="">' * 3
    extras = "".join(f"<li>{extra}</li>" for extra in home.extras)
    body = f"""<div class="gallery">{pictures}</div><p class="asking">£{home.price:,}</p>
<dl class="facts"><dt>Bedrooms</dt><dd>{home.bedrooms}</dd><dt>Bathrooms</dt>
<dd>{1 + home.bedrooms // 3}</dd><dt>Floor area</dt><dd>{home.area} m²</dd>
<dt>Property type</dt><dd>{home.kind}</dd><dt>Reference</dt><dd>EE{1000 + home.number}</dd></dl>
<section class="description"><h2>Description</h2><p>A bright {home.kind} at {home.address}, with
a fitted kitchen and a living room that faces south, a short walk from the shops.</p>
<ul class="extras">{extras}</ul></section><aside><h2>Similar homes</h2>{similar}</aside>"""
    return layout(home.title, body)


def _index(title: str, links: dict[str, str]) -> str:
    items = "".join(
        f'<li class="teaser"><h2><a href="{path}">{name}</a></h2><p>{_PROSE[:110]}</p></li>'
        for path, name in links.items()
    )
    return layout(title, f'<ul class="teasers">{items}</ul>')


def pager(page: int, last: int) -> str:
    previous = f'<a href="{_results_path(page - 1)}">Previous</a>' if page > 1 else ""
    following = f'<a href="{_results_path(page + 1)}">Next</a>' if page < last else ""
    return f'<p class="pager">{previous}{following}</p>'


def _results_path(page: int) -> str:
    return "/for-sale" if page == 1 else f"/for-sale?page={page}"


def _slug(text: str) -> str:
    return "-".join(text.lower().replace(",", "").split())
