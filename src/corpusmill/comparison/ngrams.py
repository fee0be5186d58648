"""Runs of one to three words whose frequency moved by more than chance would explain."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from corpusmill.comparison.documents import Document, Split
from corpusmill.core import Executor, Record, read_rows
from corpusmill.core.text import has_han, join_wrapped
from corpusmill.filter.prose import only_words
from corpusmill.profile.lexicon import STOP_WORDS
from corpusmill.report.sampling import in_turn, largest

MIN_Z = 3.0

_SHOWN = 12  # in each direction
_CANDIDATES = 5000  # in each direction
_SAME_PHRASE = 0.7  # n-grams that share a word, and moved by this share of each other or more, tell one story
_BREAK = "|"
_NOT_A_WORD = re.compile(r"[^\w ]+|[\d_]+")
_TOKEN = re.compile(r"[^ ]+")


class Outlier(NamedTuple):
    text: str
    before: int
    after: int
    z: float
    source: str  # the changed file that holds it most often


class Counts(Struct):
    words: int
    grams: dict[str, int]


def tokens(text: str) -> list[str]:
    """Words in lower case, with _BREAK wherever anything but a space stands between two."""
    import rjieba

    plain = _NOT_A_WORD.sub(f" {_BREAK} ", only_words(text).lower())
    return list(chain.from_iterable(rjieba.cut(run) if has_han(run) else (run,) for run in _TOKEN.findall(plain)))


def words_of(text: str) -> list[str]:
    return [token for token in tokens(text) if token != _BREAK]


def is_telling(word: str) -> bool:
    """Function words move the most in any large change, and say the least about it."""
    return len(word) > 1 and word not in STOP_WORDS


def _grams(own: list[str]) -> Iterator[str]:
    """Those that span a break are among them: leaving them to the caller keeps this loop out of Python."""
    pairs, triples = pairwise(own), zip(own, own[1:], own[2:], strict=False)
    return chain(own, map(" ".join, pairs), map(" ".join, triples))


def count_grams(shard: Path, wanted: list[str]) -> Counts:
    own = tokens("\n".join(record.text for record in read_rows(shard, Record)))
    return Counts(len(own) - own.count(_BREAK), Counter(filter(set(wanted).__contains__, _grams(own))))


def z_score(before: int, old_total: int, after: int, new_total: int) -> float:
    """Of the difference between two proportions, with a pooled variance."""
    pooled = (before + after) / (old_total + new_total)
    error = sqrt(pooled * (1 - pooled) * (1 / old_total + 1 / new_total))
    return (after / new_total - before / old_total) / error if error else 0.0


def find_outliers(executor: Executor, split: Split) -> tuple[list[Outlier], list[Outlier]]:
    """Those that rose, and those that fell. The changed documents propose; all documents are counted."""
    sides = split.gone, split.come
    gone, come = (Counter(_grams(tokens("\n".join(one.text for one in side.sample)))) for side in sides)
    rose, fell = (_candidates(moved) for moved in (come - gone, gone - come))
    if not (wanted := sorted({*rose, *fell})):
        return [], []
    old, new = (_count(executor, shards, wanted) for shards in (split.old_shards, split.new_shards))
    if not (old.words and new.words):
        return [], []
    scores = {gram: z_score(old.grams[gram], old.words, new.grams[gram], new.words) for gram in wanted}

    def outliers(sign: int, documents: Sequence[Document]) -> list[Outlier]:
        moved = {gram: sign * (new.grams[gram] - old.grams[gram]) for gram in wanted}
        # The count must be an outlier too, or new text would make every old word "fall" by diluting it.
        floors = {gram: MIN_Z * sqrt(old.grams[gram] + new.grams[gram]) for gram in wanted}
        outlying = [gram for gram in wanted if sign * scores[gram] >= MIN_Z and moved[gram] >= floors[gram]]
        outlying.sort(key=lambda gram: (-sign * scores[gram], -len(gram)))
        # Single words have the larger counts, and would leave no room for phrases.
        distinct = _distinct(outlying, moved)
        by_length = ([gram for gram in distinct if (" " in gram) == is_phrase] for is_phrase in (False, True))
        chosen = sorted(in_turn(by_length, _SHOWN), key=distinct.index)
        sources = _sources(chosen, documents)
        return [
            Outlier(join_wrapped(gram.split()), old.grams[gram], new.grams[gram], scores[gram], sources.get(gram, ""))
            for gram in chosen
        ]

    return outliers(1, split.come.sample), outliers(-1, split.gone.sample)


def _candidates(moved: Counter[str]) -> list[str]:
    whole = ((gram, count) for gram, count in moved.items() if count > 1 and _BREAK not in gram)
    return largest({gram: count for gram, count in whole if any(map(is_telling, gram.split()))}, _CANDIDATES)


def _count(executor: Executor, shards: list[Path], wanted: list[str]) -> Counts:
    words, grams = 0, Counter[str]()
    for counts in executor.run(count_grams, [(shard, wanted) for shard in shards]):
        words += counts.words
        grams.update(counts.grams)
    return Counts(words, grams)


def _distinct(ranked: list[str], moved: dict[str, int]) -> list[str]:
    """Otherwise one repeated sentence would fill the list with its pieces."""
    chosen: list[str] = []
    seen: dict[str, set[int]] = {}  # by word, how far the n-grams that hold it moved
    for gram in ranked:
        words, own = list(filter(is_telling, gram.split())), moved[gram]
        others = [other for word in words for other in seen.get(word, ())]
        is_piece = any(min(own, other) >= _SAME_PHRASE * max(own, other) for other in others)
        if not is_piece:
            chosen.append(gram)
        for word in words:
            seen.setdefault(word, set()).add(own)
    return chosen


def _sources(grams: list[str], documents: Sequence[Document]) -> dict[str, str]:
    wanted = set(grams)
    counts: Counter[tuple[str, str]] = Counter()
    for document in documents if grams else ():
        counts.update((gram, document.source) for gram in filter(wanted.__contains__, _grams(tokens(document.text))))
    return {gram: source for (gram, source), _ in reversed(counts.most_common())}
