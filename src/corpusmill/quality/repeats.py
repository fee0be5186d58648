"""How much of a passage has been said before in it."""

import numpy as np

from corpusmill.quality.tokens import MIX, Array, Passage, Tokens, first_places, ratio

_HASH_BITS = np.uint64(40)  # the rest of a 64-bit key says whose it is
_SHORTEST_LINE = 12  # braces and rules repeat in any code


def repeat_counts(tokens: Tokens, chosen: Array, length: int) -> tuple[Array, Array]:
    """How many of each passage's runs of `length` chosen tokens were seen before in it, and seen twice before."""
    places = np.flatnonzero(chosen)
    if length == 1:
        uses = _uses(tokens, places)
        return _repeats(tokens, uses, tokens.owner)
    keys, owner = tokens["key"].take(places).astype(np.uint64), tokens.owner.take(places)
    size = max(len(keys) - length + 1, 0)
    hashes = np.zeros(size, np.uint64)
    for offset in range(length):
        hashes += keys[offset : offset + size]
        hashes *= MIX
    runs = (owner[:size].astype(np.uint64) << _HASH_BITS) | (hashes >> (np.uint64(64) - _HASH_BITS))
    # A run can have been seen before only if each of its tokens is used more than once.
    reused = _uses(tokens, places).take(tokens.first_use.take(places)) > 1
    possible = owner[:size] == owner[length - 1 :]
    for offset in range(length):
        possible &= reused[offset : offset + size]
    starts = np.flatnonzero(possible)
    return _repeats(tokens, np.bincount(first_places(runs.take(starts))), owner.take(starts))


def _uses(tokens: Tokens, places: Array) -> Array:
    """At each word's first use in a passage, how many of `places` hold it."""
    return np.bincount(tokens.first_use.take(places), minlength=len(tokens.owner))


def _repeats(tokens: Tokens, uses: Array, owner: Array) -> tuple[Array, Array]:
    repeated = np.flatnonzero(uses > 1)
    uses, owner = uses.take(repeated), owner.take(repeated)
    again, often = (np.bincount(owner, uses - free, tokens.size).astype(np.int64) for free in (1, 2))
    return again, often


def commonest_counts(tokens: Tokens, chosen: Array) -> Array:
    """How often each passage uses the chosen token that it uses most."""
    return tokens.reduce(np.maximum, _uses(tokens, np.flatnonzero(chosen)))


def repeated_line_share(passages: list[Passage]) -> Array:
    """The share of each passage's characters that are in rows or lines of code seen twice before."""
    repeated = [_repeated_chars(f"{passage.cells}\n{passage.code}") for passage in passages]
    return ratio(np.array(repeated), np.array([sum(map(len, passage[1:])) for passage in passages]))


def _repeated_chars(text: str) -> int:
    if text.count("\n") < 2:
        return 0
    sightings: dict[str, int] = {}
    for line in text.split("\n"):
        sightings[line] = sightings.get(line, 0) + 1
    return sum(
        len(line) * (times - 2) for line, times in sightings.items() if times > 2 and len(line) >= _SHORTEST_LINE
    )
