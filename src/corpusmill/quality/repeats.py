"""How much of a passage has been said before in it."""

import numpy as np

from corpusmill.quality.tokens import MIX, Array, Passage, Tokens, first_places, ratio

_HASH_BITS = np.uint64(40)  # the rest of a 64-bit key says whose it is
_SHORTEST_LINE = 12  # braces and rules repeat in any code


def repeat_counts(tokens: Tokens, chosen: Array) -> tuple[Array, Array]:
    """How many of each passage's chosen tokens were seen before in it, and seen twice before."""
    return _repeats(tokens, tokens.uses(chosen), tokens.owner)


def phrase_repeats(tokens: Tokens, length: int) -> tuple[Array, Array]:
    """The same for its runs of `length` words."""
    places, reused = tokens.words
    # A run can have been seen before only if each of its words is used more than once.
    size = max(len(places) - length + 1, 0)
    starts = np.flatnonzero(np.logical_and.reduce([reused[offset : offset + size] for offset in range(length)]))
    hashes = np.zeros(len(starts), np.uint64)
    for offset in range(length):
        hashes = (hashes + tokens["key"].take(places.take(starts + offset))) * MIX
    owner, last_owner = (tokens.owner.take(places.take(starts + offset)) for offset in (0, length - 1))
    runs = (owner.astype(np.uint64) << _HASH_BITS) | (hashes >> (np.uint64(64) - _HASH_BITS))
    within = owner == last_owner
    return _repeats(tokens, np.bincount(first_places(runs[within])), owner[within])


def _repeats(tokens: Tokens, uses: Array, owner: Array) -> tuple[Array, Array]:
    repeated = np.flatnonzero(uses > 1)
    uses, owner = uses.take(repeated), owner.take(repeated)
    again, often = (np.bincount(owner, uses - free, tokens.size).astype(np.int64) for free in (1, 2))
    return again, often


def commonest_counts(tokens: Tokens, chosen: Array) -> Array:
    """How often each passage uses the chosen token that it uses most."""
    return tokens.reduce(np.maximum, tokens.uses(chosen))


def repeated_line_share(passages: list[Passage]) -> Array:
    """The share of each passage's characters that are in rows or lines of code seen twice before."""
    repeated = [_repeated_chars(f"{cells}\n{code}") for _, _, cells, code in passages]
    lengths = [len(prose) + len(cells) + len(code) for _, prose, cells, code in passages]
    return ratio(np.array(repeated), np.array(lengths))


def _repeated_chars(text: str) -> int:
    if text.count("\n") < 2:
        return 0
    sightings: dict[str, int] = {}
    for line in text.split("\n"):
        sightings[line] = sightings.get(line, 0) + 1
    return sum(
        len(line) * (times - 2) for line, times in sightings.items() if times > 2 and len(line) >= _SHORTEST_LINE
    )
