import pytest

from adcrawl.frontier.identity import site_of, url_key
from adcrawl.frontier.link import Rank
from adcrawl.frontier.order import BreadthFirst, FixedPriorities, Learned
from adcrawl.frontier.queue import Frontier
from adcrawl.frontier.scope import Scope, default_scope

HOME = "https://example.com/"


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("https://example.com/a?x=1&y=2", "http://www.example.com/a?y=2&x=1&utm_source=z", True),
        ("https://example.com/a/", "https://example.com/a/index.html", True),
        ("https://example.com/p/aB", "https://example.com/p/Ab", False),
        ("https://example.com/a", "https://example.com/a/", False),
        ("https://example.com/?id=1", "https://example.com/?id=2", False),
    ],
)
def test_url_identity(one, other, is_same):
    assert (url_key(one) == url_key(other)) is is_same


@pytest.mark.parametrize(
    ("url", "site", "scope"),
    [
        ("https://www.example.co.uk/index.php", "example.co.uk", "site"),
        ("https://shop.example.com/", "example.com", "section"),
        ("https://example.com/agent/42", "example.com", "section"),
        ("https://someone.github.io/", "someone.github.io", "site"),
        ("http://127.0.0.1:8000/", "127.0.0.1:8000", "site"),
        ("http://example.com:8000/", "example.com", "site"),
        ("http://intranet:81/", "intranet:81", "site"),
    ],
)
def test_site_and_default_scope(url, site, scope):
    assert (site_of(url), default_scope(url)) == (site, scope)


def test_a_login_in_a_link_is_out_of_scope():
    assert not Scope([HOME], "site").allows("https://me@example.com/")


@pytest.mark.parametrize("order", [FixedPriorities, Learned])
def test_items_go_first_and_patterns_take_turns(order):
    frontier = Frontier(Scope([HOME], "site"), 100, order())
    for path in [*(f"blog/post-{n}-of-many" for n in range(20)), "list", "item"]:
        frontier.add(HOME + path, 1)
    frontier.add(HOME + "item", 1, Rank.ITEM)
    order = [link.url.removeprefix(HOME) for link in iter(frontier.pop, None)]
    assert (len(order), order[0]) == (22, "item")
    assert order.index("list") < 4


def test_a_link_that_was_too_deep_comes_back_by_a_shorter_way():
    frontier = Frontier(Scope([HOME], "site"), 100, Learned())
    link = frontier.add(HOME + "a", 5)
    frontier.refuse(frontier.pop())
    frontier.add(HOME + "a", 5)
    assert not frontier
    frontier.add(HOME + "a", 2)
    assert (frontier.pop(), link.depth) == (link, 2)


def test_a_shorter_way_may_turn_up_while_a_link_is_being_refused():
    frontier = Frontier(Scope([HOME], "site"), 100, Learned())
    frontier.add(HOME + "a", 5)
    link = frontier.pop()
    frontier.add(HOME + "a", 2)
    frontier.refuse(link)
    assert frontier.pop() is link


def test_no_link_is_lost_when_tokens_are_found_at_two_places():
    frontier = Frontier(Scope(["http://a.com/"], "site"), 100, BreadthFirst())
    tokens = (f"{n:04}abcdef12" for n in range(99))
    for _ in range(2):
        frontier.add(f"http://a.com/homes/1;s={next(tokens)}", 1)
    for page in ("homes/2", "homes/3", "about", "contact"):
        for _ in range(2):
            frontier.twin(f"http://a.com/{page};s={next(tokens)}", (page,), page)
    assert len(frontier.aliases.idle) == 2
    assert [bool(frontier.pop()) for _ in range(2)] == [True, False]
