"""Train the record model on pages whose fields are labelled, or declared in JSON-LD."""

import json
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from adcrawl.extract.fitting import Case, fit
from adcrawl.extract.mention import MACHINE, MARKUP, Mention, key_of
from adcrawl.extract.ranking import FILE_NAME
from adcrawl.extract.schema import Schema, schema_of
from adcrawl.extract.search import Guide, search
from adcrawl.extract.sheet import Sheet
from adcrawl.extract.site_locale import settle, site_locale
from adcrawl.page import parse
from adcrawl.page.clues import Source
from adcrawl.verticals import load_catalogue
from adcrawl.verticals.fields import FIGURES, Field

WITHOUT_WEIGHT = 0.4
VIEWS = (((), 1.0), (MARKUP, 0.4), (MACHINE, 0.4))
"""A page is also seen without some of its sources, as a plainer site would have it."""


def retrain_records(items: Iterable[Mapping[str, Any]], folder: Path) -> Path:
    catalogue, _ = load_catalogue()
    examples: list[Case] = []
    for item in items:
        schema = schema_of(catalogue, item["vertical"])
        sheet = Sheet.of(parse(item["url"], item["html"]), schema)
        examples += cases(item["site"], sheet, schema, item["fields"])
    path = folder / FILE_NAME
    path.write_text(json.dumps(fit(examples, priors()) if examples else priors(), indent=0) + "\n")
    return path


def priors() -> dict[str, float]:
    text = (files("adcrawl.extract") / "data" / "priors.toml").read_text("utf-8")
    return {
        sign if scope == "any" else f"{scope}: {sign}": weight
        for scope, weights in tomllib.loads(text).items()
        for sign, weight in weights.items()
    }


def cases(
    site: str, sheet: Sheet, schema: Schema, labels: Mapping[str, Sequence[Any]]
) -> Iterator[Case]:
    """`labels` has the values accepted for some fields. For the others, JSON-LD is believed."""
    locale = settle(sheet, site_locale([sheet], schema))
    declared: dict[str, Sequence[Any]] = {}
    for hidden, weight in VIEWS:
        clues = [clue for clue in sheet.clues if clue.source not in hidden]
        for name, mentions in search(clues, schema, locale, Guide()).items():
            field = schema.fields[name]
            accepted = labels.get(name, declared.get(name))
            if accepted is None:
                if not hidden and (value := _declared(field, mentions)) is not None:
                    declared[name] = [value]
                continue
            right = {
                it.key for it in mentions if it.value is not None and _agrees(it.value, accepted)
            }
            if right or not accepted:
                yield Case(site, field, mentions, right, weight)
            if right and not hidden and field.type in FIGURES:
                # Few pages are labelled as having no value, so make one: all that is left is wrong.
                telling = {it.clue for it in mentions if it.key in right}
                rest = search([it for it in clues if it not in telling], schema, locale, Guide())
                if name in rest:
                    yield Case(site, field, rest[name], set(), WITHOUT_WEIGHT)


def _declared(field: Field, mentions: list[Mention]) -> Any:
    stated = {
        it.value
        for it in mentions
        if it.clue.source == Source.JSON_LD
        and "label" in it.signs
        and {"listed", "context elsewhere", "label against", "zero"}.isdisjoint(it.signs)
    }
    return stated.pop() if len(stated) == 1 and field.type not in ("prose", "choice") else None


def _agrees(value: Any, accepted: Sequence[Any]) -> bool:
    if isinstance(value, int | float):
        return any(abs(value - float(it)) < 0.011 for it in accepted)
    texts = (sorted([key_of(value), key_of(it)], key=len) for it in accepted)
    return any(short in long and len(short) * 4 >= len(long) * 3 for short, long in texts)
