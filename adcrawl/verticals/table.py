"""The tables of a vertical's TOML file, read so that a mistake is reported with its line."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

import re2

from adcrawl.errors import InputError


@dataclass(frozen=True)
class Table:
    """A TOML table that knows its place, for error messages."""

    data: dict[str, Any]
    source: str
    text: str
    path: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str, source: str) -> "Table":
        try:
            return cls(tomllib.loads(text), source, text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{source}: {error}") from None

    def mistake(self, key: str, what: str) -> InputError:
        path, place = (*self.path, key), 0
        for name in path:  # tomllib keeps no positions, so look for each key after the last
            written = re.compile(rf"^[\w.\[ \t-]*?\b{re.escape(name)}\b(?=[ \t]*[]=.])", re.M)
            found = written.search(self.text, place)
            place = found.start() if found else place
        line = self.text.count("\n", 0, place) + 1
        return InputError(f"{self.source}, line {line}: {'.'.join(path)}: {what}")

    def allow(self, keys: set[str]) -> "Table":
        for key in self.data.keys() - keys:
            raise self.mistake(key, f"unknown key; choose from {', '.join(sorted(keys))}")
        return self

    def table(self, key: str, keys: set[str] | None = None) -> "Table":
        data = self.data.get(key, {})
        if not isinstance(data, dict):
            raise self.mistake(key, "expected a table")
        table = Table(data, self.source, self.text, (*self.path, key))
        return table.allow(keys) if keys else table

    def terms(self, key: str) -> tuple[str, ...]:
        """Terms with commas between, as one string or as one for each language."""
        value = self.data.get(key, "")
        if isinstance(value, dict):
            languages = self.table(key)
            return tuple(term for language in value for term in languages.terms(language))
        if isinstance(value, list) and all(isinstance(term, str) for term in value):
            value = ",".join(value)
        if not isinstance(value, str):
            raise self.mistake(key, 'expected terms with commas between, such as "price, asking"')
        terms = tuple(
            filter(None, (" ".join(term.split()) for term in re.split("[,;]", value.lower())))
        )
        for term in terms:
            core = term.strip("#* ")
            if not core or "#" in core or "*" in core:
                raise self.mistake(key, f"{term!r}: # and * stand only before or after a word")
        return terms

    def patterns(self) -> tuple[str, ...]:
        patterns = self.data.get("patterns", [])
        patterns = [patterns] if isinstance(patterns, str) else patterns
        if not isinstance(patterns, list) or not all(isinstance(p, str) for p in patterns):
            raise self.mistake("patterns", "expected a list of strings")
        options = re2.Options()
        options.log_errors = False
        for pattern in patterns:
            try:
                if re2.compile(pattern, options).fullmatch(""):
                    raise self.mistake("patterns", f"{pattern!r} matches the empty text")
            except re2.error as error:
                reason = error.args[0].decode()
                raise self.mistake("patterns", f"{pattern!r} is not RE2 syntax: {reason}") from None
        return tuple(patterns)
