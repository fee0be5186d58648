"""Who is a copy of whom. An item is only ever matched to one that stays, so there are no chains."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from corpusmill.dedup.hashing import Hashes, Indexes, Table, opens_run
from corpusmill.dedup.messages import Evidence, Matches

# These two keep the join linear when thousands of different pages come from one template.
_KEEPERS_PER_KEY = 50
_COMPARISONS_PER_ITEM = 10
_SIEVE_SLOTS_PER_KEY = 16


def first_copies(contents: Hashes, ranks: Indexes) -> Indexes:
    """For each item, the best-ranked one with the same content, which may be itself."""
    copies = np.flatnonzero(are_shared(contents))
    order = copies[np.lexsort([ranks[copies], contents[copies]])]
    opens = opens_run(contents[order])
    firsts = np.arange(len(contents))
    firsts[order] = order[opens][np.cumsum(opens) - 1]
    return firsts


def are_shared(keys: Table) -> Table:
    """Which keys occur more than once."""
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    repeated = repeated[opens_run(repeated)]
    # A look at the low bits rules out most keys, at a fraction of the cost of a search.
    sieve = np.zeros(1 << min((_SIEVE_SLOTS_PER_KEY * len(repeated)).bit_length(), 28), bool)
    low_bits = keys.dtype.type(len(sieve) - 1)
    sieve[repeated & low_bits] = True
    shared: Table = sieve[keys & low_bits]
    suspects = keys[shared]
    shared[shared.copy()] = repeated.take(repeated.searchsorted(suspects), mode="clip") == suspects
    return shared


def families(keys: Hashes, counts: Indexes) -> Indexes:
    """For each item, the first of those that it reaches through shared keys. `counts` says how many keys each has."""
    order = np.argsort(keys)
    owners = np.repeat(np.arange(len(counts), dtype=np.uint32), counts)[order]
    linked = ~opens_run(keys[order])[1:]
    left, right = owners[:-1][linked], owners[1:][linked]
    eldest = np.arange(len(counts), dtype=np.uint32)
    while len(left):
        np.minimum.at(eldest, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(elder := eldest[eldest], eldest):
            eldest = elder
        left, right = eldest[left], eldest[right]
        apart = left != right
        left, right = left[apart], right[apart]
    return eldest.astype(np.int64)


def match_near(keys: Hashes, counts: Table, verify: Callable[[int, int], Evidence | None]) -> Matches:
    """Compare each item with the earlier ones that share its keys, by `verify(item, keeper)`."""
    keepers: defaultdict[int, list[int]] = defaultdict(list)
    matches = {}
    end = 0
    for item, count in enumerate(counts.tolist()):
        own_keys, end = keys[end : end + count].tolist(), end + count
        votes = [keeper for key in own_keys if key in keepers for keeper in keepers[key]]
        for keeper, _ in Counter(votes).most_common(_COMPARISONS_PER_ITEM) if votes else ():
            if (evidence := verify(item, keeper)) is not None:
                matches[item] = keeper, evidence
                break
        else:
            for key in own_keys:
                keepers[key].append(item)
                del keepers[key][:-_KEEPERS_PER_KEY]
    return matches
