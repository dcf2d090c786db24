"""Word2vec on a crawl's own text, or vectors that a user brings."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from adcrawl.errors import InputError
from adcrawl.topic.words import Language

MODELS = ("cbow", "skipgram", "positional")
SIZE, WINDOW, LEAST_COUNT = 64, 4, 4
WORK, MOST_EPOCHS = 2_000_000, 20
"""A small text is read more often, up to so many words in all."""
MAX_BROUGHT = 200_000
_AT = "@"


class Vectors:
    """Of stems. They are centred, since those from little text all point the same way."""

    def __init__(self, stems: Sequence[str], table: NDArray[np.float32]) -> None:
        self._stems = list(stems)
        self._rows = {stem: row for row, stem in reversed(list(enumerate(stems)))}
        table = table - table.mean(axis=0)
        self._table = table / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-9)

    def of(self, stems: Sequence[str]) -> NDArray[np.float32]:
        """A row for each; zeros for one that is unknown."""
        rows = np.array([self._rows.get(stem, -1) for stem in stems], np.intp)
        return np.asarray(self._table[rows] * (rows >= 0)[:, None])

    def nearest(self, stems: Sequence[str], count: int) -> dict[str, float]:
        centre = self.of(stems).sum(axis=0)
        cosines = self._table @ centre / max(float(np.linalg.norm(centre)), 1e-9)
        rows = np.argsort(-cosines)[: count + len(stems)].tolist()
        return {self._stems[n]: float(cosines[n]) for n in rows if self._stems[n] not in stems}


def train(texts: list[list[str]], model: str) -> Vectors | None:
    """None if there is too little text."""
    from gensim.models import Word2Vec

    is_positional = model == "positional"
    copies = 2 * WINDOW if is_positional else 1
    size = sum(map(len, texts)) * copies
    network = Word2Vec(
        vector_size=SIZE,
        window=1 if is_positional else WINDOW,
        sg=model != "cbow",
        min_count=LEAST_COUNT,
        workers=1,  # so that the same text gives the same vectors
        hashfxn=lambda word: zlib.crc32(word.encode()),
    )
    corpus = _Pairs(texts) if is_positional else texts
    network.build_vocab(corpus)
    counts = {it: network.wv.get_vecattr(it, "count") for it in network.wv.index_to_key}
    stems = [it for it in counts if _AT not in it and counts[it] >= LEAST_COUNT * copies]
    if len(stems) < SIZE:
        return None
    epochs = max(min(WORK // size, MOST_EPOCHS), 1)
    network.train(corpus, total_examples=network.corpus_count, epochs=epochs)
    return Vectors(stems, network.wv[stems])


class _Pairs:
    """Position-aware skip-gram has an output vector for each word at each offset. So has plain
    skip-gram, if it is given only pairs of a word and a neighbour that is named for its offset."""

    def __init__(self, texts: list[list[str]]) -> None:
        self._texts = texts

    def __iter__(self) -> Iterator[list[str]]:
        for text in self._texts:
            for offset in range(1, WINDOW + 1):
                for first, second in zip(text, text[offset:], strict=False):
                    yield [first, f"{second}{_AT}{offset}"]
                    yield [second, f"{first}{_AT}-{offset}"]


def load(path: Path, tongue: Language) -> Vectors:
    """In word2vec's text or binary format, or GloVe's. Of words with one stem, the first counts."""
    from gensim.models import KeyedVectors

    try:
        has_header = path.suffix in (".gz", ".bz2") or _starts_with_counts(path)
        words = KeyedVectors.load_word2vec_format(
            path, binary=".bin" in path.suffixes, limit=MAX_BROUGHT, no_header=not has_header
        )
    except (OSError, ValueError, EOFError, TypeError) as error:
        raise InputError(f"cannot read the vectors in {path}: {error}") from None
    return Vectors([tongue.stem(str(it).lower()) for it in words.index_to_key], words.vectors)


def _starts_with_counts(path: Path) -> bool:
    with path.open("rb") as file:
        return len(file.readline(1000).split()) == 2
