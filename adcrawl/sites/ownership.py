"""Who has a site, and whether its last pass has reached a feed."""

from contextlib import ExitStack, closing
from pathlib import Path

from filelock import FileLock, Timeout

from adcrawl.sites.passes import Pass
from adcrawl.store import SiteStore

TAKEN = "another run is crawling it"


def take_lock(path: Path, resources: ExitStack) -> bool:
    """One lock covers all of a site's files; the jobs of one run share it."""
    try:
        resources.enter_context(FileLock(path.with_name("lock"), timeout=0, is_singleton=True))
    except Timeout:
        return False
    return True


def delivery_note(run: str) -> str:
    """The file in the store that says that a fleet has written that run's feed."""
    return f"runs/{run}.delivered"


def is_delivered(store: SiteStore, path: Path) -> bool:
    """Its last pass is in a feed, which the next pass's `change` will be against."""
    last = Pass.of(store.fact("last_pass"))
    is_noted = last.is_ended and (path.parents[2] / delivery_note(last.run)).exists()
    return is_noted or bool(store.fact("delivered") == last.number)


def mark_delivered(path: Path, number: int) -> None:
    with closing(SiteStore(path)) as store:
        store.note(delivered=number)
        store.commit()
