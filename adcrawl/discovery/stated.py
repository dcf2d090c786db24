"""How many items a result page says that there are."""

import re

import numpy as np

from adcrawl.classify.judge import Judgement

MAX_PIECE = 70
_NUMBER = r"(\d{1,3}(?:[ .,']\d{3})+|\d{1,7})"
_OF = "of|von|de|sur|di|van|z|av|из|з|/"
_OF_TOTAL = re.compile(
    rf"\d ?(?:[-–]|to) ?\d+ (?:\w+ )?(?:{_OF})(?: \w+)?? {_NUMBER}|\d (?:{_OF}) {_NUMBER} ?$"
)
_BEFORE = re.compile(rf"(?<![\d£$€+.,]){_NUMBER} ?$")
_INSIDE = re.compile(_NUMBER)
_NO_TOTAL = re.compile(
    r"\bper\b|\bpro\b|\bpar\b|\bpor\b|\bover\b|\bthan\b|\büber\b|\bsold\b|\d ?\+|\bpage\b", re.I
)


def stated_count(judgement: Judgement, cards: int) -> int | None:
    """The first short line that counts results or items, and no fewer than the page shows."""
    measures = judgement.measures
    catalogue, matches, text = measures.catalogue, measures.matches, measures.page.text
    counts = matches.values[:, catalogue.results] == catalogue.number(catalogue.results, "count")
    names = matches.keywords[:, judgement.ontology] == catalogue.number(judgement.ontology, "names")
    pieces = measures.page.own_pieces
    starts = [start for start, _ in pieces]
    for row in np.flatnonzero(counts | names)[: 200 * bool(pieces)].tolist():
        start = int(matches.starts[row])
        stop = start + int(matches.lengths[row])
        first, last = pieces[max(int(np.searchsorted(starts, stop - 1, "right")) - 1, 0)]
        if not first < stop <= last or last - first > MAX_PIECE:
            continue
        found = _OF_TOTAL.search(text[max(start - 25, 0) : stop + 30])
        if not found and not _NO_TOTAL.search(text[min(first, start) : last]):
            found = _INSIDE.search(text, start, stop) or _BEFORE.search(
                text[max(start - 12, 0) : start]
            )
        if found and (count := int(re.sub(r"\D", "", found[found.lastindex or 1]))) >= max(
            cards, 1
        ):
            is_year = 1990 < count < 2040 and not counts[row]
            is_this_page = count == cards and bool(measures.page.pager.next_page)
            if not is_year and not is_this_page:
                return count
    return None
