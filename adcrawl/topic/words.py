"""Sentences and stop words by spaCy, stems by NLTK. Neither needs a download."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from babel import Locale

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+(?:\+\+|#(?!\w))?")
_ACCENTS = re.compile("[\u0300-\u036f]")
MAX_WORD = 40


class Language:
    def __init__(self, code: str) -> None:
        from nltk.stem.snowball import SnowballStemmer
        from spacy.util import get_lang_class

        try:
            self.stop_words: set[str] = get_lang_class(code).Defaults.stop_words
        except ImportError:
            self.stop_words = set()
        name = Locale("en").languages.get(code, "").lower().partition(" ")[0]
        cut: Callable[[str], str] = (
            SnowballStemmer(name).stem if name in SnowballStemmer.languages else str
        )
        self.stem = lru_cache(maxsize=1 << 17)(lambda word: _plain(cut(word)))

    def stems(self, text: str) -> list[str]:
        return list(map(self.stem, words_of(text)))

    def telling_stems(self, text: str) -> list[str]:
        """Without stop words and numbers."""
        stop_words = self.stop_words
        return [self.stem(it) for it in words_of(text) if it not in stop_words and not it.isdigit()]


@cache
def language(code: str) -> Language:
    """A page that does not say is taken for English."""
    return Language(code or "en")


def words_of(text: str) -> list[str]:
    return [
        it
        for it in _WORD.findall(unicodedata.normalize("NFC", text).lower())
        if len(it) <= MAX_WORD
    ]


def sentences_of(paragraph: str) -> list[str]:
    return [text for it in _splitter()(paragraph).sents if (text := it.text.strip())]


@cache
def _splitter() -> Any:
    import spacy

    splitter = spacy.blank(
        "en"
    )  # for its abbreviations; the rules for sentences are any language's
    splitter.add_pipe("sentencizer")
    return splitter


def _plain(word: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word))
