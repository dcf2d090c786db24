"""What all the sites of a topic crawl learn together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from adcrawl.page.prose import Prose
from adcrawl.topic import vectors
from adcrawl.topic.relevance import RELEVANT, Frame, Spread, Topic, Weights, dot
from adcrawl.topic.tiling import Tiler
from adcrawl.topic.words import language, sentences_of, words_of

MAX_WORDS = 1_000_000
"""Of the crawl's text, to train on."""
RELATED, NEAR = 8, 0.5
COMMON = 0.3
"""A stem that is on more of the pages says little of any."""
FIRST_LESSON, LESSON_GROWTH = 100, 4
PASSAGE_BAR, ONE_PASSAGE = 0.25, 0.8
"""The least score of a passage in the feed, and how far one passage speaks for its page."""


class Method(NamedTuple):
    order: str = "best"
    vectors: str = "skipgram"
    """A model to train, a file, or "none"."""
    tunnel: int = 4
    weights: Weights = Weights()
    tiles: bool = True
    uses_seeds: bool = True
    parent_share: float = 0.5


class Study:
    def __init__(self, keywords: Sequence[str], method: Method) -> None:
        self.method, self.topic = method, Topic(keywords, method.weights)
        self._spread, self._languages = Spread(), Counter[str]()
        self._texts: list[list[str]] = []
        self._seed_stems: list[str] = []
        self._spellings: dict[str, str] = {}
        self._words, self._next_lesson = 0, FIRST_LESSON
        self._vectors: vectors.Vectors | None = None
        self._is_brought = method.vectors not in (*vectors.MODELS, "none")
        self._brought_for = ""
        if self._is_brought:
            self._bring("en")

    @property
    def is_lesson_due(self) -> bool:
        return self._languages.total() >= self._next_lesson

    @property
    def related_words(self) -> list[str]:
        related = self.topic.related
        return [self._spellings.get(it, it) for it in sorted(related, key=lambda it: -related[it])]

    def add(self, page: Prose, frame: Frame, *, is_seed: bool) -> None:
        tongue, own = language(page.language), frame.own(page, page.paragraphs)
        texts = list(filter(None, map(tongue.telling_stems, (page.heading, *own))))
        self._languages[page.language] += 1
        self._spread.add(stem for text in texts for stem in text)
        if self._words < MAX_WORDS:
            self._texts += texts
            self._words += sum(map(len, texts))
            self._spellings |= {tongue.stem(it): it for it in words_of(" ".join(own))}
        if is_seed and self.method.uses_seeds:
            # A home page is about everything on its site, so only what has a keyword counts.
            is_about = self.topic.name(page, frame) >= 1
            for text in (it for it in own if is_about or self.topic.match(it, page.language) >= 1):
                self._seed_stems += tongue.telling_stems(text)
            self._widen()

    def learn(self) -> None:
        """Train the vectors on the text so far, and widen the keywords by them. It takes
        seconds."""
        self._next_lesson = self._languages.total() * LESSON_GROWTH
        if self._is_brought:
            self._bring(self._language)
        elif self.method.vectors != "none":
            self._vectors = vectors.train(list(self._texts), self.method.vectors)
        self._widen()

    def tfidf(self, text: str, code: str) -> float:
        """The cosine with the keywords and the seed pages' text."""
        keywords = self._spread.vector(stem for it in self.topic.phrases(code) for stem in it)
        vector = self._spread.vector(language(code).telling_stems(text))
        return (2 * dot(keywords, vector) + dot(self.topic.related, vector) / RELATED) / 2

    def glance(self, page: Prose, frame: Frame, listed: float) -> float:
        """A page's relevance, without cutting it into passages."""
        text = " ".join(frame.own(page, page.paragraphs))
        return self.topic.relevance(page, frame, self.topic.density(text, page.language), listed)

    def judge(self, page: Prose, frame: Frame, listed: float) -> tuple[float, list[dict[str, Any]]]:
        """A page's relevance and its relevant passages."""
        topic, code = self.topic, page.language
        paragraphs = frame.own(page, page.paragraphs)
        whole = topic.density(" ".join(paragraphs), code)
        is_named = topic.name(page, frame) >= RELEVANT
        passages = list(self._passages(paragraphs, code)) if whole or is_named else []
        best = max((it["score"] for it in passages), default=0)
        relevance = topic.relevance(page, frame, max(whole, ONE_PASSAGE * best), listed)
        chosen = [it for it in passages if it["score"] >= PASSAGE_BAR]
        # A page that is about the topic by its name need not say the word again.
        return relevance, chosen or passages[:1] * is_named

    def _passages(self, paragraphs: list[str], code: str) -> Iterator[dict[str, Any]]:
        sentences = [sentence for it in paragraphs for sentence in sentences_of(it)]
        stems = list(map(language(code).telling_stems, sentences))
        coarse, cuts, fine = (
            Tiler(self._vectors).levels(stems) if self.method.tiles else ([], [], [])
        )
        for start, stop in zip([0, *cuts], [*cuts, len(sentences)], strict=True):
            if text := " ".join(sentences[start:stop]):
                yield {
                    "text": text,
                    "score": round(self.topic.density(text, code), 3),
                    "section": sum(cut <= start for cut in coarse),
                    "cuts": [
                        len(" ".join(sentences[start:it])) + 1 for it in fine if start < it < stop
                    ],
                }

    @property
    def _language(self) -> str:
        return max(self._languages, key=self._languages.__getitem__, default="") or "en"

    def _bring(self, code: str) -> None:
        if code != self._brought_for:
            self._vectors = vectors.load(Path(self.method.vectors).expanduser(), language(code))
            self._brought_for = code

    def _widen(self) -> None:
        phrases = self.topic.phrases(self._language)
        in_seeds = Counter(self._spread.vector(self._seed_stems)).most_common(RELATED)
        related = {stem: NEAR for stem, _ in in_seeds if self._seed_stems.count(stem) > 1}
        for phrase in phrases:
            near = self._vectors.nearest(phrase, RELATED) if self._vectors else {}
            related |= {stem: cosine for stem, cosine in near.items() if cosine > NEAR}
        own = {stem for phrase in phrases for stem in phrase}
        is_common = self._languages.total() >= FIRST_LESSON / 10
        self.topic.related = {
            stem: nearness
            for stem, nearness in related.items()
            if stem not in own and not (is_common and self._spread.share(stem) > COMMON)
        }
