"""Counts of one shard, and how they add up in bounded memory."""

import heapq
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from itertools import pairwise

import numpy as np
from msgspec import Struct, field

from corpusmill.core import Record
from corpusmill.core.sources import top_folder
from corpusmill.core.text import has_han, split_sentences
from corpusmill.filter.prose import PROSE_KINDS, only_words
from corpusmill.profile.candidates import Neighbours, code_points, find_candidates
from corpusmill.profile.lexicon import segmenter

DOCUMENT_CHARS = (0, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)  # where each bin starts
SENTENCE_WORDS = (1, 5, 10, 15, 31, 50)

_SPACED_WORD = re.compile(r"[^\W_]+")
_PUNCTUATION = frozenset("，。、；：？！“”‘’（）《》〈〉「」『』【】…—–·,.;:?!'\"()-/%")


class Tally(Struct):
    """Counts by name, in groups that all add up in the same way."""

    totals: dict[str, int] = field(default_factory=dict)
    languages: dict[str, int] = field(default_factory=dict)
    kinds: dict[str, int] = field(default_factory=dict)
    document_chars: dict[str, int] = field(default_factory=dict)
    sentence_words: dict[str, int] = field(default_factory=dict)
    characters: dict[str, int] = field(default_factory=dict)
    words: dict[str, int] = field(default_factory=dict)

    def add(self, other: "Tally", capacity: int) -> None:
        """Past twice `capacity` names in a group, the rarest are forgotten, down to `capacity`."""
        for group in self.__struct_fields__:
            counts = getattr(self, group)
            for name, count in getattr(other, group).items():
                counts[name] = counts.get(name, 0) + count
            if len(counts) > 2 * capacity:
                setattr(self, group, dict(most_common(counts, capacity)))


class ShardTally(Struct):
    folders: dict[str, Tally]
    candidates: dict[str, Neighbours]


def most_common(counts: Mapping[str, int], limit: int) -> list[tuple[str, int]]:
    """Ties are in the order of the names, not of the shards."""
    return heapq.nsmallest(limit, counts.items(), key=lambda pair: (-pair[1], pair[0]))


def bin_names(starts: tuple[int, ...]) -> list[str]:
    return [*(f"{start}-{end - 1}" for start, end in pairwise(starts)), f"{starts[-1]}-up"]


def tally_shard(records: list[Record], own_words: tuple[str, ...]) -> ShardTally:
    folders: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        folders[top_folder(record.source)].append(record)
    chinese = ["\n"]
    tallies = {folder: _tally(members, own_words, chinese) for folder, members in folders.items()}
    return ShardTally(tallies, find_candidates(chinese))


def _tally(records: list[Record], own_words: tuple[str, ...], chinese: list[str]) -> Tally:
    """Words, sentences and symbols are those of the prose. The tokens of Chinese sentences are added to `chinese`."""
    body, headings = (_prose(records, kinds) for kinds in (PROSE_KINDS - {"heading"}, {"heading"}))
    cut = segmenter(own_words).cut
    tokens: list[str] = []
    lengths = []
    for text in (body, headings):
        for sentence in split_sentences(text):
            if has_han(sentence):
                pieces = cut(sentence, False)  # no guessing: an unknown word falls into pieces, where it is found
                chinese += pieces
                chinese.append("\n")
            else:
                pieces = _SPACED_WORD.findall(sentence)
            tokens += pieces
            if text is body and (length := sum(map(str.isalnum, pieces))):
                lengths.append(length)
    uses = np.bincount(code_points(body + headings))
    characters = {chr(code): int(uses[code]) for code in np.flatnonzero(uses)}
    words = _words(Counter(tokens))
    totals = {
        "documents": len(records),
        "chars": sum(len(record.text) for record in records),
        "prose_chars": sum(count for character, count in characters.items() if not character.isspace()),
        "symbols": sum(count for character, count in characters.items() if _is_symbol(character)),
        "words": words.total(),
        "sentences": len(lengths),
        "words_in_sentences": sum(lengths),
    }
    return Tally(
        totals,
        Counter(record.metadata["language"] for record in records),
        Counter(record.metadata["kind"] for record in records),
        _histogram([len(record.text) for record in records], DOCUMENT_CHARS),
        _histogram(lengths, SENTENCE_WORDS),
        {character: count for character, count in characters.items() if character.isalpha()},
        words,
    )


def _prose(records: list[Record], kinds: Container[str]) -> str:
    blocks = [record.text[span.start : span.end] for record in records for span in record.spans if span.kind in kinds]
    return only_words("\n".join(blocks))


def _words(tokens: Counter[str]) -> Counter[str]:
    """In lower case, and without numbers and punctuation."""
    words: Counter[str] = Counter()
    for token, count in tokens.items():
        if token[0].isalpha():
            words[token.lower()] += count
    return words


def _is_symbol(character: str) -> bool:
    return unicodedata.category(character)[0] in "PSC" and character not in _PUNCTUATION and not character.isspace()


def _histogram(values: list[int], starts: tuple[int, ...]) -> dict[str, int]:
    names = bin_names(starts)
    return Counter(names[bisect_right(starts, value) - 1] for value in values)
