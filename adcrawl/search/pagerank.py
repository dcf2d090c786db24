"""PageRank over one site's links."""

from collections.abc import Mapping

import numpy as np

from adcrawl.frontier.identity import link_hash

DAMPING, ROUNDS = 0.85, 30


def pagerank(links: Mapping[str, bytes]) -> dict[str, float]:
    """From each page's address and the hashes of its links. The mean is 1, on any site."""
    if not links:
        return {}
    hashes, count = np.array(list(map(link_hash, links)), np.uint32), len(links)
    order = hashes.argsort()
    wanted = np.frombuffer(b"".join(links.values()), "<u4")
    targets = order[hashes[order].searchsorted(wanted).clip(max=count - 1)]
    sources = np.repeat(np.arange(count), [len(it) // 4 for it in links.values()])
    is_stored = (hashes[targets] == wanted) & (targets != sources)
    sources, targets = sources[is_stored], targets[is_stored]
    shares = DAMPING / np.bincount(sources, minlength=count).clip(1)
    ranks = np.ones(count)
    for _ in range(ROUNDS):
        passed = np.bincount(targets, (ranks * shares)[sources], count)
        ranks = passed + (count - passed.sum()) / count
    return dict(zip(links, ranks.tolist(), strict=True))
