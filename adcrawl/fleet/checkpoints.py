"""The copies that a worker makes of a site's file, and the fence that keeps an old owner out.

Each owner claims the next number, and writes only under that. The highest number counts, so an
owner that comes back late overwrites nothing. All of it is kept apart by the edition of the site's
file that it started from, and so means nothing once that has been replaced.
"""

import secrets
import tempfile
from pathlib import Path

from adcrawl.fleet.shelf import Shelf
from adcrawl.store.file import copy_file, file_stamp


class Superseded(Exception):
    """Another worker has the site now."""


class Checkpoints:
    def __init__(self, shelf: Shelf, name: str, edition: str) -> None:
        """`name` is that of the site's file."""
        self._shelf, self._name, self._edition = shelf, name, edition
        self._folder = f"checkpoints/{name}/{edition or 'new'}"
        self._claim, self._count, self._stamp = "", 0, list[int]()

    def fetch(self, path: Path) -> bool:
        """The site's latest state. False if it has none yet."""
        copies = [it for it in self._shelf.names(self._folder) if it.endswith(".sqlite")]
        if copies or self._edition:
            self._shelf.get(copies[-1] if copies else self._name, path)
        return bool(copies or self._edition)

    def claim(self) -> None:
        last = max((int(Path(it).name[:6]) for it in self._shelf.names(self._folder)), default=0)
        self._claim = f"{self._folder}/{last + 1:06}-{secrets.token_hex(4)}"
        self._shelf.write(self._claim, "")

    def save(self, path: Path) -> None:
        """If the file has changed."""
        if (stamp := file_stamp(path)) == self._stamp:
            return
        names = self._shelf.names(self._folder)
        if self._claim not in names or not names[-1].startswith(self._claim):
            raise Superseded(self._name)
        self._count += 1
        with tempfile.TemporaryDirectory() as folder:
            copy_file(path, Path(folder, "copy"))
            self._shelf.put(Path(folder, "copy"), f"{self._claim}-{self._count:06}.sqlite")
        self._stamp = stamp
        for name in (it for it in names if it.endswith(".sqlite")):
            self._shelf.remove(name)

    def publish(self, path: Path) -> None:
        """As the site's file, unless something else has replaced that meanwhile."""
        if self._shelf.edition(self._name) != self._edition:
            raise Superseded(self._name)
        self._shelf.put(path, self._name)
        self._shelf.remove(f"checkpoints/{self._name}")
