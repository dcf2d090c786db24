"""How a site writes its prices and dates, as its pages show it together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from adcrawl.extract.dates import shown_orders
from adcrawl.extract.locale import Locale
from adcrawl.extract.notation import currency_codes
from adcrawl.extract.schema import Schema
from adcrawl.extract.sheet import Sheet
from adcrawl.page.clues import Source, Trait


def site_locale(sheets: list[Sheet], schema: Schema) -> Locale:
    texts = {clue.text for sheet in sheets for clue in sheet.clues if clue.source == Source.TEXT}
    texts = {text for text in texts if len(text) < 40 and any(map(text.__contains__, ".,/-"))}
    prices = [
        it for text in texts for it in schema.figures(text) if it.currencies and it.scale == 1
    ]
    # Three digits after a mark are mostly thousands, so such a price votes for the other mark.
    marks = (it.decimal if it.decimal is not None else ".,"["." in it.digits] for it in prices)
    return Locale(
        language=_commonest(sheet.locale.language for sheet in sheets) or "",
        country=_commonest(sheet.locale.country for sheet in sheets) or "",
        currency=_commonest(it for sheet in sheets for it in _stated_currencies(sheet)) or "",
        decimal=_commonest(marks) or "",
        is_day_first=_commonest(order for text in texts for order in shown_orders(text)),
    )


def settle(sheet: Sheet, site: Locale) -> Locale:
    """A page's own locale, filled in from its site's."""
    return site._replace(
        language=sheet.locale.language or site.language,
        country=sheet.locale.country or site.country,
        currency=_commonest(_stated_currencies(sheet)) or site.currency,
    )


def _stated_currencies(sheet: Sheet) -> Iterator[str]:
    for clue in sheet.clues:
        is_stated = "currency" in clue.label and not clue.traits & Trait.LISTED
        if is_stated and clue.text.upper() in currency_codes():
            yield clue.text.upper()


def _commonest(votes: Iterable[Any]) -> Any:
    """None if there is a tie."""
    top = Counter(vote for vote in votes if vote != "").most_common(2)
    return top[0][0] if top and (len(top) < 2 or top[0][1] > top[1][1]) else None
