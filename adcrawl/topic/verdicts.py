"""Judge a site's stored pages together, with all that the crawl has learned."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from adcrawl.frontier.identity import url_key
from adcrawl.page.prose import Prose
from adcrawl.topic.relevance import Frame
from adcrawl.topic.study import Study


def judge_site(
    study: Study, pages: Callable[[], Iterable[Prose]]
) -> Iterator[tuple[Prose, float, list[dict[str, Any]]]]:
    """Each with its relevance and its relevant passages. `pages` is called several times."""
    frame, listed = Frame(), dict[str, float]()
    for page in pages():
        frame.add(page)
    for page in (it for it in pages() if it.listed):
        name = study.topic.name(page, frame)
        for key in map(url_key, frame.own(page, page.listed)):
            listed[key] = max(listed.get(key, 0), name)
    for page in pages():
        yield page, *study.judge(page, frame, listed.get(url_key(page.url), 0))
