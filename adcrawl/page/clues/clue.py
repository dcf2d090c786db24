"""A text that may hold a value, with what stands around it."""

import re
from functools import lru_cache
from typing import Final, NamedTuple

MAX_TEXT = 10_000
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]+")
_ELSEWHERE = re.compile(
    r"similar|related|recomm|suggest|nearby|recent|up-?sell|cross-?sell|compar|histor|mortgage"
    r"|calculat|mini-?cart|bread-?crumb|review|accessor|bundle|sponsor|also|other|footer|cookie",
    re.I,
)
_UNFILLED = re.compile(
    r"\{\{.*\}\}|\{%|<%|\$\{|\[\[\w.*\]\]|^(?:null|none|nan|undefined|n/a)$", re.I
)


class Source:
    """Plain strings and integers, here and in Trait, since clues are stored as JSON."""

    JSON_LD: Final = "JSON-LD"
    MICRODATA: Final = "microdata"
    META: Final = "meta tag"
    STATE: Final = "embedded JSON"
    SCRIPT: Final = "script"
    ATTRIBUTE: Final = "attribute"
    TEXT: Final = "text"
    PROSE: Final = "prose"
    TITLE: Final = "title"
    URL: Final = "address"
    CARD: Final = "card"
    PICTURES: Final = "pictures"


class Trait:
    HEADING: Final = 1
    """It is the page's heading."""
    PROMINENT: Final = 2
    OWN: Final = 4
    """It is in an object that bears the page's name or address."""
    LISTED: Final = 8
    """It is in one of several like boxes or objects, as other items are."""
    ELSEWHERE: Final = 16
    """It is in a part that is named for something other than the item."""
    STRUCK: Final = 32
    HIDDEN: Final = 64
    LINK: Final = 128
    PAIRED: Final = 256
    """Its label is surely its own, as in a table."""
    MENU: Final = 512
    COMPOSITE: Final = 1024
    """It is a window's title, with the site's name and more beside the item's."""


class Clue(NamedTuple):
    source: str
    place: str
    """Where it sits. On another page of the same template, the same thing has the same place."""
    text: str
    label: str = ""
    hints: str = ""
    """Words of the code around it, such as class names."""
    context: str = ""
    """The heading that it stands under, or the keys that lead to it."""
    traits: int = 0
    distance: int = 0
    """How many lines of text after the page's heading it comes."""

    @property
    def kind(self) -> str:
        """Its place, without its number among the like places on the page."""
        return self.place.partition(" #")[0]


@lru_cache(maxsize=1 << 14)
def code_words(name: str) -> str:
    """``floorSize`` and ``floor_size`` as ``floor size``."""
    return " ".join(filter(None, _WORD_BREAK.split(name))).lower()


@lru_cache(maxsize=1 << 14)
def is_elsewhere(name: str) -> bool:
    return bool(_ELSEWHERE.search(name))


def is_unfilled(text: str) -> bool:
    """A template's slot, which a script would fill in."""
    return bool(_UNFILLED.search(text, 0, 300))
