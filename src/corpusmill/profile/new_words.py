"""Domain words that the dictionary lacks: their parts cling together, and their neighbours vary."""

import math
from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice

import numpy as np
from msgspec import Struct

from corpusmill.profile.counts import Counts
from corpusmill.profile.lexicon import part_of_speech, segmenter
from corpusmill.profile.neighbours import Neighbours
from corpusmill.profile.params import NewWordParams
from corpusmill.profile.prose import cut_words
from corpusmill.profile.spans import LINE_END, Array, Text

_JUDGED_AT_ONCE = 500, 8000  # at first, and at most: each batch reads every shard's neighbours
_BLOCK = 1000
_MARGIN = 1e-5  # above the rounding of a rank, and far above what processors differ by

# By the first letter of jieba's tags. A term is made of nouns, verbs and adjectives.
_CONTENT_TAGS = frozenset("nvabjlsgz")
_NEVER_FIRST = frozenset("本时次日年月后前内中上下起受给让按经含")
_NEVER_LAST = frozenset("时后前内中上下起着过受不未能可来去")
_HELPING_VERBS = frozenset(
    ("是否", "不能", "可以", "可能", "应当", "需要", "进行", "开始", "起来", "不用", "给予", "下列", "分为", "祝您")
)


class NewWord(Struct):
    word: str
    count: int
    pmi: float
    left_entropy: float
    right_entropy: float


def find_new_words(
    candidates: Counts,
    neighbours: Neighbours,
    words: Counts,
    own_words: tuple[str, ...],
    stop_words: Container[str],
    params: NewWordParams,
) -> list[NewWord]:
    """The best first: a word that is used much, and whose parts are seldom used apart."""
    dictionary = segmenter(own_words)
    terms = (
        (word, count, pmi, serial)
        for _, word, count, pmi, serial in _ranked(candidates, words, own_words, params)
        if word not in stop_words and not dictionary.has_word(word) and _is_term(dictionary.cut(word, False), own_words)
    )
    found: list[NewWord] = []
    size, most = _JUDGED_AT_ONCE
    while len(found) < params.max_words and (batch := list(islice(terms, size))):
        samples = neighbours.sample(np.array([serial for *_, serial in batch]))
        for (word, count, pmi, _), (before, after) in zip(batch, samples, strict=True):
            if len(found) == params.max_words:
                break
            if (left := _entropy(before)) >= params.min_entropy and (right := _entropy(after)) >= params.min_entropy:
                found.append(NewWord(word, count, *(round(x, 2) for x in (pmi, left, right))))
        size = min(size * 3 // 2, most)
    return found


def _ranked(
    candidates: Counts, words: Counts, own_words: tuple[str, ...], params: NewWordParams
) -> Iterator[tuple[float, str, int, float, int]]:
    """Those that pass `min_count` and `min_pmi`, best first: minus the rank, the word, its count, PMI and serial."""
    total = int(words.counts[: words.size].sum(where=~words.is_ascii()))
    rows = candidates.rows(params.min_count)
    aparts = _chance_of_parts(rows, candidates, words, own_words)
    rows, aparts = rows[aparts > 0], aparts[aparts > 0]
    counts = candidates.counts.take(rows)
    # NumPy's logarithms depend on the processor, so they only sort the words into blocks, of which few are read.
    pmis = np.log2(counts / aparts * total)
    ranks = np.log(counts) * pmis * np.sqrt(counts / np.sqrt(aparts))
    order = np.flatnonzero(pmis > params.min_pmi - _MARGIN)
    order = order[np.argsort(-ranks[order])]
    gaps = np.flatnonzero(np.diff(ranks[order]) < -_MARGIN) + 1
    for block in np.split(order, gaps[_BLOCK::_BLOCK]):
        columns = (column.tolist() for column in (counts[block], aparts[block], candidates.serials(rows[block])))
        yield from sorted(
            (-round(math.log(count) * pmi * math.sqrt(count / math.sqrt(apart)), 6), word, count, pmi, serial)
            for word, count, apart, serial in zip(candidates.names(rows[block]), *columns, strict=True)
            if (pmi := math.log2(count * total / apart)) >= params.min_pmi
        )


def _chance_of_parts(rows: Array, candidates: Counts, words: Counts, own_words: tuple[str, ...]) -> Array:
    """For each candidate, the product of its halves' counts at its weakest joint, or 0 if it has no joint."""
    lines = candidates.lines(rows).decode()
    text, counts = Text(lines), candidates.counts.take(rows)
    starts, ends = text.line_spans()
    cuts = cut_words(lines, own_words, is_last=True).bounds[1:-1]
    joints = cuts.compress((text.codes.take(cuts) != LINE_END) & (text.codes.take(cuts - 1) != LINE_END))
    owners = np.searchsorted(ends, joints)
    halves = text.keys(starts.take(owners), joints), text.keys(joints, ends.take(owners))
    left, right = (np.maximum(words.count(keys) + candidates.count(keys), counts.take(owners)) for keys in halves)
    products = np.zeros(len(rows), np.int64)
    np.maximum.at(products, owners, left * right)
    return products


def user_dictionary(new_words: list[NewWord], own_words: tuple[str, ...]) -> str:
    """Lines for `jieba.load_userdict`, each with a frequency high enough for the word to be cut whole."""
    suggest = segmenter(own_words).suggest_freq
    return "".join(f"{new.word} {max(new.count, suggest(new.word))} nz\n" for new in new_words)


def _is_term(pieces: list[str], own_words: tuple[str, ...]) -> bool:
    """Whether the pieces make a name for something, and are not a phrase that is merely common."""
    tags = [part_of_speech(piece, own_words) for piece in pieces]
    length = sum(map(len, pieces))
    if (length > 2 and pieces[0] in _NEVER_FIRST) or pieces[-1] in _NEVER_LAST or _HELPING_VERBS & set(pieces):
        return False
    if any(tag[0] not in _CONTENT_TAGS for piece, tag in zip(pieces, tags, strict=True) if len(piece) > 1):
        return False
    is_clause = tags[0] == "v" and len(pieces[0]) > 1 and (len(pieces) > 2 or length > 5)  # 承担赔偿责任
    return not is_clause


def _entropy(neighbours: str) -> float:
    """In bits. Punctuation shows a word's end as well as anything can, so each mark counts as a new neighbour."""
    total = len(neighbours)
    repeats = (count * math.log2(count) for character, count in Counter(neighbours).items() if character.isalpha())
    return math.log2(total) - math.fsum(repeats) / total
