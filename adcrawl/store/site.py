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
from adcrawl.store.fates import FateStore
from adcrawl.store.file import File
from adcrawl.store.passes import PassStore
from adcrawl.store.records import RecordStore
from adcrawl.store.review import ReviewStore
from adcrawl.store.values import Clues, Fetched, Past, digest, unpack


class SiteStore(File):
    def __init__(self, path: Path, in_scope: Callable[[str], bool] = bool) -> None:
        """Stored pages that are not `in_scope` any more stay, but are left out of the feed."""
        super().__init__(path)
        db = self._db
        db.create_function("in_scope", 1, in_scope)
        self.records, self.passes, self.fates = RecordStore(db), PassStore(db), FateStore(db)
        self.review = ReviewStore(db)

    def put(self, page: Fetched, seen: Observation, edition: str, verdict: Verdict | None) -> None:
        """With no verdict, a new page is held. A known one keeps its label and record for now."""
        content = page.content
        values = {
            **page._asdict(),
            **content._asdict(),
            **(verdict._asdict() if verdict else dict.fromkeys(Verdict._fields)),
            **dict(zip(("print", "loose_print"), (*content.prints, None, None), strict=False)),
            "key": seen.key,
            "search_relevant": bool(page.search and page.search.looks_relevant),
            "search_key": page.search and page.search.key,
            "id": digest(seen.key.encode()),
            "spare_id": digest(f"{seen.key} {page.fetched_at}".encode()),
            "headers": json.dumps(page.headers),
        }
        self._db.execute(_KEEP_EARLIER, values)
        (number,) = self._db.execute(_UPSERT, values).fetchone()
        self._db.execute(
            "REPLACE INTO contents (number, edition, opinion, lists, tokens, terms, html)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (number, edition, *_encoded(seen), content.html),
        )
        self.records.put(number, page)
        self._db.execute("REPLACE INTO links VALUES (?, ?)", (number, content.links))
        self._db.execute("DELETE FROM translations WHERE number = ?", (number,))
        pairs = [(number, key) for key in content.translations]
        self._db.executemany("INSERT INTO translations VALUES (?, ?)", pairs)

    def past(self, key: str) -> Past | None:
        row = self._db.execute(
            f"SELECT title, heading, label, gone_at, {_OBSERVED} WHERE key = ?", (key,)
        ).fetchone()
        if row is None:
            return None
        name = row["title"], row["heading"]
        return Past(name, row["label"] == "detail", bool(row["gone_at"]), _observation(row))

    def body(self, key: str) -> tuple[str, bytes]:
        """A page's address and HTML."""
        url, html = self._db.execute(
            "SELECT url, html FROM pages JOIN contents USING (number) WHERE key = ?", (key,)
        ).fetchone()
        return url, unpack(html)

    def is_unfinished(self) -> bool:
        """Is any page held, or without its record?"""
        query = (
            "SELECT 1 FROM pages WHERE label IS NULL"
            " OR (label = 'detail' AND gone_at IS NULL AND ifnull(extracted_by, '') = '')"
        )
        return bool(self._db.execute(query).fetchone())

    def observations(self, fetched_from: int = 0) -> Iterator[Observation]:
        """Of the live pages, or of those fetched from that pass on."""
        query = f"SELECT {_OBSERVED} WHERE gone_at IS NULL AND fetched_in >= ? ORDER BY number"
        return map(_observation, self._db.execute(query, (fetched_from,)))

    def read_by_other(self, edition: str) -> list[str]:
        """The keys of the live pages that another edition of the models has read."""
        query = (
            "SELECT key FROM pages JOIN contents USING (number)"
            " WHERE edition != ? AND gone_at IS NULL"
        )
        return [key for (key,) in self._db.execute(query, (edition,))]

    def reread(self, key: str, seen: Observation, clues: Clues | None, edition: str) -> None:
        (number,) = self._db.execute(
            "UPDATE pages SET extracted_by = iif(extracted_by IS NULL, NULL, '') WHERE key = ?"
            " RETURNING number",
            (key,),
        ).fetchone()
        self.records.keep_clues(number, clues)
        self._db.execute(
            "UPDATE contents SET edition = ?, opinion = ?, lists = ?, tokens = ?, terms = ?"
            " WHERE number = ?",
            (edition, *_encoded(seen), number),
        )

    def label(self, labels: Iterable[tuple[str, Verdict, Referral]], now: str) -> None:
        rows = [(*verdict, *referral, key, now) for key, verdict, referral in labels]
        self._db.executemany(_LABEL, rows)

    def keep_model(self, model: SiteModel | None) -> None:
        self._db.execute("DELETE FROM model")
        if model:
            arrays = model.tokens.astype("<u4").tobytes(), model.weights.astype("<f8").tobytes()
            self._db.execute("INSERT INTO model VALUES (?, ?, ?)", (*arrays, model.bias))

    def model(self) -> SiteModel | None:
        if row := self._db.execute("SELECT * FROM model").fetchone():
            return SiteModel(np.frombuffer(row[0], "<u4"), np.frombuffer(row[1], "<f8"), row[2])
        return None

    def tally(self) -> Counter[tuple[str | None, bool]]:
        """How many live pages there are, by label and by whether they are marked noindex."""
        rows = self._db.execute(
            "SELECT label, noindex, count(*) FROM pages WHERE gone_at IS NULL"
            " AND in_scope(url) GROUP BY 1, 2"
        )
        return Counter({(label, bool(noindex)): count for label, noindex, count in rows})

    def rows(self, gone_since: str, changed_since: str) -> Iterator[sqlite3.Row]:
        """The pages that belong in a feed, each with whether its search form led to items."""
        return self._db.execute(_ROWS, (gone_since, changed_since))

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
        self._db.execute(
            f"UPDATE pages SET reported_as = ifnull(delivered_as, {_SHOWN_AS}), is_changed = 0,"
            " delivered_as = NULL"
            f" WHERE is_changed OR reported_as IS NOT {_SHOWN_AS} OR delivered_as IS NOT NULL"
        )

    def mark_delivered_labels(self) -> None:
        """They are about to change, and the feed that has them is not yet marked reported."""
        self._db.execute(f"UPDATE pages SET delivered_as = {_SHOWN_AS} WHERE delivered_as IS NULL")

    def prune(self, gone_before: str) -> None:
        """A gone item keeps its record, id and prices, in case it comes back."""
        self._db.execute(
            "UPDATE contents SET html = x'' WHERE length(html)"
            " AND number IN (SELECT number FROM pages WHERE gone_at < ?)",
            (gone_before,),
        )
        self._db.executescript(_PRUNE)


