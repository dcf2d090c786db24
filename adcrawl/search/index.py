"""An index on disk. It is derived from its sources, so deleting it loses nothing."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import tantivy
from filelock import FileLock

from adcrawl.classify.judge import Brief
from adcrawl.errors import InputError
from adcrawl.search.columns import ANALYSER, Columns
from adcrawl.search.sources import Source, feed_sources, store_sources
from adcrawl.sites.archive import StoredSite, site_files
from adcrawl.store import STORE_ERRORS
from adcrawl.store.values import digest
from adcrawl.verticals import AUTO, load_catalogue

TIE_BREAK = 1e-3
"""A score is multiplied by log2(2 + this x a share that grows with PageRank)."""


class Index:
    def __init__(self, home: Path, columns: Columns, sources: Callable[[], list[Source]]) -> None:
        self.columns, self._sources = columns, sources
        self._folder = folder = home / columns.edition
        try:
            home.mkdir(parents=True, exist_ok=True)
            self._lock = FileLock(home / "lock")
            with self._lock:
                self._index = self._open()
                for outdated in (it for it in home.iterdir() if it.is_dir() and it != folder):
                    shutil.rmtree(outdated, ignore_errors=True)
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot use the index in {home}, which may be deleted: {error}"
            ) from None

    def searcher(self) -> tantivy.Searcher:
        return self._index.searcher()

    @classmethod
    def of(cls, store: Path, feed: Path | None, brief: Brief) -> Self:
        """Of the feed if there is one. Either way it is kept in the store."""
        ontologies = list(load_catalogue(brief.vertical)[0].ontologies)
        if feed:
            feed_sources(feed)
            home = store / "search" / digest(bytes(feed.resolve()))
            return cls(home, Columns(ontologies), partial(feed_sources, feed))
        for vertical in sorted(
            {StoredSite(it).origin.vertical for it in site_files(store)} - {AUTO}
        ):
            with suppress(InputError):  # its file is gone, so its own fields count only as text
                ontologies += load_catalogue(vertical)[0].ontologies[:1]
        return cls(
            store / "search" / "store", Columns(ontologies), partial(store_sources, store, brief)
        )

    def _open(self) -> tantivy.Index:
        self._folder.mkdir(exist_ok=True)
        index = tantivy.Index(self.columns.schema, str(self._folder))
        index.register_tokenizer("words", ANALYSER)
        index.config_reader("manual")
        return index

    def refresh(self) -> list[str]:
        """Index the sources that have changed. Returns why any could not be read."""
        ledger, troubles = self._folder / "sources.json", []
        with self._lock:
            if not self._folder.exists():
                self._index = self._open()
            stamps = json.loads(ledger.read_bytes()) if ledger.exists() else {}
            sources = {it.name: it for it in self._sources()}
            stale = [it for it in sources.values() if it.stamp != stamps.get(it.name)]
            if stale or stamps.keys() != sources.keys():
                writer = self._index.writer()
                try:
                    for name in stamps.keys() - sources.keys():
                        writer.delete_documents_by_term("_source", name)
                        del stamps[name]
                    troubles = [
                        why for source in stale for why in self._renew(writer, source, stamps)
                    ]
                    writer.commit()
                finally:
                    writer.wait_merging_threads()
                ledger.with_suffix(".new").write_text(json.dumps(stamps))
                ledger.with_suffix(".new").replace(ledger)
            self._index.reload()
        return troubles

    def _renew(
        self, writer: tantivy.IndexWriter, source: Source, stamps: dict[str, Any]
    ) -> Iterator[str]:
        try:
            is_addition, lines = source.read(stamps.get(source.name))
            if not is_addition:
                writer.delete_documents_by_term("_source", source.name)
            for line, rank in lines:
                if line.get("record") is not None or (line.get("relevant") and "passages" in line):
                    cells = self.columns.document(line, source.name, TIE_BREAK * rank / (1 + rank))
                    writer.delete_documents_by_term("_key", cells["_key"])
                    writer.add_document(tantivy.Document.from_dict(cells, self.columns.schema))
            stamps[source.name] = source.stamp
        except STORE_ERRORS as error:
            yield f"cannot read {source.name}: {error}"
