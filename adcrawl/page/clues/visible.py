"""The clues in a page's visible text: each line with its label, and each block of prose."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from adcrawl.page.clues.clue import MAX_TEXT, Clue, Source, Trait, code_words, is_elsewhere
from adcrawl.page.clues.labels import MAX_LABEL, could_name, find_labels, labelled
from adcrawl.page.clues.lines import Line, read_lines
from adcrawl.page.outline import Outline, step

PROSE_LENGTH = 160
MAX_NAMES = 150
"""With more, an element's classes list its categories and tags."""
PLACE_STEPS, HINT_STEPS = 4, 3
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_TAG_TRAITS = {"a": Trait.LINK, "option": Trait.HIDDEN, "button": Trait.LINK}
_TAG_TRAITS |= dict.fromkeys(("del", "s", "strike"), Trait.STRUCK)
_TAG_TRAITS |= dict.fromkeys(_HEADINGS, Trait.PROMINENT)
_NAMING = (
    "id",
    "itemprop",
    "data-testid",
    "data-test",
    "data-qa",
    "data-cy",
    "title",
    "aria-label",
)
_TELLING = frozenset((*_NAMING, "style", "hidden"))
_FOLDER = re.compile(r"(?<![/:])/([a-z]{4,12})/[^/]+/?$")
_STRUCK = re.compile(r"line-through|strike|crossed", re.I)
_HIDDEN = re.compile(r"display: ?none|(?:^|\s)(?:hidden|hide|d-none)(?:\s|$)(?!.*(?:flex|block))")


class _Box(NamedTuple):
    """What an element passes on to the text in it."""

    steps: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    traits: int = 0


