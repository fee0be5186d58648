"""The word of the source whose place a written word takes, and how the two are related."""

import numpy as np

from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.tokens import Token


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
        (*_shape(token, other), token.whole in others, other.whole in ours)
        for token, other in zip(written.tokens, map(source.tokens.__getitem__, columns), strict=True)
    ]
    kept = aligned.same.max(0)[columns]
    return [*(matrix[pair] for matrix in matrices), aligned.siblings[pair], kept, theirs[columns], np.array(shapes)]


def _shape(one: Token, other: Token) -> tuple[bool, ...]:
    """降糖药 for 降压药 is another thing with the same head. 扣除 for 扣掉 is the same act with another ending."""
    ours, theirs = one.whole, other.whole
    is_han = not ours.isascii() and ours != theirs
    return (
        is_han and len(ours) == len(theirs),
        is_han and ours[-1:] == theirs[-1:],
        is_han and ours[:1] == theirs[:1],
        is_han and (ours in theirs or theirs in ours),
        one.is_capitalised and other.is_capitalised,
        one.tag[0] == other.tag[0] == "n",
    )
