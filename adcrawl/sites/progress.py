"""How a pass went, request by request."""

MAX_POINTS = 200


class Progress:
    def __init__(self) -> None:
        self._curve: list[tuple[int, int]] = [(0, 0)]
        self._states: list[tuple[int, str, str]] = []
        self._last, self._step = (0, 0), 1

    def note(self, requests: int, items: int, state: str, time: str) -> None:
        self._last = requests, items
        if requests >= self._curve[-1][0] + self._step:
            self._curve.append(self._last)
        if len(self._curve) > MAX_POINTS:
            self._curve, self._step = self._curve[::2], self._step * 2
        if not self._states or self._states[-1][1] != state:
            self._states.append((requests, state, time))

    @property
    def fact(self) -> dict[str, object]:
        return {"curve": [*self._curve, self._last], "states": self._states}
