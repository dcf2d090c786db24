"""Simulate a year of visits to sites that change at different rates.

A job runs every hour and takes the sites that are due. Items change at random, and halfway through
the year a tenth of the sites become four times as busy. A pass costs a request for each ten items,
each change, and the sample.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from adcrawl.frontier.interval import Interval
from adcrawl.settings import ADC_REFRESH_PASSES
from adcrawl.sites.keeper import NEARLY_DUE
from adcrawl.sites.revisits import LEAST_ITEMS, LEAST_OTHERS

SITES, DAYS = 300, 365


class Outcome(NamedTuple):
    requests: float
    """A day."""
    staleness: float
    """The share of a site's items that are out of date, averaged over time."""


def simulate(
    number: int, control: Callable[[Interval, float, float], Interval], first: float
) -> Outcome:
    chance = np.random.default_rng(number)
    items, rate = int(10 ** chance.uniform(1.5, 3.5)), 10 ** chance.uniform(-2.7, -0.7)
    interval, day, requests, stale_days = Interval(first), 0.0, 0.0, 0.0
    while day < DAYS:
        elapsed = np.ceil(interval.days * NEARLY_DUE * 24) / 24
        load = elapsed * rate * (4 if number % 10 == 0 and day > DAYS / 2 else 1)
        changed = chance.binomial(items, -np.expm1(-load))
        stale_days += elapsed * (1 + np.expm1(-load) / load)
        requests += (
            items / 10 + changed + max(items / ADC_REFRESH_PASSES, LEAST_ITEMS) + LEAST_OTHERS
        )
        day += elapsed
        interval = control(interval, elapsed, changed / items)
    return Outcome(requests / day, stale_days / day)


def row(name: str, control: Callable[[Interval, float, float], Interval], first: float = 1) -> None:
    requests, staleness = np.array([simulate(n, control, first) for n in range(SITES)]).T
    print(
        f"| {name} | {requests.mean():.0f} | {staleness.mean():.1%}"
        f" | {np.quantile(staleness, 0.95):.1%} | {staleness.max():.1%} |"
    )


def main() -> None:
    print("| Interval | Requests a site and day | Stale, mean | 95th percentile | Worst site |")
    print("| --- | --- | --- | --- | --- |")
    for target in (0.02, 0.05, 0.1):
        row(f"Controller, {target}", lambda it, days, found, to=target: it.after(days, found, to))
    for days in (0.5, 1, 2):
        row(f"Every {days * 24:.0f} hours", lambda it, *_: it, days / NEARLY_DUE - 1e-9)


if __name__ == "__main__":
    main()
