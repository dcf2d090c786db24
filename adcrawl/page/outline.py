"""The document tree as flat lists in document order, made in a single pass."""

from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate, compress

from selectolax.lexbor import LexborNode

Span = tuple[int, int]
"""A stretch of the page's text: where it starts and where it stops."""


class Outline:
    """Node 0 is the body. The nodes inside node ``n`` are those from ``n + 1`` up to ``end[n]``."""

    def __init__(self, body: LexborNode) -> None:
        self.nodes = nodes = list(body.traverse(include_text=True, skip_empty=True))
        self.tags = tags = [node.tag or "-" for node in nodes]
        self.parents = parents = [0] * len(nodes)
        self.classes = classes = [""] * len(nodes)
        self.by_tag: defaultdict[str, list[int]] = defaultdict(list)
        texts = [""] * len(nodes)
        numbers: dict[int, int] = {}
        by_tag = self.by_tag
        for number, (node, tag) in enumerate(zip(nodes, tags, strict=True)):
            parents[number] = numbers.get(node.parent.mem_id, 0)  # type: ignore[union-attr]
            if tag == "-text":
                if words := (node.text_content or "").split():
                    texts[number] = " ".join(words) + " "
            elif tag[0] != "-":
                numbers[node.mem_id] = number
                classes[number] = node.attrs.get("class") or ""
                by_tag[tag].append(number)
        self.end = end = list(range(1, len(nodes) + 1))
        for number in range(len(nodes) - 1, 0, -1):
            if end[number] > end[parents[number]]:
                end[parents[number]] = end[number]
        self.texts = list(compress(range(len(nodes)), texts))
        self.text = "".join(texts)
        self.offsets = [0, *accumulate(map(len, texts))]

    def span(self, node: int) -> Span:
        return self.offsets[node], self.offsets[self.end[node]]

    def length(self, node: int) -> int:
        return self.offsets[self.end[node]] - self.offsets[node]

    def text_of(self, node: int) -> str:
        return self.text[self.offsets[node] : self.offsets[self.end[node]]].rstrip()

    def count(self, nodes: list[int], within: int) -> int:
        """How many of the sorted `nodes` are `within` or inside it."""
        return bisect_left(nodes, self.end[within]) - bisect_left(nodes, within)

    def all(self, *tags: str) -> list[int]:
        return sorted(node for tag in tags for node in self.by_tag.get(tag, ()))

    def mask(self, nodes: list[int]) -> bytearray:
        """A flag for each node: is it one of `nodes`, or inside one?"""
        flags = bytearray(len(self.nodes))
        for node in sorted(nodes):
            if not flags[node]:
                flags[node : self.end[node]] = b"\1" * (self.end[node] - node)
        return flags
