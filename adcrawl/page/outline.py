"""The document tree as flat lists in document order, made in a single pass."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate, compress, count
from operator import attrgetter

from selectolax.lexbor import LexborNode

Span = tuple[int, int]
"""A stretch of the page's text: where it starts and where it stops."""
_ID, _PARENT_ID = attrgetter("mem_id"), attrgetter("parent.mem_id")
_VARYING = re.compile(r"[-_]*\d.*")


@lru_cache(maxsize=1 << 14)
def step(tag: str, classes: str) -> str:
    """Later classes and serial numbers tell one card from the next; the first names its kind."""
    name = _VARYING.sub("", "".join(classes.split()[:1]))
    return f"{tag}.{name}" if name else tag


class Outline:
    """Node 0 is the body. The nodes inside node ``n`` are those from ``n + 1`` up to ``end[n]``."""

    def __init__(self, body: LexborNode) -> None:
        # This is the crawl's hottest code, so its loops run in C where they can.
        self.nodes = nodes = list(body.traverse(include_text=True, skip_empty=True))
        self.tags = tags = [node.tag or "-" for node in nodes]
        self.numbers = numbers = dict(zip(map(_ID, nodes), count()))
        self.parents = parents = [0, *map(numbers.__getitem__, map(_PARENT_ID, nodes[1:]))]
        self.by_tag: defaultdict[str, list[int]] = defaultdict(list)
        self.end = end = list(range(1, len(nodes) + 1))
        self.classes = classes = [""] * len(nodes)
        pieces, by_tag = [""] * len(nodes), self.by_tag
        for number, tag in enumerate(tags):
            by_tag[tag].append(number)
        for number in by_tag.pop("-text", ()):
            if words := (nodes[number].text_content or "").split():
                pieces[number] = " ".join(words) + " "
        for tag, its in by_tag.items():
            for number in its if tag[0] != "-" else ():
                classes[number] = nodes[number].attrs.get("class") or ""
        for number, parent in zip(range(len(nodes) - 1, 0, -1), reversed(parents), strict=False):
            if end[number] > end[parent]:
                end[parent] = end[number]
        self.texts = list(compress(count(), pieces))
        self.text = "".join(pieces)
        self.offsets = [0, *accumulate(map(len, pieces))]

    def span(self, node: int) -> Span:
        return self.offsets[node], self.offsets[self.end[node]]

    def length(self, node: int) -> int:
        return self.offsets[self.end[node]] - self.offsets[node]

    def text_of(self, node: int) -> str:
        return self.text[self.offsets[node] : self.offsets[self.end[node]]].rstrip()

    def count(self, nodes: list[int], within: int) -> int:
        """How many of the sorted `nodes` are `within` or inside it."""
        return bisect_left(nodes, self.end[within]) - bisect_left(nodes, within)

    def children(self, node: int) -> list[int]:
        found, child = [], node + 1
        while child < self.end[node]:
            found += [child] * (self.tags[child][0] != "-")
            child = self.end[child]
        return found

    def all(self, *tags: str) -> list[int]:
        return sorted(node for tag in tags for node in self.by_tag.get(tag, ()))

    def mask(self, nodes: list[int]) -> bytearray:
        """A flag for each node: is it one of `nodes`, or inside one?"""
        flags = bytearray(len(self.nodes))
        for node in sorted(nodes):
            if not flags[node]:
                flags[node : self.end[node]] = b"\1" * (self.end[node] - node)
        return flags
