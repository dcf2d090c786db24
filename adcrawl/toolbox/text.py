"""Pre-processing (4.2.1) and analysers (4.2.2): from a page to its terms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import Any, Self

from nltk.stem import PorterStemmer
from sklearn.base import BaseEstimator, TransformerMixin
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.util import is_package, load_model

from adcrawl.page import Document, parse
from adcrawl.page.template import Tokens, hashed
from adcrawl.verticals import AUTO, load_catalogue

MAX_CHARACTERS, WINDOW = 20_000, 5
TAGGER = "en_core_web_sm"
KEPT_PARTS = ("NOUN", "PROPN", "NUM", "SYM", "VERB")
_TOKEN = re.compile(r"\w+|[$£€]")
_stem = lru_cache(maxsize=1 << 16)(PorterStemmer().stem)


def usable(steps: Sequence[str]) -> list[str]:
    """The filter by part of speech needs spaCy's model."""
    return [step for step in steps if step != "pos" or is_package(TAGGER)]


class _Stateless(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    def fit(self, rows: Any, labels: Any = None) -> Self:
        return self


class Text(_Stateless):
    """From pairs of address and HTML to lists of tokens."""

    def __init__(self, steps: Sequence[str] = (), vertical: str = AUTO) -> None:
        self.steps, self.vertical = steps, vertical

    def transform(self, pages: Iterable[tuple[str, str | bytes]]) -> list[list[str]]:
        return [self.tokens(parse(url, html)) for url, html in pages]

    def tokens(self, document: Document) -> list[str]:
        page, steps = document.page, self.steps
        text = (
            f"{page.title} {page.text}"
            if "tags" in steps
            else document.tree.raw_html.decode(errors="replace")
        )
        if "cap" in steps:
            text = text[:MAX_CHARACTERS]
        if "groups" in steps:
            text = "".join(self._grouped(text))
        if "pos" in steps and (tagger := _tagger()):
            words = tagger(text[: tagger.max_length])
            text = " ".join(it.text for it in words if it.pos_ in KEPT_PARTS or "_" in it.text)
        tokens = _TOKEN.findall(text.lower())
        if "stop" in steps:
            tokens = [it for it in tokens if it not in STOP_WORDS]
        return list(map(_stem, tokens)) if "stem" in steps else tokens

    def _grouped(self, text: str) -> Iterator[str]:
        """Each value or synonym that the ontology knows gives way to the name of its object set."""
        catalogue, name = _catalogue(self.vertical)
        ontology, matches = catalogue.names.index(name), catalogue.recogniser.find(text)
        values, keywords = matches.values[:, ontology], matches.keywords[:, ontology]
        names, reached = catalogue.heuristics.object_sets[ontology], 0
        for row in (values + keywords).nonzero()[0].tolist():
            kind, number = ("value", values[row]) if values[row] else ("word", keywords[row])
            start = int(matches.starts[row])
            yield f"{text[reached:start]} {kind}_{names.get(number, 'item')} "
            reached = start + int(matches.lengths[row])
            while text[reached : reached + 1].isalpha():  # a stem has matched
                reached += 1
        yield text[reached:]


class Analyser(_Stateless):
    """From lists of tokens to arrays of hashed terms, with repeats."""

    def __init__(self, kind: str = "words") -> None:
        self.kind = kind

    def transform(self, texts: Iterable[list[str]]) -> list[Tokens]:
        return [hashed(self.terms(tokens)) for tokens in texts]

    def terms(self, tokens: list[str]) -> list[str]:
        """As in Tables 2 and 3: a window's first token with others, and _ for each that is
        skipped."""
        return [
            " ".join(
                token if keeps else "_"
                for token, keeps in zip(tokens[start : start + len(mask)], mask, strict=True)
            )
            if len(mask) > 1
            else tokens[start]
            for mask in _MASKS[self.kind]
            for start in range(len(tokens) - len(mask) + 1)
        ]


_ANY = [
    (1,),
    *((1, *middle, 1) for size in range(WINDOW - 1) for middle in product((0, 1), repeat=size)),
]
_MASKS = {
    "words": _ANY[:1],
    "bigrams": _ANY[:2],
    "sbph": _ANY,
    "osb": [it for it in _ANY if sum(it) == 2],
}
_catalogue = cache(load_catalogue)


@cache
def _tagger() -> Any:
    return (
        load_model(TAGGER, exclude=["parser", "ner", "lemmatizer"]) if is_package(TAGGER) else None
    )