_SHOWN_AS = "iif(gone_at IS NULL, label, 'gone')"
_OBSERVED = "key, url, opinion, lists, tokens, terms FROM pages JOIN contents USING (number)"
_KEEP_EARLIER = """
    INSERT OR IGNORE INTO earlier SELECT number, html FROM pages JOIN contents USING (number)
    WHERE key = :key AND extracted_by IS NOT NULL AND body_digest != :body_digest
"""
_UPSERT = """
    INSERT INTO pages (key, id, url, title, heading, depth, noindex, fetched_at, first_seen,
        last_seen, changed_at, body_digest, record, search_relevant, search_key, fetched_in,
        headers, print, loose_print, is_way, label, confidence, labelled_by, vertical, has_items)
    VALUES (:key, iif(EXISTS (SELECT 1 FROM pages WHERE id = :id), :spare_id, :id), :url, :title,
        :heading, :depth, :noindex, :fetched_at, :fetched_at, :fetched_at, :fetched_at,
        :body_digest, '{}', :search_relevant, :search_key, :fetched_in, :headers, :print,
        :loose_print, :is_way, :label, :confidence, :labelled_by, :vertical, :has_items)
    ON CONFLICT (key) DO UPDATE SET url = :url, title = :title, heading = :heading,
        depth = :depth, noindex = :noindex, fetched_at = :fetched_at, last_seen = :fetched_at,
        missed = 0, fetched_in = :fetched_in, headers = :headers, is_way = is_way OR :is_way,
        print = :print, loose_print = :loose_print, body_digest = :body_digest,
        search_relevant = :search_relevant, search_key = :search_key,
        is_changed = is_changed OR ifnull(label != 'detail' AND title != :title, 0),
        changed_at = iif(label != 'detail' AND title != :title, :fetched_at, changed_at),
        extracted_by = iif(
            extracted_by IS NULL OR (body_digest = :body_digest AND fetched_in < :fetched_in
                AND NOT :has_new_card),
            extracted_by, '')
    RETURNING number
"""
_LABEL = """
    UPDATE pages SET label = ?1, confidence = ?2, labelled_by = ?3, vertical = ?4, has_items = ?5,
        cluster_score = ?6, cluster = ?7,
        changed_at = iif(
            label != ?1 AND ifnull(delivered_as, reported_as) IS NOT NULL, ?9, changed_at)
    WHERE key = ?8
"""
_ROWS = f"""
    SELECT *, {_SHOWN_AS} AS shown_as,
        (SELECT label != 'other' FROM pages WHERE key = page.search_key) AS found
    FROM pages AS page
    WHERE (label != 'detail' OR extracted_by IS NOT NULL) AND NOT noindex AND in_scope(url)
    AND (gone_at IS NULL OR gone_at >= ?) AND max(changed_at, ifnull(gone_at, '')) >= ?
    ORDER BY number
"""
_PRUNE = """
    DELETE FROM clues;
    DELETE FROM cards WHERE key NOT IN (SELECT key FROM pages WHERE gone_at IS NULL);
    DELETE FROM marks WHERE key IN (SELECT key FROM pages WHERE gone_at IS NOT NULL);
    VACUUM;
    PRAGMA wal_checkpoint(TRUNCATE);
"""


def _encoded(seen: Observation) -> tuple[str, str, bytes, bytes | None]:
    terms = None if seen.terms is None else seen.terms.astype("<u4").tobytes()
    return json.dumps(seen.opinion), seen.lists, seen.tokens.astype("<u4").tobytes(), terms


def _observation(row: sqlite3.Row) -> Observation:
    tokens, opinion = np.frombuffer(row["tokens"], "<u4"), Opinion(*json.loads(row["opinion"]))
    terms = None if row["terms"] is None else np.frombuffer(row["terms"], "<u4")
    return Observation(
        row["key"], address(row["url"]).pattern, tokens, opinion, row["lists"], terms
    )
