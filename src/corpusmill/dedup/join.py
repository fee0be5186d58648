"""Who is a copy of whom. An item is only ever matched to one that stays, so there are no chains."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from corpusmill.dedup.hashing import Hashes, Indexes

Evidence = TypeVar("Evidence")

# These two keep the join linear when thousands of different pages come from one template.
_KEEPERS_PER_KEY = 50
_COMPARISONS_PER_ITEM = 10


def first_copies(contents: Hashes, ranks: Indexes) -> Indexes:
    """For each item, the best-ranked one with the same content, which may be itself."""
    order = np.lexsort([ranks, contents])
    opens = np.ones(len(order), bool)
    opens[1:] = contents[order[1:]] != contents[order[:-1]]
    firsts = np.empty_like(order)
    firsts[order] = order[opens][np.cumsum(opens) - 1]
    return firsts


def are_shared(keys: Hashes) -> np.typing.NDArray[np.bool_]:
    """Which keys occur more than once."""
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return np.zeros(len(keys), bool)
    found: np.typing.NDArray[np.bool_] = repeated.take(np.searchsorted(repeated, keys), mode="clip") == keys
    return found


def match_near(
    keys: Hashes, owners: Indexes, ranks: Indexes, verify: Callable[[int, int], Evidence | None]
) -> dict[int, tuple[int, Evidence]]:
    """Each near copy with its keeper, and what `verify(item, keeper)` found. Items that share a key are compared."""
    shared = are_shared(keys)
    keys, owners = keys[shared], owners[shared]
    order = np.argsort(ranks[owners], kind="stable")
    keys, owners = keys[order], owners[order]
    starts = np.flatnonzero(np.diff(owners, prepend=-1))

    keepers: defaultdict[int, list[int]] = defaultdict(list)
    matches = {}
    for start, end in zip(starts, [*starts[1:], len(keys)], strict=False):
        item, own_keys = int(owners[start]), keys[start:end].tolist()
        votes = Counter(keeper for key in own_keys for keeper in keepers.get(key, ()))
        for keeper, _ in votes.most_common(_COMPARISONS_PER_ITEM):
            if (evidence := verify(item, keeper)) is not None:
                matches[item] = keeper, evidence
                break
        else:
            for key in own_keys:
                keepers[key].append(item)
                del keepers[key][:-_KEEPERS_PER_KEY]
    return matches
