"""The word of the source whose place a written word takes, and how the two are related."""

import math
from itertools import takewhile

import numpy as np

from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.tokens import NAME_TAGS, Token


def substitutions(aligned: Alignment, theirs: Floats) -> list[Floats]:
    """`theirs` describes each word of the source. The replaced one stood between the same neighbours, and is gone."""
    written, source = aligned.written, aligned.source
    between = np.sqrt(aligned.before * aligned.after)
    gone = 1 - (aligned.same * aligned.local_back).max(0)
    # A word that something else stands for is not free to have been replaced here.
    free = 1 - (aligned.links.max(0) - aligned.links).clip(0)
    fits = between + 0.5 * (aligned.before + aligned.after) + 0.2 + 0.6 * aligned.spelling + 0.4 * aligned.siblings
    slot = (fits + 0.4 * aligned.nearness.clip(0)) * (0.1 + aligned.local) * gone * free * source.weights
    columns = slot.argmax(1)
    pair = np.arange(len(slot)), columns
    matrices = (
        slot,
        between,
        aligned.before,
        aligned.after,
        aligned.nearness,
        aligned.spelling,
        aligned.synonyms,
        aligned.kindred,
    )
    ours, others = ({token.whole for token in side.tokens} for side in (written, source))
    shapes = [
        (*_shape(token, other), token.whole in others, other.whole in ours, *_verbatim(aligned, row, column))
        for row, (token, column) in enumerate(zip(written.tokens, columns, strict=True))
        for other in [source.tokens[column]]
    ]
    kept = aligned.same.max(0)[columns]
    return [*(matrix[pair] for matrix in matrices), aligned.siblings[pair], kept, theirs[columns], np.array(shapes)]


def _verbatim(aligned: Alignment, row: int, column: int) -> tuple[float, ...]:
    """How far the very same characters run on each side. Who copies those would have copied the word too."""
    written, source = aligned.written, aligned.source
    before = _run(written.text_before(row)[::-1], source.text_before(column)[::-1])
    after = _run(written.text_after(row), source.text_after(column))
    sizes = [len(run.strip()) / (3 if written.words[row].isascii() else 1) for run in (before, after)]
    return *(math.log1p(size) for size in sizes), math.log1p(min(sizes))


def _run(one: str, other: str) -> str:
    return "".join(same for same, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _shape(one: Token, other: Token) -> tuple[bool, ...]:
    """降糖药 for 降压药 is another thing with the same head. 扣除 for 扣掉 is the same act with another ending."""
    ours, theirs = one.whole, other.whole
    is_han = not ours.isascii() and ours != theirs
    return (
        is_han and len(ours) == len(theirs),
        is_han and ours[-1:] == theirs[-1:],
        is_han and ours[:1] == theirs[:1],
        is_han and (ours in theirs or theirs in ours),
        one.tag[:2] in NAME_TAGS and other.tag[:2] in NAME_TAGS,
        one.is_capitalised and other.is_capitalised,
        one.tag[0] == other.tag[0] == "n",
    )
