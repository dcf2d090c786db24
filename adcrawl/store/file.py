"""Open a site's file, and bring one of an earlier release up to today's format."""

import json
import sqlite3
from contextlib import closing, suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

FORMAT_VERSION = 3


class StoreError(Exception):
    """A site's file cannot be used."""


STORE_ERRORS = (StoreError, sqlite3.Error, OSError)


def open_file(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path)
    db.row_factory = sqlite3.Row
    try:
        _prepare(db, path)
    except BaseException:
        db.close()
        raise
    return db


class File:
    def __init__(self, path: Path) -> None:
        self._db = db = open_file(path)
        self.commit, self.rollback = db.commit, db.rollback
        self.close = db.close
        """What has not been committed is dropped."""

    def fold(self) -> None:
        """Move what the write-ahead log holds into the file, and close that."""
        with closing(self._db) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def note(self, **facts: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in facts.items()]
        self._db.executemany("REPLACE INTO facts VALUES (?, ?)", rows)

    def fact(self, name: str) -> Any:
        return _fact(self._db, name)


def read_facts(path: Path, *names: str) -> list[Any]:
    """Without changing the file, which a crawl may be writing to."""
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
        _version(db, path)
        return [_fact(db, name) for name in names]


def file_stamp(path: Path) -> list[int]:
    """It differs once the file does, or its write-ahead log."""
    stamp = []
    for part in (path, Path(f"{path}-wal")):
        with suppress(FileNotFoundError):
            status = part.stat()
            stamp += [status.st_size, status.st_mtime_ns] if status.st_size else []
    return stamp


def copy_file(path: Path, target: Path) -> None:
    """As it was at one moment, though a crawl may be writing to it."""
    with closing(open_file(path)) as db, closing(sqlite3.connect(target)) as copy:
        db.backup(copy)


def _fact(db: sqlite3.Connection, name: str) -> Any:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row and json.loads(row[0])


def _version(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise StoreError(f"{path} was written by a newer release of adcrawl")
    return version


def _steps(version: int) -> str:
    folder = files("adcrawl.store") / "formats"
    return "".join((folder / f"{n + 1}.sql").read_text() for n in range(version, FORMAT_VERSION))


@cache
def _schema() -> str:
    """What all the steps come to, which is far quicker to make than to take them."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(_steps(0))
        return "".join(f"{it};" for (it,) in db.execute("SELECT sql FROM sqlite_schema") if it)


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    version = _version(db, path)
    db.executescript(
        "PRAGMA page_size=16384; PRAGMA synchronous=NORMAL; PRAGMA journal_mode=WAL;"
        "PRAGMA foreign_keys=ON"
    )
    if version < FORMAT_VERSION:
        steps = _steps(version) if version else _schema()
        try:
            db.executescript(
                f"BEGIN IMMEDIATE; {steps} PRAGMA user_version={FORMAT_VERSION}; COMMIT"
            )
        except sqlite3.OperationalError:
            db.rollback()
            if _version(db, path) < FORMAT_VERSION:  # else another process was quicker
                raise
