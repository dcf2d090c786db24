"""What a site's model goes by, in words."""

from contextlib import suppress

from adcrawl.classify.site import address_tokens
from adcrawl.page import Unreadable, parse
from adcrawl.page.template import hashed, token_names
from adcrawl.store import SiteStore

PAGES_READ, SHOWN = 40, 10


def strongest_features(store: SiteStore) -> list[tuple[str, float]]:
    """For a detail page and against. It holds only hashes, so pages are read for names."""
    if not (model := store.model()):
        return []
    names: set[str] = set()
    for key in store.review.of_each_kind(PAGES_READ):
        with suppress(Unreadable):
            document, past = parse(*store.body(key)), store.past(key)
            vertical = past.seen.opinion.vertical if past else None
            names.update(token_names(document.outline), address_tokens(document.page.url, vertical))
    ordered = sorted(names)
    weights = dict(zip(model.tokens.tolist(), model.weights.tolist(), strict=True))
    weighed = [
        (name, weights.get(token, 0.0))
        for name, token in zip(ordered, hashed(ordered).tolist(), strict=True)
    ]
    weighed.sort(key=lambda it: -it[1])
    return [it for it in weighed[:SHOWN] if it[1] > 0] + [
        it for it in weighed[-SHOWN:] if it[1] < 0
    ]
