"""What earlier releases stored opens whole."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from importlib.resources import files

import pytest
from sites import stock

from adcrawl.demo.agency import agency_of, slug_path

DROPPED = {"content_digest": "body_digest", "reported_digest": "body_digest || label"}


def write_as_format(version, path):
    newer = path.rename(path.with_suffix(".newer"))
    with closing(sqlite3.connect(path)) as db:
        for step in range(1, version + 1):
            db.executescript((files("adcrawl.store") / "formats" / f"{step}.sql").read_text())
        db.execute("ATTACH ? AS newer", [str(newer)])
        for table in ("pages", "contents", "model"):
            columns = [row[1] for row in db.execute(f"PRAGMA main.table_info({table})")]
            values = ", ".join(DROPPED.get(name, name) for name in columns)
            db.execute(
                f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM newer.{table}"
            )
        if version == 1:
            db.execute("UPDATE pages SET record = json_object('title', record ->> 'title')")
        db.executescript(f"UPDATE contents SET edition = 'old'; PRAGMA user_version = {version}")


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_store_opens_whole_and_carries_on(adcrawl, site, version):
    def kept(run):
        return [
            [x[k] for k in ("url", "site", "id", "label", "first_seen", "record")]
            for x in run.lines
        ]

    homes = stock(20)
    served = site(agency_of(homes))
    first = adcrawl.crawl(served.origin)
    write_as_format(version, next(adcrawl.store.rglob("*.sqlite")))
    assert kept(adcrawl.export()) == kept(first)
    served.pages = {}
    offline = adcrawl.crawl(served.origin)
    assert (kept(offline), offline.changes()) == (kept(first), {})
    served.pages = agency_of([replace(homes[0], price=99_500), *homes[1:]])
    run = adcrawl.crawl(served.origin)
    assert run.changes() == {slug_path(homes[0]): "changed"}
    assert len(run.line(slug_path(homes[0]))["price_history"]) == 2
