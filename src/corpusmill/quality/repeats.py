"""How much of a passage has been said before in it."""

import numpy as np

from corpusmill.quality.tokens import Array, Passage, Tokens, ratio

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HASH_BITS = np.uint64(40)  # the rest of a 64-bit key says whose it is
_SHORTEST_LINE = 12  # braces and rules repeat in any code


def repeat_counts(tokens: Tokens, chosen: Array, length: int) -> tuple[Array, Array]:
    """How many of each passage's runs of `length` chosen tokens were seen before in it, and seen twice before."""
    keys, owner = tokens["key"][chosen].astype(np.uint64), tokens.owner[chosen].astype(np.uint64)
    size = max(len(keys) - length + 1, 0)
    hashes = np.zeros(size, np.uint64)
    for offset in range(length):
        hashes = (hashes + keys[offset : offset + size]) * _MIX
    runs = (owner[:size] << _HASH_BITS) | (hashes >> (np.uint64(64) - _HASH_BITS))
    runs = np.sort(runs[owner[:size] == owner[length - 1 :]])
    owners = (runs >> _HASH_BITS).astype(np.intp)
    again, often = (np.bincount(owners[gap:][runs[gap:] == runs[:-gap]], minlength=tokens.size) for gap in (1, 2))
    return again, often


def commonest_counts(tokens: Tokens, chosen: Array) -> Array:
    """How often each passage uses the chosen token that it uses most."""
    keys, counts = np.unique(tokens.owner[chosen] << 32 | tokens["key"][chosen], return_counts=True)
    most = np.zeros(tokens.size, np.int64)
    np.maximum.at(most, keys >> 32, counts)
    return most


def repeated_line_share(passages: list[Passage]) -> Array:
    """The share of each passage's characters that are in rows or lines of code seen twice before."""
    repeated = [_repeated_chars(f"{passage.cells}\n{passage.code}") for passage in passages]
    return ratio(np.array(repeated), np.array([sum(map(len, passage[1:])) for passage in passages]))


def _repeated_chars(text: str) -> int:
    sightings: dict[str, int] = {}
    for line in text.split("\n"):
        sightings[line] = sightings.get(line, 0) + 1
    return sum(
        len(line) * (times - 2) for line, times in sightings.items() if times > 2 and len(line) >= _SHORTEST_LINE
    )
