"""One site's file."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from adcrawl.classify.general import Opinion
from adcrawl.classify.site import SiteModel
from adcrawl.discovery.evidence import Observation, Referral
from adcrawl.discovery.machine import Verdict
from adcrawl.page.urls import address
from adcrawl.store.file import open_file
from adcrawl.store.records import RecordStore
from adcrawl.store.values import Fetched, Past, digest, unpack

BATCH = 25
"""Pages to a transaction: the most that a hard kill can cost."""


class SiteStore:
    def __init__(self, path: Path, in_scope: Callable[[str], bool] = bool) -> None:
        """Stored pages that are not `in_scope` any more stay, but are left out of the feed."""
        self._db = open_file(path)
        self._db.create_function("in_scope", 1, in_scope)
        self._unsaved = 0
        self.records = RecordStore(self._db)

    def close(self) -> None:
        try:
            self._db.commit()
        finally:
            self._db.close()

    def put(self, page: Fetched, seen: Observation, edition: str, verdict: Verdict | None) -> None:
        """With no verdict, a new page is held and a known one keeps its label."""
        values = {
            **page._asdict(),
            **page.content._asdict(),
            **(verdict._asdict() if verdict else dict.fromkeys(Verdict._fields)),
            "key": seen.key,
            "search_relevant": bool(page.search and page.search.looks_relevant),
            "search_key": page.search and page.search.key,
            "id": digest(f"{seen.key} {page.fetched_at}".encode()),
            "record": json.dumps({"title": page.content.heading} if page.content.heading else {}),
        }
        (number,) = self._db.execute(_UPSERT, values).fetchone()
        self._db.execute(
            "REPLACE INTO contents VALUES (?, ?, ?, ?, ?, ?)",
            (number, edition, *_encoded(seen), page.content.html),
        )
        self.records.put(number, page)
        self._db.execute("DELETE FROM translations WHERE number = ?", (number,))
        pairs = [(number, key) for key in page.content.translations]
        self._db.executemany("INSERT INTO translations VALUES (?, ?)", pairs)
        self._unsaved += 1
        if self._unsaved >= BATCH:
            self._db.commit()
            self._unsaved = 0

    def past(self, key: str) -> Past | None:
        row = self._db.execute(
            "SELECT title, heading, label, gone_at, opinion FROM pages JOIN contents USING (number)"
            " WHERE key = ?",
            (key,),
        ).fetchone()
        if row is None:
            return None
        name = row["title"], row["heading"]
        detail = Opinion(*json.loads(row["opinion"])).detail
        return Past(name, row["label"] == "detail", bool(row["gone_at"]), detail)

    def merge(self, old: str, new: str) -> bool:
        """`old` redirects to `new`. With the same name it is one page, and hands on its past."""
        before, after = self.past(old), self.past(new)
        if not before or not after or before.name != after.name:
            return False
        self._db.execute(
            "UPDATE pages SET (id, first_seen, reported_digest) ="
            " (SELECT id, first_seen, reported_digest FROM pages WHERE key = ?)"
            " WHERE key = ? AND reported_digest IS NULL",
            (old, new),
        )
        self._db.execute("DELETE FROM pages WHERE key = ?", (old,))
        return True

    def join_translations(self) -> None:
        """Items that each name the other as a translation share the id of the first seen."""
        self._db.execute(_JOIN_TRANSLATIONS)

    def missed_before(self, keys: set[str]) -> set[str]:
        return keys & {row["key"] for row in self._db.execute("SELECT key FROM pages WHERE missed")}

    def mark_missed(self, keys: set[str]) -> None:
        self._db.executemany("UPDATE pages SET missed = 1 WHERE key = ?", [(key,) for key in keys])

    def remove(self, keys: set[str], now: str) -> None:
        """An item is remembered as gone; any other page is dropped."""
        rows = [{"key": key, "now": now} for key in keys]
        self._db.executemany("DELETE FROM pages WHERE key = :key AND label IS NOT 'detail'", rows)
        self._db.executemany("UPDATE pages SET gone_at = :now WHERE key = :key", rows)

    def needs_labels(self, edition: str) -> bool:
        """Is any page held, without its record, or labelled by another edition of the models?"""
        query = (
            "SELECT 1 FROM pages JOIN contents USING (number) WHERE label IS NULL OR edition != ?"
            " OR (label = 'detail' AND gone_at IS NULL AND extracted_by IS NULL)"
        )
        return bool(self._db.execute(query, (edition,)).fetchone())

    def live(self) -> list[tuple[str, int, str, Referral]]:
        """The address, depth, key and referral of each page that is not gone."""
        rows = self._db.execute(
            "SELECT url, depth, key, cluster_score, cluster FROM pages WHERE gone_at IS NULL"
        )
        return [(url, depth, key, Referral(score, name)) for url, depth, key, score, name in rows]

    def observations(self) -> Iterator[Observation]:
        rows = self._db.execute(
            "SELECT key, url, opinion, lists, tokens FROM pages JOIN contents USING (number)"
            " WHERE gone_at IS NULL ORDER BY number"
        )
        for key, url, opinion, lists, tokens in rows:
            pattern = address(url).pattern
            yield Observation(
                key, pattern, np.frombuffer(tokens, "<u4"), Opinion(*json.loads(opinion)), lists
            )

    def reread(self, edition: str, observe: Callable[[str, bytes], Observation]) -> None:
        """Read again, from URL and HTML, each page that another edition of the models read."""
        stale = self._db.execute(
            "SELECT number, url FROM pages JOIN contents USING (number) WHERE edition != ?",
            (edition,),
        )
        for number, url in stale.fetchall():
            (html,) = self._db.execute(
                "SELECT html FROM contents WHERE number = ?", (number,)
            ).fetchone()
            self._db.execute("DELETE FROM clues WHERE number = ?", (number,))
            self._db.execute(
                "UPDATE contents SET edition = ?, opinion = ?, lists = ?, tokens = ?"
                " WHERE number = ?",
                (edition, *_encoded(observe(url, unpack(html))), number),
            )

    def label(
        self, labels: Iterable[tuple[str, Verdict, Referral]], model: SiteModel | None
    ) -> None:
        self._db.executemany(
            "UPDATE pages SET label = ?, confidence = ?, labelled_by = ?, vertical = ?,"
            " has_items = ?,"
            " cluster_score = ?, cluster = ? WHERE key = ?",
            [(*verdict, *referral, key) for key, verdict, referral in labels],
        )
        self._db.execute("DELETE FROM model")
        if model:
            arrays = model.tokens.astype("<u4").tobytes(), model.weights.astype("<f8").tobytes()
            self._db.execute("INSERT INTO model VALUES (?, ?, ?)", (*arrays, model.bias))
        self._db.commit()

    def note(self, **facts: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in facts.items()]
        self._db.executemany("REPLACE INTO facts VALUES (?, ?)", rows)

    def tally(self) -> Counter[tuple[str | None, bool]]:
        """How many live pages there are, by label and by whether they are marked noindex."""
        rows = self._db.execute(
            "SELECT label, noindex, count(*) FROM pages WHERE gone_at IS NULL"
            " AND in_scope(url) GROUP BY 1, 2"
        )
        return Counter({(label, bool(noindex)): count for label, noindex, count in rows})

    def rows(self, gone_since: str) -> Iterator[sqlite3.Row]:
        """The pages that belong in a feed, each with whether its search form led to items."""
        return self._db.execute(
            "SELECT *, (SELECT label != 'other' FROM pages WHERE key = page.search_key) AS found"
            " FROM pages AS page WHERE label IS NOT NULL AND NOT noindex AND in_scope(url)"
            " AND (gone_at IS NULL OR gone_at >= ?) ORDER BY number",
            (gone_since,),
        )

    def examples(self, label: str, most: int) -> Iterator[tuple[str, bytes]]:
        """Address and HTML of some surely labelled pages: items only by the site's own model."""
        rows = self._db.execute(
            "SELECT url, html FROM pages JOIN contents USING (number) WHERE label = ?"
            " AND (labelled_by = 'site_model' OR label = 'other') AND confidence > 0.8"
            " AND gone_at IS NULL ORDER BY id LIMIT ?",
            (label, most),
        )
        return ((url, unpack(html)) for url, html in rows)

    def mark_reported(self) -> None:
        self._db.execute("UPDATE pages SET reported_digest = state")


