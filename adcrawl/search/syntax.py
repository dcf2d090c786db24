"""The query language: words, "phrases", AND, OR, NOT, brackets, and field:value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from adcrawl.errors import InputError

MAX_LENGTH, MAX_DEPTH = 2000, 30
_TOKEN = re.compile(
    r"""\s*(?:(?P<mark>[()]|-(?=[\w"(])|(?:AND|OR|NOT)(?=[\s()"]|$))"""
    r"""|(?:(?P<field>[^\W\d]\w*)(?P<how>:(?!//)|=))?"""
    r"""(?:"(?P<phrase>(?:[^"]|"")*+)(?P<closed>"?)|(?P<word>[^\s()"]*)))"""
)
_QUOTES = str.maketrans("“”„«»", '"""""')


class Term(NamedTuple):
    text: str
    field: str = ""
    is_exact: bool = False
    is_phrase: bool = False

    def __str__(self) -> str:
        text = f'''"{self.text.replace('"', '""')}"''' if self.is_phrase else self.text
        return f"{self.field}{'=' if self.is_exact else ':'}{text}" if self.field else text


class Group(NamedTuple):
    operator: str
    """AND, OR, or NOT of its one part."""
    parts: "list[Term | Group]"


Node = Term | Group


def terms_of(node: Node) -> Iterator[Term]:
    if isinstance(node, Term):
        yield node
    else:
        yield from (term for part in node.parts for term in terms_of(part))


def straightened(text: str) -> str:
    """Phones type curly quotation marks. Beside straight ones they are a part of a value."""
    return text if '"' in text else text.translate(_QUOTES)


def parse(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the query is longer than {MAX_LENGTH:,} characters")
    tokens = list(_tokens(straightened(text)))[::-1]
    node = _any(tokens, 0, "") if tokens else Group("AND", [])
    if tokens:
        raise InputError("the query has a ) with no ( before it")
    return node


def _tokens(text: str) -> Iterator[Term | str]:
    for found in _TOKEN.finditer(text.encode(errors="replace").decode()):
        field, is_exact = (found["field"] or "").lower(), found["how"] == "="
        if found["mark"]:
            yield "NOT" if found["mark"] == "-" else found["mark"]
        elif found["phrase"] is not None and not found["closed"]:
            raise InputError(f'the quotation mark before "{found["phrase"][:30]} is not closed')
        elif found["phrase"] is not None:
            yield Term(found["phrase"].replace('""', '"'), field, is_exact, is_phrase=True)
        elif found["word"]:
            yield Term(found["word"], field, is_exact)
        elif field:
            raise InputError(f"{found[0].strip()} needs a value straight after it, as in {field}:x")


def _any(tokens: list[Term | str], depth: int, after: str) -> Node:
    parts = [_all(tokens, depth, after)]
    while tokens and tokens[-1] == "OR":
        parts.append(_all(tokens, depth, str(tokens.pop())))
    return Group("OR", parts) if parts[1:] else parts[0]


def _all(tokens: list[Term | str], depth: int, after: str) -> Node:
    parts = [_one(tokens, depth, after)]
    while tokens and tokens[-1] not in ("OR", ")"):
        parts.append(_one(tokens, depth, str(tokens.pop()) if tokens[-1] == "AND" else ""))
    return Group("AND", parts) if parts[1:] else parts[0]


def _one(tokens: list[Term | str], depth: int, after: str) -> Node:
    if depth > MAX_DEPTH:
        raise InputError(f"the query is nested over {MAX_DEPTH} deep")
    token = tokens.pop() if tokens else ""
    if isinstance(token, Term):
        return token
    if token == "NOT":
        return Group("NOT", [_one(tokens, depth + 1, token)])
    if token == "(":
        node = _any(tokens, depth + 1, token)
        if not tokens:
            raise InputError("the query has a ( that is not closed")
        tokens.pop()
        return node
    if after:
        raise InputError(f"{after} needs something after it")
    raise InputError(
        "the query has a ) with no ( before it"
        if token == ")"
        else f"{token} needs something before it"
    )
