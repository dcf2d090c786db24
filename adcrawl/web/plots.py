"""The points of small SVG line plots, in a box of 100 by 100."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any


def line(points: Sequence[Sequence[float]], floor: float = 0) -> str:
    left, right, top = points[0][0], points[-1][0], max(y for _, y in points)
    width, height = right - left or 1, top - floor or 1
    return " ".join(
        f"{(x - left) * 100 / width:.1f},{97 - (y - floor) * 94 / height:.1f}" for x, y in points
    )


def prices(history: Sequence[dict[str, Any]]) -> str:
    """As steps, of those in the last one's currency."""
    same = [it for it in history if it["currency"] == history[-1]["currency"]]
    times = [datetime.fromisoformat(it["at"]).timestamp() for it in same]
    times.append(times[-1] + (times[-1] - times[0]) / 3 + 1)
    steps = [(time, it["price"]) for n, it in enumerate(same) for time in times[n : n + 2]]
    return line(steps, min(it["price"] for it in same))
