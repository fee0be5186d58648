"""How much of a passage has been said before in it."""

from collections import Counter

import numpy as np

from corpusmill.quality.stretches import Array
from corpusmill.quality.tokens import Passage, Tokens, first_places, ratio
from corpusmill.segment.heads import MIX

_HASH_BITS = np.uint64(40)  # the rest of a 64-bit key says whose it is
_SHORTEST_LINE = 12  # braces and rules repeat in any code


def repeat_counts(tokens: Tokens, flag: str) -> tuple[Array, Array]:
    """How many of each passage's tokens with a flag were seen before in it, and seen twice before."""
    again = tokens.total(flag) - tokens.total(tokens.uses(flag) > 0)
    return again, again - tokens.total(tokens.uses(flag) > 1)


def phrase_repeats(tokens: Tokens, length: int) -> tuple[Array, Array]:
    """The same for its runs of `length` words."""
    keys, owners, reused = tokens.words
    # A run can have been seen before only if each of its words is used more than once.
    size = max(len(keys) - length + 1, 0)
    possible = owners[:size] == owners[length - 1 :]
    for offset in range(length):
        possible &= reused[offset : offset + size]
    starts = np.flatnonzero(possible)
    hashes, owner = np.zeros(len(starts), np.uint64), owners.take(starts)
    for offset in range(length):
        hashes += keys[offset:].take(starts)
        hashes *= MIX
    runs = (owner.astype(np.uint64) << _HASH_BITS) | (hashes >> (np.uint64(64) - _HASH_BITS))
    return _repeats(tokens, np.bincount(first_places(runs)), owner)


def _repeats(tokens: Tokens, uses: Array, owner: Array) -> tuple[Array, Array]:
    repeated = np.flatnonzero(uses > 1)
    uses, owner = uses.take(repeated), owner.take(repeated)
    again, often = (np.bincount(owner, uses - free, tokens.size).astype(np.int64) for free in (1, 2))
    return again, often


def commonest_counts(tokens: Tokens, flag: str) -> Array:
    """How often each passage uses the token with a flag that it uses most."""
    return tokens.largest(tokens.uses(flag))


def repeated_line_share(passages: list[Passage]) -> Array:
    """The share of each passage's characters that are in rows or lines of code seen twice before."""
    repeated = [_repeated_chars(f"{cells}\n{code}") for _, _, cells, code in passages]
    lengths = [len(prose) + len(cells) + len(code) for _, prose, cells, code in passages]
    return ratio(np.array(repeated), np.array(lengths))


def _repeated_chars(text: str) -> int:
    if text.count("\n") < 2:
        return 0
    lines = [line for line in text.split("\n") if len(line) >= _SHORTEST_LINE]
    if len(lines) - len(set(lines)) < 2:
        return 0
    return sum(len(line) * (times - 2) for line, times in Counter(lines).items() if times > 2)
