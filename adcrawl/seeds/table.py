"""Find the addresses in a text file or a spreadsheet's export, and the options beside them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from adcrawl.errors import InputError
from adcrawl.seeds.addresses import is_address, split_addresses
from adcrawl.seeds.seed import OPTIONS

Entry = tuple[str, dict[str, str]]
"""Where a seed is written, and its cells by heading."""

SAMPLE = 200
"""The rows that the separator and the address column are chosen by."""
_SEPARATORS = ",;\t|"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))
_SKIPPED_LINE = re.compile(r"\s*(?:#(?![,;\t|])|sep=.\s*$)")  # "#" alone heads a column
_TRAILING_COMMENT = re.compile(r"\s#.*")
_URL_HEADING = re.compile(r"url|domain|site|seed|link|address|homepage")
_MEANT_AS_ADDRESS = re.compile(r"\S*(?:://|\w\.[a-z]{2})\S*", re.I)


class _Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def address_columns(self) -> list[int]:
        return [n for n, cell in enumerate(self.cells) if is_address(_uncommented(cell))]

    @property
    def headings(self) -> list[str]:
        return [re.sub(r"\W+", "_", cell.lower()).strip("_") for cell in self.cells]

    @property
    def likeness_to_headings(self) -> tuple[int, int, int]:
        known = sum(heading in ("url", *OPTIONS) for heading in self.headings)
        return known, sum(map(bool, self.cells)), self.number


def entries_of(text: str, name: str) -> Iterator[Entry]:
    lines = io.StringIO(text.translate(_INVISIBLE), newline=None).readlines()
    # Blanked first, since a stray quote in a comment would swallow the lines after it.
    lines = ["\n" if _SKIPPED_LINE.match(line) else line for line in lines]
    try:
        rows = max((_rows(lines, separator) for separator in _SEPARATORS), key=_table_quality)
    except csv.Error as error:
        raise InputError(f"{name} is not a list or table of addresses: {error}") from None
    headings, body = _split(rows)
    column = _address_column(headings, body)
    for number, cells in body:
        source = f"{name}, line {number}"
        words = split_addresses(_uncommented(lines[number - 1])) if len(headings) < 2 else []
        if words and all(map(is_address, words)):
            yield from ((source, {"url": word}) for word in words)
        else:
            url = _uncommented("".join(cells[column : column + 1]))
            yield source, dict(zip(headings, cells, strict=False)) | {"url": url}


def _uncommented(text: str) -> str:
    return _TRAILING_COMMENT.sub("", text).strip()


def _rows(lines: list[str], separator: str) -> list[_Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return [row for row in rows if any(row.cells)]


def _table_quality(rows: list[_Row]) -> tuple[int, int]:
    """The right separator shows the most rows with an address, then the most known headings."""
    known = max((row.likeness_to_headings[0] for row in rows[:10]), default=0)
    return sum(bool(row.address_columns) for row in rows[:SAMPLE]), known


def _split(rows: list[_Row]) -> tuple[list[str], list[_Row]]:
    """The headings and the rows under them. Above the first address there may be titles too."""
    first = next((n for n, row in enumerate(rows) if row.address_columns), len(rows))
    head = max(rows[:first], key=lambda row: row.likeness_to_headings, default=_Row(0, []))
    is_table = head.likeness_to_headings[:2] > (0, 1)
    mistyped = [
        row
        for row in rows[:first]
        if (is_table and row.number > head.number) or _MEANT_AS_ADDRESS.fullmatch(row.cells[0])
    ]
    return head.headings, mistyped + rows[first:]


def _address_column(headings: list[str], rows: list[_Row]) -> int:
    counts = Counter(column for row in rows[:SAMPLE] for column in row.address_columns)
    if "url" in headings and counts[headings.index("url")]:
        return headings.index("url")
    most = max(counts.values(), default=0)
    columns = sorted(column for column, count in counts.items() if count * 2 > most)
    named = [n for n in columns if n < len(headings) and _URL_HEADING.search(headings[n])]
    return max(named or columns, key=counts.__getitem__, default=0)
