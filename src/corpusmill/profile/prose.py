"""A shard's prose as one text, with its sentences and the spans of their tokens."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from corpusmill.core.text import sentence_bounds
from corpusmill.profile.lexicon import segmenter
from corpusmill.profile.spans import Array, Text, ranges
from corpusmill.profile.table import group
from corpusmill.profile.traits import ALNUM, HAN, traits_of
from corpusmill.segment.cutting import UNLISTED, Segments, plain_segments, segment


class Prose(Text):
    """Each part ends in a line break of its own. No word spans two sentences, since each ends in a mark or a space.

    The tokens are all those of the sentences that hold Han, marks too, and after them the words of the other sentences.
    """

    def __init__(self, parts: list[str], cut: Callable[[str], Segments]) -> None:
        super().__init__(text := "\n".join([*parts, ""]))
        codes = self.codes.astype(np.intp)
        self._uses = np.bincount(codes)
        used = np.flatnonzero(self._uses > 0)
        self.traits_by_code = np.zeros(len(self._uses), np.uint8)
        self.traits_by_code[used] = list(map(traits_of, used.tolist()))
        traits = self.traits_by_code.take(codes)

        by_part = [np.diff(sentence_bounds(f"{part}\n")) for part in parts]
        self.sentence_starts = np.concatenate([[0], *by_part]).cumsum()
        self.part_sentences = [0, *accumulate(map(len, by_part))]  # the first of each part, and then their number
        lengths = np.diff(self.sentence_starts)
        chinese = np.bitwise_or.reduceat(traits, self.sentence_starts[:-1]) & HAN > 0
        stretches = self.sentence_starts.compress(np.diff(chinese, prepend=False, append=False)).reshape(-1, 2)
        bounds, words = cut("".join([text[start:end] for start, end in stretches.tolist()]))
        tokens_before = np.searchsorted(bounds, np.append(0, np.cumsum(lengths * chinese)))
        shifts = np.repeat(np.cumsum(lengths * ~chinese), np.diff(tokens_before))
        edges = np.flatnonzero(np.diff((traits & ALNUM > 0) & np.repeat(~chinese, lengths), prepend=False))
        self.starts = np.append(bounds[:-1] + shifts, edges[::2])
        self.ends = np.append(bounds[1:] + shifts, edges[1::2])
        # For either kind of token, the first at or after each sentence's start.
        self.sentence_tokens = tokens_before, len(shifts) + np.searchsorted(edges[::2], self.sentence_starts)
        self.chinese = slice(len(shifts))

        # What depends on a token's spelling alone is worked out once for each spelling.
        self.spellings, self.first_uses = self._spell(words)
        starts, ends = self.spans(self.first_uses)
        self.spelling_lengths = lengths = ends - starts
        self.first_traits = traits.take(starts)
        self.shared_traits = np.bitwise_and.reduceat(traits.take(ranges(starts, lengths)), np.cumsum(lengths) - lengths)

    def _spell(self, words: Array) -> tuple[Array, Array]:
        """`group` of the tokens by their text. One that the segmenter has a number for is hashed only once."""
        by_word = np.full(UNLISTED + 1, len(words), np.int32)  # each one's first use, and later its spelling
        np.minimum.at(by_word, words, np.arange(len(words), dtype=np.int32))
        listed = np.flatnonzero(by_word[:UNLISTED] < len(words))
        firsts = by_word.take(listed)
        is_hashed = np.ones(len(self.starts), bool)
        is_hashed[: len(words)] = words == UNLISTED
        is_hashed[firsts] = True
        hashed = np.flatnonzero(is_hashed)
        numbers, first_uses = group(self.keys(*self.spans(hashed)))
        spellings = np.empty(len(self.starts), np.intp)
        spellings[hashed] = numbers
        by_word[listed] = spellings.take(firsts)
        spellings[: len(words)] = by_word.take(words)
        spellings[hashed] = numbers
        return spellings, hashed.take(first_uses)

    def spans(self, tokens: Array) -> tuple[Array, Array]:
        return self.starts.take(tokens), self.ends.take(tokens)

    def uses_by_code(self, first: int, end: int) -> Array:
        """In the sentences from `first` up to `end`."""
        codes = self.codes[self.sentence_starts[first] : self.sentence_starts[end]]
        return self._uses if len(codes) == len(self.codes) else np.bincount(codes)


def cut_words(text: str, own_words: tuple[str, ...], is_last: bool = False) -> Segments:
    """No guessing: an unknown word falls into pieces, where it is found."""
    return plain_segments(text, segmenter(own_words).cut) if own_words else segment(text, is_last)
