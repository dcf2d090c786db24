import pytest
from hypothesis import given
from hypothesis import strategies as st

from adcrawl.demo.agency import Home, agency, cards, detail, slug_path
from adcrawl.page import read_page
from adcrawl.page.markup import robots_directives
from adcrawl.sites.reading import read

URL = "https://example.com/list/"
HOMES = [Home.numbered(n) for n in range(1, 9)]


def test_links_resolve_as_in_a_browser():
    hrefs = [
        " a b ",
        "../c#top",
        "//other.example/d",
        "http://[bad",
        "mailto:x@y",
        "e.pdf",
        "#",
        "a b",
    ]
    page = read_page(URL, '<base href="/x/y/">' + "".join(f'<a href="{h}">.</a>' for h in hrefs))
    assert tuple(page.links) == (
        "https://example.com/x/y/a%20b",
        "https://example.com/x/c",
        "https://other.example/d",
    )


def test_an_unclosed_frame_in_noscript_swallows_nothing():
    page = read_page(URL, '<body><noscript><iframe src="x"/></noscript><a href="/a">a</a>')
    assert tuple(page.links) == ("https://example.com/a",)


def test_the_links_of_dropdown_menus_are_kept():
    items = "".join(f'<li><a href="/{n}">{n}</a>' for n in "abc")
    assert len(read_page(URL, f"<nav><ul><li>More<ul>{items}</ul></ul></nav>").links) == 3


def test_own_text_is_without_menus_and_other_items():
    page = read_page(URL, detail(HOMES[0], cards(HOMES[1:4])))
    own = "".join(page.text[start:stop] for start, stop in page.own)
    assert HOMES[0].address in own
    assert HOMES[1].address not in own
    assert "Contact" not in own


def test_a_cards_agent_print_view_and_favourite_are_not_its_item(judge):
    html = agency()["/for-sale"].replace("Save</a>", 'Save</a> <a href="/print/X">Print</a>')
    for number in range(10):
        html = html.replace("/print/X", f"/print/{number}", 1)
    expected = [f"https://example.com{slug_path(Home.numbered(n))}" for n in range(1, 11)]
    assert read(URL, html, judge).detail_links == expected


def test_the_columns_of_a_table_are_groups_of_their_own():
    rows = "".join(
        f'<tr><td><a href="/job/{n}">Job</a><td><a href="/firm/{n}">Firm</a>' for n in range(5)
    )
    groups = read_page(URL, f"<table>{rows}</table>").groups
    assert sorted({card.url.split("/")[3] for card in group.cards}.pop() for group in groups) == [
        "firm",
        "job",
    ]


@pytest.mark.parametrize(
    ("here", "html", "expected"),
    [
        ("", '<link rel="next" href="?page=2">', "?page=2"),
        ("", '<a href="page/2/">Следующая</a>', "page/2/"),
        ("?p=2", '<p><a href="?p=1">1</a> 2 <a href="?p=3">3</a> <a href="?p=4">4</a>', "?p=3"),
        ("", '<p>1 <a href="?from=20">2</a> <a href="?from=40">3</a>', "?from=20"),
        ("?p=3", '<p><a href="?p=1">1</a> <a href="?p=2">2</a> 3', None),
        ("a-home", '<a href="another-fine-home">Next</a>', None),
        ("", '<p><a href="2023/">2023</a> <a href="2024/">2024</a>', None),
    ],
)
def test_the_next_page(here, html, expected):
    assert read_page(URL + here, html).pager.next_page == (expected and URL + expected)


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ("<input name=q>", "search"),
        ("<input name=user><input type=password>", "login"),
        ("<input name=email>", "newsletter"),
        ("<input name=name><textarea></textarea>", "contact"),
        ("<input name=quantity type=number>", "basket"),
    ],
)
def test_form_types(fields, kind):
    assert [form.type for form in read_page(URL, f"<form method=post>{fields}</form>").forms] == [
        kind
    ]


@pytest.mark.parametrize(
    ("value", "bars"),
    [
        ("NOINDEX, follow", True),
        ("max-snippet: 20, noindex", True),
        ("adcrawl: none", True),
        ("otherbot: nofollow, noindex", False),
        ("max-image-preview:none", False),
    ],
)
def test_robots_directives(value, bars):
    assert ("noindex" in robots_directives(value)) is bars


PARTS = [
    *(
        f"<{tag}>"
        for tag in ("div", "li", "nav", "h1", "form", "select", "table", "svg", "frameset")
    ),
    *("</div>", "</a>", "<img>", "<!-- -->", "<?x?>", "<a href>", "<p class>", "<meta name>"),
    *(f'<a href="{href}">' for href in ("/a/1", "/a/2", "?p=2", "b", "//[", "http://x.example")),
    *("2", "Next", "€ 1.200", "3 beds", "İ", "\0", "\ud800", "<base href=x:>", "<input type>"),
]


@given(st.lists(st.sampled_from(PARTS), max_size=40))
def test_any_markup_can_be_read_and_judged(judge, parts):
    reading = read(URL, "".join(parts).encode(errors="replace"), judge)
    page = reading.page
    assert 0 <= reading.seen.opinion.detail <= 1
    assert set(reading.detail_links) <= set(page.links)
    assert all(0 <= start < stop <= len(page.text) for start, stop in page.own)