_UPSERT = """
    INSERT INTO pages (key, id, url, title, heading, depth, noindex, fetched_at, first_seen,
        last_seen, changed_at, body_digest, content_digest, record, search_relevant, search_key,
        label, confidence, labelled_by, vertical, has_items)
    VALUES (:key, :id, :url, :title, :heading, :depth, :noindex, :fetched_at, :fetched_at,
        :fetched_at, :fetched_at, :body_digest, :content_digest, :record, :search_relevant,
        :search_key, :label, :confidence, :labelled_by, :vertical, :has_items)
    ON CONFLICT (key) DO UPDATE SET url = :url, title = :title, heading = :heading,
        depth = :depth, noindex = :noindex, extracted_by = NULL,
        fetched_at = :fetched_at, last_seen = :fetched_at, gone_at = NULL, missed = 0,
        changed_at = iif(content_digest = :content_digest, changed_at, :fetched_at),
        body_digest = :body_digest, content_digest = :content_digest,
        search_relevant = :search_relevant, search_key = :search_key
    RETURNING number
"""


_JOIN_TRANSLATIONS = """
    UPDATE pages SET id = first.id FROM (
        SELECT ours.number, other.id, min(other.first_seen || other.key) AS age
        FROM translations AS ours JOIN pages AS other USING (key)
        JOIN translations AS theirs ON theirs.number = other.number
        JOIN pages AS own ON own.number = ours.number AND own.key = theirs.key
        WHERE own.label = 'detail' AND other.label = 'detail' GROUP BY ours.number
    ) AS first WHERE first.number = pages.number AND first.age < pages.first_seen || pages.key
"""


def _encoded(seen: Observation) -> tuple[str, str, bytes]:
    return json.dumps(seen.opinion), seen.lists, seen.tokens.astype("<u4").tobytes()
