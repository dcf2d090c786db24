"""Ontology files, the recogniser and the heuristics, with Xu and Embley's worked figures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adcrawl.errors import InputError
from adcrawl.verticals import load_catalogue
from adcrawl.verticals.fields import COMMON, Field
from adcrawl.verticals.heuristics import Heuristics
from adcrawl.verticals.ontology import Frame, numbered, parse_ontology
from adcrawl.verticals.recogniser import WINDOW, Recogniser

SHARED = {name: Field(name, "text") for name in COMMON}
# The participation constraints are those of the paper's Figure 5.
CARS = r"""
[objects]
year = {participation = "0:0.975:1", patterns = ['\b19\d\d\b', "'([5-9]\\d)\\b"]}
make = {participation = "0:0.925:1", values = "subaru, honda"}
model = {participation = "0:0.908:1", values = "accord, grand am, grand, am fm"}
mileage = {participation = "0:0.45:1", patterns = ['\b\d+k\b'], values = "# mi", keywords = "miles"}
price = {participation = "0:0.8:1", patterns = ['\b\d+k\b'], values = "$ #", keywords = "asking"}
feature = {participation = "0:2.1:*", values = "cruise, *roof, air cond*"}
phone = {participation = "0:1.15:*", patterns = ['\d{3}-\d{4}']}
"""
SAMPLES = {
    "year": "1998",
    "make": "Honda",
    "model": "Accord",
    "mileage": "45,000 mi",
    "price": "$1,900",
    "feature": "cruise",
    "phone": "555-0100",
}


def parse(text):
    return parse_ontology("own", text, "own.toml", {"date": Frame(values=("may #",))}, SHARED)


def values_in(text, ontology=CARS):
    ontologies = [parse(ontology)]
    matches, sets = Recogniser(ontologies).find(text), numbered(ontologies)
    rows = zip(matches.starts, matches.lengths, matches.values[:, 0], strict=True)
    return [(sets[n][1].name, text[start : start + length]) for start, length, n in rows if n]


def measures(text):
    ontologies = [parse(CARS)]
    matches = Recogniser(ontologies).find(text)
    return Heuristics(ontologies).measure(matches, matches.starts >= 0, len(text), 0)


@pytest.mark.parametrize(
    ("counts", "figure"), [((16, 10, 12, 6, 11, 29, 15), 0.996), ((6, 0, 0, 2, 8, 0, 11), 0.567)]
)
def test_expected_values_of_tables_1_and_2(counts, figure):
    text = "".join(f"{sample} and " * n for sample, n in zip(SAMPLES.values(), counts, strict=True))
    assert measures(text)["expected_values"] == pytest.approx(figure, abs=0.001)


def test_grouping_of_figure_6a():
    order = """year year make model  price year model year
               make model mileage year  model mileage price year"""
    text = " cruise and ".join(SAMPLES[name] for name in order.split())
    assert measures(text)["grouping"] == 0.875


def test_density_counts_no_character_twice():
    found = measures("asking only 18K for Honda")
    assert found["density"] == len("asking18KHonda") / 25
    assert (found["price density"], found["mileage density"]) == (len("asking18K") / 25, 0)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("asking only 23K", [("price", "23K")]),
        ("23K miles on it", [("mileage", "23K")]),
        ("asking 9K, has 23K miles", [("price", "9K"), ("mileage", "23K")]),
        ("a Grand Am", [("model", "Grand Am")]),  # subsumes "grand"
        ("$1998", [("price", "$1998")]),  # subsumes the year
        ("grand am fm", [("model", "grand am")]),  # overlaps "am fm"
        ("a '73 but not 73", [("year", "73")]),
        ("sunroof, air conditioning, hondas", [("feature", "roof"), ("feature", "air cond")]),
        ("İİ 12.500mi", [("mileage", "12.500mi")]),
    ],
)
def test_recognition_and_clashes(text, values):
    assert values_in(text) == values


def test_a_specialisation_needs_its_keyword():
    ontology = """[objects]
        birth = {participation = "0:1:1", specialises = "date", keywords = "born"}
        death = {participation = "0:1:1", specialises = "date", keywords = "died"}"""
    text = f"Born on May 3 and, after a long life, died May 9. {'So. ' * 30} Printed May 12."
    assert values_in(text, ontology) == [("birth", "May 3"), ("death", "May 9")]


@given(st.integers(WINDOW - 20, WINDOW + 220))
def test_a_pattern_is_found_once_wherever_it_stands(place):
    text = ("x " * WINDOW)[:place] + " 555-0100 " + "x " * 400
    assert values_in(text) == [("phone", "555-0100")]


@pytest.mark.parametrize("pattern", ["(a+)+b", "a*b|a"])
def test_a_ruinous_pattern_still_ends(pattern):
    ontology = f"[objects.x]\nparticipation = '0:1:*'\npatterns = ['{pattern}']"
    assert len(values_in("a" * 30_000, ontology)) in (0, 30_000)


@given(st.lists(st.sampled_from(["€", "$", "1", "000", " ", ".", "km", "m²", "beds", "万円", "İ"])))
def test_matches_lie_in_the_text_in_order_and_apart(parts):
    text = "".join(parts)
    matches = load_catalogue()[0].recogniser.find(text)
    edges = np.column_stack([matches.starts, matches.starts + matches.lengths]).ravel()
    assert (np.diff([0, *edges, len(text)]) >= 0).all()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("keywords = [", "own.toml: .* end of document"),
        ('keyword = "x"', "line 5: objects.b.keyword: unknown key"),
        ('frame = "cash"', "line 5: objects.b.frame: no shared frame 'cash'"),
        ("patterns = ['(?=x)']", "line 5: objects.b.patterns: .* is not RE2 syntax"),
        ("patterns = ['x*']", "line 5: objects.b.patterns: .* matches the empty text"),
        ('values.en = "a # b"', "line 5: objects.b.values.en: 'a # b'"),
        ('[objects.c]\nparticipation = "2:1:1"', "line 6: objects.c.participation: expected"),
    ],
)
def test_a_mistake_is_named_with_its_place(line, message):
    start = '[objects.a]\nparticipation = "0:1:1"\n[objects.b]\nparticipation = "0:1:1"\n'
    with pytest.raises(InputError, match=message):
        parse(start + line)
