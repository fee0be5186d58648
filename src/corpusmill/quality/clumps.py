"""Splits spaced text by a pattern that runs once on each different clump, such as "don't" or "end.".

Finding the clumps and recalling their tokens is all array operations, with no object for each word.
"""

import re
from array import array
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from corpusmill.quality.stretches import Array
from corpusmill.segment.heads import HEAD_BYTES, SLACK, Heads

_SKIPPED, _ALONE, _JOINING = range(3)
_SLOT_BITS = 17
_COUNT_BITS = 32


class Numbered(NamedTuple):
    """The numbers of several texts' tokens, end to end."""

    numbers: Array
    counts: Array  # of each text's tokens

    def split(self, texts: int) -> tuple["Numbered", "Numbered"]:
        """The first so many texts, and the rest."""
        cut = self.counts[:texts].sum()
        return Numbered(self.numbers[:cut], self.counts[:texts]), Numbered(self.numbers[cut:], self.counts[texts:])


def _one_for_each_slot(clumps: Array, slots: Array) -> Array:
    claims, wanted = np.empty(1 << _SLOT_BITS, np.intp), slots.take(clumps)
    claims[wanted] = clumps
    return clumps.compress(claims.take(wanted) == clumps)


class Clumps:
    def __init__(self, pattern: re.Pattern[str], joiners: str, numbers: Mapping[str, int]) -> None:
        """`joiners` are the ASCII marks that a token of `pattern` can hold beside other characters."""
        self._pattern, self._numbers = pattern, numbers
        self._kinds = bytes(self._kind(chr(code), joiners) for code in range(256))
        # A clump's entry is where its tokens' numbers start in the pool, above their count.
        self._pool, self._entries = array("q"), dict[bytes, int]()
        # In front of that, a slot for each hash holds the last short clump that had it.
        # A short clump's head ends in a zero, so no other clump has the same.
        self._slot_heads = Heads(*np.full((2, 1 << _SLOT_BITS), ~np.uint64(0)))  # no UTF-8 has this byte
        self._slot_entries = np.zeros(1 << _SLOT_BITS, np.int64)

    def __len__(self) -> int:
        return len(self._entries)

    def _kind(self, character: str, joiners: str) -> int:
        if character.isalnum() or character in joiners or not character.isascii():
            return _JOINING
        return _ALONE if self._pattern.match(character) else _SKIPPED

    def number(self, texts: Sequence[str]) -> Numbered:
        """Each text must be empty or end with a line break."""
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        text = b"".join([*encoded, SLACK])
        kinds = np.frombuffer(text.translate(self._kinds), np.uint8, len(text) - len(SLACK))
        inside, joining = kinds > _SKIPPED, kinds == _JOINING
        apart = np.ones(len(kinds) + 1, bool)
        apart[1:-1] = ~(joining[1:] & joining[:-1])
        starts, lasts = np.flatnonzero(inside & apart[:-1]), np.flatnonzero(inside & apart[1:])
        entries = self._recall(text, starts, lasts + 1 - starts)
        counts = entries & (1 << _COUNT_BITS) - 1
        before = np.append(0, counts.cumsum())
        places = ((entries >> _COUNT_BITS) - before[:-1]).repeat(counts) + np.arange(before[-1])
        bounds = before.take(np.searchsorted(starts, np.cumsum([0, *map(len, encoded)])))
        return Numbered(np.frombuffer(self._pool, np.int64).take(places), np.diff(bounds))

    def _recall(self, text: bytes, starts: Array, lengths: Array) -> Array:
        """Each clump's entry."""
        heads, held = Heads.of(text, starts, lengths), self._slot_heads
        slots = (heads.hashes() >> np.uint64(64 - _SLOT_BITS)).view(np.int64)

        def are_held(clumps: Array | slice) -> Array:
            same_first, same_second = (
                kept.take(slots[clumps]) == own[clumps] for kept, own in zip(held, heads, strict=True)
            )
            found: Array = same_first & same_second
            return found

        def look_up(clumps: Array) -> list[int]:
            spans = zip(starts.take(clumps).tolist(), lengths.take(clumps).tolist(), strict=True)
            return self._look_up([text[start : start + length] for start, length in spans])

        entries, missing = self._slot_entries.take(slots), np.flatnonzero(~are_held(slice(None)))
        winners = _one_for_each_slot(missing.compress(lengths.take(missing) < HEAD_BYTES), slots)
        won = slots.take(winners)
        held.first[won], held.second[won] = heads.first.take(winners), heads.second.take(winners)
        self._slot_entries[won] = look_up(winners)
        entries[missing] = self._slot_entries.take(slots.take(missing))
        slotless = missing.compress(~are_held(missing))
        entries[slotless] = look_up(slotless)
        return entries

    def _look_up(self, clumps: list[bytes]) -> list[int]:
        new = [clump for clump in dict.fromkeys(clumps) if clump not in self._entries]
        tokens = [self._pattern.findall(clump.decode("utf-8", "surrogatepass")) for clump in new]
        counts = np.fromiter(map(len, tokens), np.int64)
        entries = (len(self._pool) + counts.cumsum() - counts) << _COUNT_BITS | counts
        self._entries.update(zip(new, entries.tolist(), strict=True))
        self._pool.extend(map(self._numbers.__getitem__, chain.from_iterable(tokens)))
        return list(map(self._entries.__getitem__, clumps))
