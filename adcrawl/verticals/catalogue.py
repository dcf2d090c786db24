"""The ontologies that a run reads pages with: the shipped ones, and perhaps a user's own."""

import zlib
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path

import numpy as np

from adcrawl.errors import InputError
from adcrawl.files import read_text
from adcrawl.verticals.fields import Field, parse_shared_fields
from adcrawl.verticals.heuristics import Heuristics
from adcrawl.verticals.ontology import Frame, Ontology, numbered, parse_frames, parse_ontology
from adcrawl.verticals.recogniser import Recogniser

AUTO = "auto"
SHIPPED = ("real_estate", "cars", "jobs", "products", "books", "faculty", "obituaries")


class Catalogue:
    """The verticals, then an item of any kind, the pages that list nothing, and result pages."""

    def __init__(self, ontologies: list[Ontology]) -> None:
        self.ontologies = ontologies
        self.names = [ontology.name for ontology in ontologies]
        self.verticals = len(ontologies) - 3
        self.any_item, self.editorial, self.results = range(self.verticals, len(ontologies))
        sets = reversed(list(enumerate(numbered(ontologies))))
        self._numbers = {(place, its.name or "names"): number for number, (place, its) in sets}
        self.price = self.number(self.any_item, "price")
        """The number of the object set that holds the price of an item of any kind."""
        verticals = ontologies[: self.verticals]
        self.includes = np.array(
            [[w is o or w.name in o.kind_of for o in verticals] for w in verticals]
        )
        """For each vertical, those whose items are its items."""
        self.heuristics = Heuristics(ontologies)
        self.checksum = zlib.crc32(repr(ontologies).encode())

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self.ontologies)

    def number(self, ontology: int, name: str) -> int:
        """Of one of an ontology's object sets, or of its ``names``."""
        return self._numbers[ontology, name]


def load_catalogue(vertical: str = AUTO) -> tuple[Catalogue, str]:
    """The catalogue for a vertical's name or file, and the name that it has in there."""
    name = vertical.strip().lower().replace(" ", "_").replace("-", "_")
    if name in (AUTO, *SHIPPED):
        return _shipped(), name
    path = Path(vertical).expanduser()
    if path.suffix.lower() != ".toml":
        choices = ", ".join((*SHIPPED, AUTO))
        raise InputError(f"unknown vertical {vertical!r}: choose from {choices}, or a .toml file")
    if path.stem == AUTO or path.stem.startswith("_"):
        raise InputError(f"{path}: a vertical is named after its file, and this name is reserved")
    own = parse_ontology(path.stem, read_text(path), str(path), _frames(), _fields())
    return _with_own(own), own.name


def _data(name: str) -> str:
    return (files("adcrawl.verticals") / "data" / f"{name}.toml").read_text("utf-8")


@cache
def _frames() -> dict[str, Frame]:
    return parse_frames(_data("_frames"), "_frames.toml")


@cache
def _fields() -> dict[str, Field]:
    return parse_shared_fields(_data("_fields"), "_fields.toml")


@cache
def _shipped() -> Catalogue:
    names = (*SHIPPED, AUTO, "_editorial", "_results")
    return Catalogue(
        [parse_ontology(n, _data(n), f"{n}.toml", _frames(), _fields()) for n in names]
    )


@cache
def _with_own(own: Ontology) -> Catalogue:
    return Catalogue([own, *(o for o in _shipped().ontologies if o.name != own.name)])
