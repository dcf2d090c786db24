"""Parts for the small sites that the coverage tests crawl."""

from urllib.parse import parse_qsl

from adcrawl.demo.agency import Home, cards, detail, layout, slug_path


def stock(count):
    return [Home.numbered(number) for number in range(1, count + 1)]


def paths_of(homes, path_of=slug_path):
    return set(map(path_of, homes))


def unlisted(homes, home_page="<p>Welcome to our agency.</p>", path_of=slug_path):
    """A site with its homes' own pages, and no list of them yet."""
    return {"/": layout("Homes by the sea", home_page)} | {path_of(it): detail(it) for it in homes}


def results(homes, extra="", path_of=slug_path):
    return layout("Homes for sale", f"<p>Sort by price</p>{cards(homes, path_of)}{extra}")


def query_of(hit):
    return dict(parse_qsl(hit.body.decode() if hit.body else hit.path.partition("?")[2]))


def page_of(homes, number):
    return homes[(number - 1) * 10 : number * 10]
