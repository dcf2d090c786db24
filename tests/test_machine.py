"""The state machine, on made-up observations."""

import json

from adcrawl.classify.general import Opinion
from adcrawl.discovery.evidence import Observation, Referral
from adcrawl.discovery.machine import MAX_SAMPLE, Machine, State
from adcrawl.page.template import distinct, hashed

FAMILIAR = {"cars", "jobs"}


def page(kind, number, detail, topic=1.0, vertical="cars"):
    tokens = distinct(hashed(["frame", str(vertical), *(f"{kind}{n}" for n in range(12))]))
    return Observation(
        f"{kind}/{number}", f"/{kind}/*", tokens, Opinion(detail, 0, topic, vertical)
    )


def feed(machine, pages, score=0.0):
    for one in pages:
        machine.refer(Referral(score, one.pattern), [one.key])
    machine.replay(pages)


def test_pages_are_held_until_there_are_five_of_each_kind():
    machine = Machine("cars", FAMILIAR)
    feed(machine, [page("post", n, 0.02) for n in range(5)])
    assert machine.state is State.EXPLORING
    feed(machine, [page("car", n, 0.9) for n in range(4)], score=0.9)
    assert machine.state is State.SAMPLING
    assert machine.label(page("car", 0, 0.9)) is None
    feed(machine, [page("car", 4, 0.9)], score=0.9)
    assert machine.state is State.TRAINED
    assert machine.label(page("car", 99, 0.01))[:3:2] == ("detail", "site_model")
    assert machine.label(page("post", 99, 0.99)).label == "other"
    assert {name: verdict.accepted for name, verdict in machine.clusters.items()} == {
        "/car/*": True,
        "/post/*": False,
    }


def test_one_misleading_page_does_not_make_a_catalogue():
    machine = Machine("cars", FAMILIAR)
    posts = [page("post", n, 0.9 if n == 3 else 0.03) for n in range(12)]
    feed(machine, posts)
    machine.finish()
    assert machine.state is State.FALLBACK
    assert {machine.label(post).label for post in posts} == {"other"}


def test_one_template_for_two_verticals():
    machine = Machine("cars", FAMILIAR)
    cars = [page("advert", n, 0.95) for n in range(10)]
    homes = [page("advert", n, 0.6, topic=0.01, vertical="real_estate") for n in range(10, 30)]
    feed(machine, [page("post", n, 0.02) for n in range(5)])
    feed(machine, cars + homes, score=0.9)
    machine.finish()
    assert [machine.label(one).label for one in cars + homes] == ["detail"] * 10 + ["other"] * 20


def test_auto_takes_the_main_catalogue():
    machine = Machine("auto", FAMILIAR)
    cars = [page("car", n, 0.95) for n in range(30)]
    jobs = [page("job", n, 0.95, vertical="jobs") for n in range(6)]
    feed(machine, jobs + cars, score=0.9)
    machine.finish()
    assert machine.label(cars[0])[::3] == ("detail", "cars")
    assert machine.label(jobs[0]).label == "other"


def test_a_catalogue_behind_a_great_many_other_pages():
    machine = Machine("cars", FAMILIAR)
    feed(machine, [page("post", n, 0.02) for n in range(MAX_SAMPLE + 50)])
    feed(machine, [page("car", n, 0.9) for n in range(8)], score=0.9)
    machine.finish()
    assert machine.label(page("car", 0, 0.9)).label == "detail"


def test_an_unfamiliar_vertical_gets_a_lower_bar_but_not_anothers_items():
    def labels(items):
        machine = Machine("boats", FAMILIAR)
        feed(machine, [page("post", n, 0.01, vertical=None) for n in range(6)])
        feed(machine, items, score=0.1)
        machine.finish()
        assert json.dumps(machine.clusters)
        return {machine.label(one).label for one in items}

    assert labels([page("boat", n, 0.12, vertical="boats") for n in range(12)]) == {"detail"}
    assert labels([page("car", n, 0.12, topic=0.35) for n in range(12)]) == {"other"}
