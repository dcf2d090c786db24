"""The clues in nested data, be it JSON-LD, microdata or an application's state."""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

from adcrawl.page.clues.clue import MAX_TEXT, Clue, Trait, code_words, is_elsewhere

MAX_DEPTH, MAX_ELEMENTS = 16, 60
_NAMES = ("name", "title", "headline", "productName", "url", "id", "slug", "sku")
_LABELS, _VALUES = ("label", "name", "title", "key", "propertyID"), ("value", "values", "text")
_QUALIFIER = re.compile(r"currency|unit(?:Code|Text|s)?$", re.I)
_GENERIC = frozenset(
    {"value", "amount", "name", "text", "raw", "formatted", "display", "label", "current", "url"}
    | {"min value", "max value", "min", "max", "code", "content url", "formatted value", "count"}
)
"""Keys that say nothing without the one above them."""
_BREAK = re.compile(r"<(?:br|/p|/li|/div|/h\d)\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[a-z!][^<>]*>", re.I)


class Objects:
    def __init__(self, is_wanted: Callable[[str], bool], is_ours: Callable[[str], bool]) -> None:
        """They tell whether a label could name a field, and whether a text names this page."""
        self._is_wanted, self._is_ours = is_wanted, is_ours

    def clues(self, source: str, data: Any, name: str = "") -> list[Clue]:
        self._source, self._found = source, list[Clue]()
        self._walk(data, (name,) if name else (), 0)
        return self._found

    def _walk(self, data: Any, path: tuple[str, ...], traits: int) -> None:
        if len(path) > MAX_DEPTH:
            return
        if isinstance(data, dict):
            self._object(data, path, traits)
            return
        boxes = [part for part in data[:MAX_ELEMENTS] if isinstance(part, dict | list)]
        is_list = len(boxes) > 1 and bool(path) and path[-1] != "@graph"
        for part in boxes:
            self._walk(
                part,
                path if isinstance(part, dict) else (*path, ""),
                traits | Trait.LISTED * is_list,
            )
        if len(data) < MAX_ELEMENTS and path and not boxes and data:
            texts = [str(part) for part in data if isinstance(part, str | int | float)]
            self._leaf("\n".join(texts), path, traits, {})

    def _object(self, data: dict[str, Any], path: tuple[str, ...], traits: int) -> None:
        kind = data.get("@type")
        if kind and (not path or path[-1] in ("@graph", "mainEntity")):
            path = (str(kind[0] if isinstance(kind, list) else kind).rpartition("/")[2],)
        if any(
            self._is_ours(str(data[key])) for key in _NAMES if isinstance(data.get(key), str | int)
        ):
            traits = traits & ~Trait.LISTED | Trait.OWN
        label = next((data[key] for key in _LABELS if isinstance(data.get(key), str)), "")
        value = next((data[key] for key in _VALUES if key in data), None)
        if 0 < len(label) < 50 and isinstance(value, str | int | float) and value != label:
            its = traits & ~Trait.LISTED | Trait.PAIRED
            self._leaf(value, (*path, label), its, data, is_wanted=bool(kind))
            return
        town, region = data.get("addressLocality"), data.get("addressRegion")
        if isinstance(town, str) and isinstance(region, str) and region not in town and town:
            self._leaf(f"{town}, {region}", (*path, "townAndRegion"), traits, {})
        for key, value in data.items():
            if isinstance(value, dict | list):
                self._walk(value, (*path, key), traits | Trait.ELSEWHERE * is_elsewhere(key))
            elif value is not None and value != "" and not isinstance(value, bool):
                self._leaf(value, (*path, key), traits, data)

    def _leaf(
        self,
        value: str | float,
        path: tuple[str, ...],
        traits: int,
        siblings: dict[str, Any],
        *,
        is_wanted: bool = False,
    ) -> None:
        label, above = code_words(path[-1]), len(path) - 1
        while above and label.partition(" > ")[0] in _GENERIC:
            above -= 1
            label = f"{code_words(path[above])} > {label}"
        if not (is_wanted or self._is_wanted(label)) or path[-1][:1] == "@":
            return
        text = plain_text(value) if isinstance(value, str) else _digits(value)
        if text:
            hints = " ".join(_qualifiers(siblings))
            context = " > ".join(map(code_words, path[max(above - 3, 0) : above]))
            label = plain_text(path[-1]) if traits & Trait.PAIRED else label
            place = ".".join(path[-5:])
            self._found.append(Clue(self._source, place, text, label, hints, context, traits))


def _digits(number: float) -> str:
    """Never with three decimals, which could be read as thousands."""
    text = f"{number:.7f}".rstrip("0").rstrip(".") if isinstance(number, float) else str(number)
    return text + "0" * (text[-4:-3] == ".")


def _qualifiers(siblings: dict[str, Any]) -> Iterator[str]:
    for key, value in siblings.items():
        if isinstance(value, str) and len(value) < 20 and _QUALIFIER.search(key):
            yield value


def plain_text(text: str) -> str:
    """Data often holds HTML, escaped or not."""
    text = html.unescape(
        text[: MAX_TEXT * 3].encode(errors="replace").decode()
    )  # JSON may hold half an emoji
    if "<" in text:
        text = _TAG.sub(" ", _BREAK.sub("\n", text))
    text = html.unescape(text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))[:MAX_TEXT]