class Visible:
    def __init__(self, outline: Outline, is_known: Callable[[str], bool], heading: int = 0) -> None:
        """`is_known` tells whether a text could be the label of a field."""
        self._outline, self._is_known, self._heading = outline, is_known, heading
        self._boxes = {0: _Box()}

    def clues(self, nodes: list[int], marks: dict[int, bytearray]) -> list[Clue]:
        """`nodes` are the pieces of text to read, and `marks` flags the nodes with each trait."""
        outline, heading = self._outline, self._heading
        lines = read_lines(outline, nodes)
        start = next((n for n, line in enumerate(lines) if line.node >= heading), 0)
        heading_end = outline.end[heading] if heading else 0
        places: Counter[str] = Counter()
        clues, section = [], ""
        labels = find_labels(outline, lines, self._is_known)
        for number, (line, label) in enumerate(zip(lines, labels, strict=True)):
            holder = outline.parents[line.node]
            struck = self._box(holder).traits & Trait.STRUCK
            while outline.end[holder] <= line.last:
                holder = outline.parents[holder]
            box = self._box(holder)
            traits = box.traits | struck
            for trait, flags in marks.items():
                traits |= trait * flags[line.node]
            if heading <= line.node < heading_end:
                traits |= Trait.HEADING
            if label and len(line.text) < PROSE_LENGTH:
                path, hints = ">".join(box.steps), " ".join(box.hints) + self._icon(line.node)
                for (its_label, is_paired), text in labelled(line.text, label):
                    place = f"{path} {its_label!r}" if is_paired else path
                    places[place] += 1
                    place += f" #{places[place]}" if places[place] > 1 else ""
                    its = traits | Trait.PAIRED * is_paired
                    distance = number - start
                    clues.append(
                        Clue(Source.TEXT, place, text, its_label, hints, section, its, distance)
                    )
            if traits & Trait.PROMINENT and not traits & (Trait.LISTED | Trait.LINK):
                section = "" if traits & Trait.HEADING else line.text[:MAX_LABEL]
        return clues + list(self._prose(lines, marks, start))

    def place(self, node: int) -> tuple[str, int]:
        """An element's place and traits."""
        box = self._box(node)
        return ">".join(box.steps), box.traits

    def _box(self, node: int) -> _Box:
        outline, boxes, unknown = self._outline, self._boxes, []
        offsets, end = outline.offsets, outline.end
        while node not in boxes:
            unknown.append(node)
            node = outline.parents[node]
        box = boxes[node]
        for node in reversed(unknown):
            parent, stop = outline.parents[node], end[node]
            attributes = outline.nodes[node].attrs
            told = [(name, attributes[name]) for name in attributes if name in _TELLING]
            if outline.tags[node] == "a" and (folder := _FOLDER.search(attributes.sget("href"))):
                told.append(("id", folder[1]))  # as in /author/ada-finch
            its_step, hint, traits = _looks(outline.tags[node], outline.classes[node], *told)
            is_most = (offsets[stop] - offsets[node]) * 2 > len(outline.text)
            if traits & Trait.ELSEWHERE and (is_most or node <= self._heading < stop):
                traits ^= Trait.ELSEWHERE
            # A class name speaks for a text only if the element holds little else.
            is_small = offsets[end[parent]] - offsets[parent] < 80
            box = boxes[node] = _Box(
                (*box.steps[1 - PLACE_STEPS :], its_step),
                (*box.hints[1 - HINT_STEPS :], hint) if is_small else (hint,),
                box.traits | traits,
            )
        return box

    def _icon(self, node: int) -> str:
        """The words of a picture or an empty element just before a text."""
        outline = self._outline
        for near in range(node - 1, max(node - 4, 0), -1):
            if outline.tags[near] == "-text":
                break
            if outline.tags[near] in ("i", "img", "span") and outline.end[near] == near + 1:
                attributes = outline.nodes[near].attributes
                names = [attributes.get(name) for name in ("class", "alt", "title")]
                names.append((attributes.get("src") or "").rpartition("/")[2])
                return " " + code_words(" ".join(filter(None, names))[:80])
        return ""

    def _prose(self, lines: list[Line], marks: dict[int, bytearray], start: int) -> Iterator[Clue]:
        """Each box that is mostly long lines."""
        outline, reached = self._outline, 0
        for number, line in enumerate(lines):
            if line.node < reached or len(line.text) < PROSE_LENGTH // 2:
                continue
            node = outline.parents[line.node]
            while outline.tags[node] in ("span", "b", "strong", "em", "font", "i", "a", "li"):
                node = outline.parents[node]
            around = outline.parents[node]
            is_paragraph = outline.tags[node] in ("p", "ul", "ol") and _is_article(outline, around)
            node = around if is_paragraph else node
            first, last = number, number + 1
            if _is_article(outline, node):
                while first and lines[first - 1].node > max(node, reached):
                    first -= 1
                while last < len(lines) and lines[last].node < outline.end[node]:
                    last += 1
            reached = lines[last - 1].node + 1
            box = self._box(node)
            traits = box.traits | sum(t for t, flags in marks.items() if flags[line.node])
            if (
                first < number
                and self._box(outline.parents[lines[first].node]).traits & Trait.PROMINENT
            ):
                first += 1
            label = lines[first - 1].text if first and could_name(lines[first - 1].text) else ""
            text = "".join(
                (" " * (part.text[0] not in ".,;:") if part.is_inline else "\n") + part.text
                for part in lines[first:last]
            )
            hints = f"{box.hints[-1:]} {self._box(outline.parents[node]).hints[-1:]}"
            place = ">".join(box.steps)
            text = text.strip()[:MAX_TEXT]
            yield Clue(
                Source.PROSE, place, text, label, code_words(hints), "", traits, first - start
            )


@lru_cache(maxsize=1 << 13)
def _looks(tag: str, classes: str, *pairs: tuple[str, str | None]) -> tuple[str, str, int]:
    """An element's step in a place, the words that name it, and its traits."""
    attributes = dict(pairs)
    names = " ".join(filter(None, [classes, *map(attributes.get, _NAMING)]))
    style = f"{classes} {attributes.get('style')}"[:500] + " hidden" * ("hidden" in attributes)
    traits = _TAG_TRAITS.get(tag, 0)
    traits |= Trait.STRUCK * bool(_STRUCK.search(style)) | Trait.HIDDEN * bool(
        _HIDDEN.search(style)
    )
    traits |= Trait.ELSEWHERE * (len(names) < MAX_NAMES and is_elsewhere(names))
    return step(tag, classes), code_words(names[:120]), traits


def _is_article(outline: Outline, node: int) -> bool:
    """It holds only what running text does."""
    kinds = set(outline.tags[node + 1 : min(outline.end[node], node + 1500)])
    return bool(node) and kinds.isdisjoint(("div", "table", "dl", "section", "form", "h1", "aside"))
