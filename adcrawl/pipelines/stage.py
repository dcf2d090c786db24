"""A pipeline stage that holds pages in the store, and sends their lines on later."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable

from adcrawl.store.lines import Line


class Stage(ABC):
    release: Callable[[Line], Awaitable[None]]
    """Sends a line through the later stages to the feeds. The item processor provides it."""

    @abstractmethod
    async def drain(self) -> None:
        """The run ends: release all that is left."""
