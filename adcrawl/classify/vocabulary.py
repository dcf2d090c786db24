"""Find the word stems that tell a vertical's pages from others."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from os.path import commonprefix
from typing import NamedTuple
from urllib.parse import unquote

from adcrawl.page import Page
from adcrawl.verticals.terms import flattened, lowered

MAX_STEMS = 1500
LEAD_LENGTH, MAX_TEXT = 250, 8000
MANY_SITES = 20
"""With fewer, a stop word would only tell their languages apart. With more, "my" and "we" help."""
SHORTEST_STEM = 4
"""A shorter stem would match unrelated words, so it has to be a whole word."""
_WORD = re.compile(r"(?<= )[^\W\d_]{1,20}(?= )")
_SNOWBALL = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish",
    "fi": "finnish", "fr": "french", "hu": "hungarian", "it": "italian", "nb": "norwegian",
    "nl": "dutch", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip


class Words(NamedTuple):
    """Flattened, with two spaces between words, so that each can match with its own two."""

    lead: str
    """The title, the address and the start of the page's own text."""
    body: str


class Text(NamedTuple):
    site: str
    language: str
    words: Words
    kind: int


def words_of(page: Page) -> Words:
    own = page.own_text
    path = unquote(page.url.split("/", 3)[3]).replace("~", " tilde ")
    texts = f"{page.markup.title} {path} {own[:LEAD_LENGTH]}", page.text[:MAX_TEXT]
    return Words(
        *(f" {'  '.join(flattened(lowered(text)).replace('0', ' ').split())} " for text in texts)
    )


def has_many_sites(texts: Sequence[Text]) -> bool:
    return len({text.site for text in texts if text.kind}) >= MANY_SITES


def telling_stems(texts: Sequence[Text]) -> list[str]:
    """As needles for `words_of`. Each site has one vote, so that no site's own words get in."""
    sizes = Counter((text.site, text.kind) for text in texts)
    kinds = Counter(kind for _, kind in sizes)
    shares: defaultdict[str, list[float]] = defaultdict(lambda: [0.0] * (max(kinds) + 1))
    sites = defaultdict(set)
    keeps_stop_words = has_many_sites(texts)
    for site, language, words, kind in texts:
        stem_of, stop_words = _language(language)
        found = set(_WORD.findall(words.lead + words.body))
        for stem in set(map(stem_of, found if keeps_stop_words else found - stop_words)):
            shares[stem][kind] += 1 / sizes[site, kind] / kinds[kind]
            sites[stem].add(site)

    def contrast(stem: str) -> float:
        among = [shares[stem][kind] for kind in kinds]
        return (max(among) - min(among)) ** 2 / sum(among)

    enough = min(3, kinds[max(kinds)])
    common = sorted(stem for stem in shares if len(sites[stem]) >= enough)
    return sorted(common, key=contrast, reverse=True)[:MAX_STEMS]


@cache
def _language(language: str) -> tuple[Callable[[str], str], set[str]]:
    """What gives a word's needle, and the stop words."""
    from nltk.stem import SnowballStemmer
    from spacy.util import get_lang_class

    try:
        stop_words = get_lang_class(language).Defaults.stop_words
    except ImportError:  # how spaCy says that it does not know a language
        stop_words = set()
    stem = SnowballStemmer(_SNOWBALL[language]).stem if language in _SNOWBALL else str

    @lru_cache(maxsize=1 << 17)
    def needle(word: str) -> str:
        start = commonprefix([word, stem(word)])  # noqa: RUF071
        return (
            f" {start}" if len(start) >= SHORTEST_STEM and word not in stop_words else f" {word} "
        )

    return needle, stop_words
