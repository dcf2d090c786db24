"""Which line of text names which: "Bedrooms" and "3" in any of the ways that pages pair them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from adcrawl.page.clues.lines import Line
from adcrawl.page.outline import Outline, step

MAX_LABEL = 45
_COLONS = ":："
_INLINE = re.compile(r"([^\W\d][^:：|,]{0,40}?) ?(?::(?!//|\d\d\b(?<=\d:\d\d))|：) ?(.+)")
_SEPARATOR = re.compile(r" [|•·] |, (?=\w+ ?:)")


class Label(NamedTuple):
    text: str = ""
    is_sure: bool = False


def find_labels(
    outline: Outline, lines: list[Line], is_known: Callable[[str], bool]
) -> list[Label | None]:
    """One for each line; None for a line that is surely a label itself."""
    labels: list[Label | None] = [_neighbour(outline, lines, n) for n in range(len(lines))]
    for label, value in _boxed_pairs(outline, lines, is_known):
        labels[label], labels[value] = None, Label(lines[label].text.rstrip(_COLONS + " -"), True)
    return labels


def labelled(text: str, label: Label) -> Iterator[tuple[Label, str]]:
    """A line may have its label in it, or several labels, each with its value."""
    if (label.is_sure and text[-1] not in _COLONS) or not (
        ":" in text or "：" in text or " · " in text
    ):
        yield label, text
        return
    for part in _SEPARATOR.split(text):
        if inline := _INLINE.fullmatch(part):
            yield Label(inline[1], True), inline[2]
        elif part and part[-1] not in _COLONS:
            yield label, part


def could_name(text: str) -> bool:
    return len(text) <= MAX_LABEL and text[0].isalpha() and sum(map(str.isdigit, text)) < 3


def _boxed_pairs(
    outline: Outline, lines: list[Line], is_known: Callable[[str], bool]
) -> Iterator[tuple[int, int]]:
    """Label and value, where several like boxes have two lines each. All have one order."""

    def looks(text: str) -> int:
        """How much like a label."""
        return -1 if text[0].isdigit() else len(text) <= MAX_LABEL and is_known(text)

    runs = defaultdict(list)
    bonds = [*(line.bond for line in lines), -1]
    for second in range(1, len(lines)):
        box = bonds[second]
        if (
            bonds[second - 1] < box > bonds[second + 1]
            and lines[second - 1].text[-1] not in _COLONS
        ):
            holder = outline.parents[lines[second - 1].node]
            kinds = (
                step(outline.tags[n], outline.classes[n]) for n in (outline.parents[box], holder)
            )
            runs[outline.tags[box], *kinds].append(second)
    for (tag, _, kind), seconds in runs.items():
        if (len(seconds) < 2 and tag != "tr") or kind.partition(".")[0] in ("a", "button", "h1"):
            continue
        lead = sum(looks(lines[n].text) - looks(lines[n - 1].text) for n in seconds)
        for second in seconds:
            label, value = (second, second - 1) if lead > 0 else (second - 1, second)
            if could_name(lines[label].text) and ":" not in lines[label].text[:-1]:
                yield label, value


def _neighbour(outline: Outline, lines: list[Line], number: int) -> Label:
    line, tags = lines[number], outline.tags
    if header := _column_header(outline, line.node):
        return Label(header, True)
    before = lines[number - 1] if number else None
    after = lines[number + 1] if number + 1 < len(lines) else None
    if before and before.text[-1] in _COLONS and len(before.text) <= MAX_LABEL:
        return Label(before.text[:-1].strip(), line.bond >= before.bond)
    is_led = before and before.bond <= line.bond and could_name(before.text)
    if before and is_led and not {"dt", "th"}.isdisjoint(tags[before.node - 2 : before.node]):
        return Label(before.text, True)
    if (
        after
        and after.bond > line.bond
        and could_name(after.text)
        and after.text[-1] not in _COLONS
    ):
        is_pair = number + 2 == len(lines) or lines[number + 2].bond < after.bond
        if line.text[0].isdigit() or (is_pair and not is_led):
            return Label(after.text)
    return Label(before.text) if before and is_led else Label()


def _column_header(outline: Outline, node: int) -> str:
    """In a table with one row of values under its headers."""
    parents, tags = outline.parents, outline.tags
    cell = parents[node] if tags[parents[node]] == "td" else parents[parents[node]]
    if tags[cell] != "td":
        return ""
    row = parents[cell]
    table = parents[parents[row]]
    rows = outline.by_tag["tr"]
    if outline.count(rows, table) != 2:
        return ""
    headers, cells = outline.children(tags.index("tr", table)), outline.children(row)
    if len(headers) != len(cells) or len(cells) < 2 or {tags[n] for n in headers} != {"th"}:
        return ""
    return outline.text_of(headers[cells.index(cell)])[:MAX_LABEL]
