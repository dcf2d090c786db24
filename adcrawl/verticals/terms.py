"""Terms as literal needles for a flattened text, so that one scan finds all of them."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

_SPACED = "".join(set(string.punctuation + string.whitespace) - set("$%+@")).encode()
_FLAT = bytes.maketrans(b"123456789" + _SPACED, b"0" * 9 + b" " * len(_SPACED))
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")
"""Thai, Chinese, Japanese and Korean, in which a term needs no space around it."""
_ABBREVIATION = re.compile(r"(?<!\w)(\w{1,4}) ")


class Needle(NamedTuple):
    text: str
    whole_word: bool
    """A letter may not follow it."""


def lowered(text: str) -> str:
    """In lower case and just as long, so that positions hold."""
    return text.replace("İ", "i").lower()


def flattened(lower: str) -> str:
    """Digits become 0 and ASCII punctuation becomes spaces. Positions hold."""
    return lower.encode(errors="replace").translate(_FLAT).decode()


def needles(term: str) -> Iterator[Needle]:
    """Each way in which a term can stand in a flattened text."""
    core = term.strip("#* ")
    if not core.isalpha():
        core = " ".join(flattened(core).split())
    if not core:
        return
    if term[0] == "#":
        befores = ["0", "0 ", "0   "]  # the last is "1.200,- €"
    else:
        befores = [" " if term[0] != "*" and _is_letter(core[0]) else ""]
    afters = ["0", " 0", "  0"] if term[-1] == "#" else [""]
    whole_word = term[-1] not in "*#" and _is_letter(core[-1])
    # The full stop of "sq. ft" leaves a second space.
    for spelling in {core, _ABBREVIATION.sub(r"\1  ", core)} if " " in core else (core,):
        for before in befores:
            for after in afters:
                yield Needle(before + spelling + after, whole_word)


def _is_letter(character: str) -> bool:
    return character.isalnum() and (character < "\u0e00" or not _UNSPACED.match(character))
