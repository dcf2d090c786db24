"""What the app shows, kept up to date in the background."""

import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from adcrawl.classify.judge import Brief
from adcrawl.errors import InputError
from adcrawl.fleet.shelf import Shelf
from adcrawl.search.index import Index
from adcrawl.sites import corrections
from adcrawl.sites.archive import Busy, StoredSite, site_files
from adcrawl.store import STORE_ERRORS

LEAST_REST, REST_A_SECOND = 2, 4
"""In seconds, so that keeping up takes at most a fifth of a core from a crawl."""


class Library:
    def __init__(
        self, index: Index, store: Path | None, brief: Brief, shelf: Shelf | None = None
    ) -> None:
        """With no `store`, the index is of a feed. With a `shelf`, the store is its mirror."""
        self._shelf = shelf
        self.index, self.store, self._brief = index, store, brief
        self.troubles: list[str] = []
        self._working = threading.Lock()

    def sites(self) -> dict[str, StoredSite]:
        paths = site_files(self.store) if self.store else []
        return {f"{path.parent.name}/{path.stem}": StoredSite(path) for path in paths}

    def start(self) -> None:
        self.update()
        threading.Thread(target=self._keep_up, daemon=True).start()

    def correct(self, site: StoredSite, key: str, label: str | None) -> None:
        posted = corrections.post(site.path, key, label)
        if self._shelf:
            self._shelf.put(posted, posted.relative_to(self._shelf.mirror).as_posix())
        self.update()

    def update(self) -> None:
        with self._working:
            troubles = []
            if self._shelf:
                self._shelf.update_mirror()
            for site in (it for it in self.sites().values() if corrections.waiting(it.path)):
                try:
                    with suppress(Busy):
                        site.relabel(self._brief, datetime.now(UTC))
                except (*STORE_ERRORS, InputError) as error:
                    troubles.append(f"cannot correct {site.origin.name}: {error}")
            self.troubles = troubles + self.index.refresh()

    def _keep_up(self) -> None:
        worked = 0.0
        while True:
            time.sleep(LEAST_REST + REST_A_SECOND * worked)
            began = time.monotonic()
            try:
                self.update()
            except Exception as error:  # it is shown on every page, and may pass
                self.troubles = [str(error)]
            worked = time.monotonic() - began
