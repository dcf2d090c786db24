"""A page's visible text in lines: pieces that tags part but a reader takes as one are joined."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from adcrawl.page.outline import Outline

_INLINE = frozenset(
    {"-text", "a", "abbr", "b", "bdi", "big", "data", "em", "font", "i", "ins", "label", "mark"}
    | {"small", "span", "strong", "sub", "sup", "time", "u"}
)
_SIGN = re.compile(r"[A-Za-z]{0,3} ?[$€£¥￥₹₽₴₺₩₪₫฿₱₦₸][SD]?|[A-Z]{3}|(?:R[sMp]?|kr|Fr|S/)\.?")
_UNIT = re.compile(r"[^\d:：]{1,4}|[mм]2|ft2|sq\.? ?(?:ft|m)\.?|(?:per |a |/ ?)\w{2,7}", re.I)
_FRACTION = re.compile(r"[.,](?:\d\d|-+)(?!\d)")
_CENTS = re.compile(r"\d\d ?\D{0,3}")
_WHOLE = re.compile(r"\d[\d ., ]*?(?<![.,]\d\d)(?<=\d)$")
_WORD = re.compile(r"\w")
_ASIDE = re.compile(r"\(\D+\),?|and")
_OPEN_ENDS = (",", "/", "&", " and")
_JOINS = frozenset(",/&:：")
MAX_VALUE = 24
"""A number with its sign and unit is no longer."""


@dataclass(slots=True)
class Line:
    node: int
    last: int
    """Its first and last pieces of text."""
    text: str
    bond: int
    """The smallest box that holds it and the line before. Of two bonds, the higher is tighter."""
    is_inline: bool
    """It runs on from the line before."""


_END = Line(0, 0, "", 0, False)


def read_lines(outline: Outline, nodes: list[int]) -> list[Line]:
    """`nodes` are pieces of text, in order."""
    pieces = _pieces(outline, nodes)
    lines = pieces[:1]
    for place in range(1, len(pieces)):
        last, piece = lines[-1], pieces[place]
        following = pieces[place + 1] if place + 1 < len(pieces) else _END
        # In one flat run of "Baths", "2", "Sq Ft", "900", a unit is the next number's label.
        is_label = (
            len(lines) > 1
            and last.bond == piece.bond == following.bond
            and lines[-2].text.isalpha()
            and following.text[:1].isdigit()
            and following.text not in "23"
        )
        is_short = len(piece.text) < 20 or len(last.text) < 5 or last.text.endswith(_OPEN_ENDS)
        if is_short and not is_label and (joined := _joined(outline, last, piece, following.bond)):
            last.text, last.last = joined, piece.node
        else:
            if piece.text[0] == ":" and len(piece.text) > 2:  # as in "<b>Author</b>: Ada Finch"
                last.text, piece.text = f"{last.text}:", piece.text[1:].lstrip()
            lines.append(piece)
    return list(_worded(lines))


def _worded(lines: list[Line]) -> Iterator[Line]:
    """Without the bullets and bars between them."""
    skipped = None
    for line in lines:
        if skipped:
            line.bond, line.is_inline = min(line.bond, skipped.bond), False
        skipped = None if _WORD.search(line.text) else line
        if not skipped:
            yield line


def _pieces(outline: Outline, nodes: list[int]) -> list[Line]:
    parents, tags, offsets, text = outline.parents, outline.tags, outline.offsets, outline.text
    pieces, before = [], 0
    for node in nodes:
        box, is_inline = parents[node], tags[node - 1] != "br"
        while box > before:
            is_inline = is_inline and tags[box] in _INLINE
            box = parents[box]
        while is_inline and before > box:
            is_inline = tags[before] in _INLINE
            before = parents[before]
        pieces.append(Line(node, node, text[offsets[node] : offsets[node + 1] - 1], box, is_inline))
        before = node
    return pieces


def _joined(outline: Outline, last: Line, piece: Line, following: int) -> str | None:
    first, second = last.text, piece.text
    is_tight = piece.bond >= following
    if second in _JOINS and (piece.is_inline or second in ":："):
        return first + second
    if piece.is_inline and _ASIDE.fullmatch(second) and first[-1].isalpha():
        return f"{first} {second}"
    if (
        first.endswith(_OPEN_ENDS)
        and piece.is_inline
        and is_tight
        and not _WHOLE.search(first[-9:-1])
    ):
        return f"{first} {second}"
    if len(first) > MAX_VALUE and not piece.is_inline:
        return None
    if second[0].isdigit() and _SIGN.fullmatch(first) and piece.bond >= last.bond:
        return f"{first} {second}"
    if not any(map(str.isdigit, first[-8:])):
        return None
    if second in "23²" and first[-1].isalpha() and outline.tags[piece.node - 1] == "sup":
        return first + second
    if first[-1].isdigit() and _FRACTION.match(second):
        return first + second
    if _CENTS.fullmatch(second) and piece.bond >= last.bond:
        return _with_cents(outline, first, piece)
    if is_tight and _UNIT.fullmatch(second):
        is_sign = _SIGN.fullmatch(second) and not _SIGN.search(first) and piece.bond >= last.bond
        return f"{first} {second}" if piece.is_inline or is_sign else None
    return None


def _with_cents(outline: Outline, first: str, piece: Line) -> str | None:
    """Shops set the cents apart, and often leave out the decimal mark."""
    if first[-1] in ".,":
        return first + piece.text
    box = outline.parents[piece.node]
    is_raised = outline.tags[box] == "sup" or re.search("cent|dec|frac", outline.classes[box], re.I)
    is_all = _SIGN.search(first) and outline.length(piece.bond) <= len(first) + len(piece.text) + 3
    if (is_raised or is_all) and (whole := _WHOLE.search(first.rstrip(" €"))):
        mark = "," if "." in whole[0] else "."
        return f"{first[: whole.end()]}{mark}{piece.text}{first[whole.end() :]}"
    return None
