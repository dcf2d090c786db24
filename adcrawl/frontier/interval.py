"""How long a site is left between passes: a feedback controller on its staleness (thesis, 3.1)."""

from math import exp
from typing import NamedTuple

SHORTEST, LONGEST = 1 / 24, 14.0
"""In days."""
INTEGRAL_GAIN, PROPORTIONAL_GAIN = 0.3, 0.1
WORST_ERROR = -4


class Interval(NamedTuple):
    """A PI controller. It works on the logarithm, since sites differ by orders of magnitude."""

    days: float = 1.0
    error: float = 0.0

    def after(self, elapsed: float, staleness: float, target: float) -> "Interval":
        """A pass, `elapsed` days after the last, found that share of the items out of date."""
        # A pass that comes early should find less, and tells less.
        waited = elapsed / self.days
        error = max((waited - staleness / target) / max(waited, 1), WORST_ERROR)
        step = INTEGRAL_GAIN * error + PROPORTIONAL_GAIN * (error - self.error)
        return Interval(min(max(self.days * exp(step), SHORTEST), LONGEST), error)
