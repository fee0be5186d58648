"""Where `split_sentences` would cut a text, in a third of its time. A test keeps the two in step."""

import re

import numpy as np

from corpusmill.profile.spans import Array
from corpusmill.profile.traits import ALPHA, HAN

_WIDE_STOP, _STOP, _SHOUT, _LINE_END, _CLOSER, _SPACE, _LOWER = (np.uint8(1 << bit) for bit in range(7))
_MEMBERS = {
    _WIDE_STOP: "。！？",
    _STOP: ".!?",
    _SHOUT: "!?",
    _LINE_END: "\n",
    _CLOSER: "”’」』）》】\"')]",
    _SPACE: "".join(filter(str.isspace, map(chr, range(0x3001)))),
    _LOWER: "abcdefghijklmnopqrstuvwxyz",
}
_KINDS = np.zeros(0x10000, np.uint8)
for _kind, _characters in _MEMBERS.items():
    _KINDS[list(map(ord, _characters))] |= _kind

_NO_END = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|Mr|Mrs|Ms|Dr|Prof|No|Fig|St|[A-Z])|^\d+(?:\.\d+)*)$")
_LONGER_THAN_ABBREVIATIONS = 5
_LOOK_BACK = 12


def sentence_ends(text: str, codes: Array, traits: Array) -> Array:
    """`text` must end in a line break. `codes` and `traits` are those of its characters."""
    marks, ends = _matches(codes, traits)
    dots = np.flatnonzero(codes.take(marks) == ord("."))
    before = marks.take(dots) - np.arange(1, _LONGER_THAN_ABBREVIATIONS + 1)[:, None]
    dots = dots.compress(np.bitwise_and.reduce(traits.take(before, mode="wrap")) & ALPHA == 0)
    starts = np.append(0, ends).take(dots)
    passed_over: dict[int, int] = {}  # each with the start of the sentence that goes on
    for index, start, mark in zip(dots.tolist(), starts.tolist(), marks.take(dots).tolist(), strict=True):
        start = passed_over.get(index - 1, start)
        tail = text[max(start, mark - _LOOK_BACK) : mark]
        if _NO_END.search(tail, tail.rfind(" ") + 1):
            passed_over[index] = start
    return np.delete(ends, list(passed_over))


def _matches(codes: Array, traits: Array) -> tuple[Array, Array]:
    """Each mark that ends a sentence unless an abbreviation is before it, and the end of the space after it."""
    kinds = np.append(_KINDS.take(codes, mode="clip"), _LOWER)
    marks = np.flatnonzero(kinds & (_WIDE_STOP | _STOP | _LINE_END) > 0)
    own, ends = kinds.take(marks), marks + 1
    is_chinese_shout = (own & _SHOUT > 0) & (traits.take(marks - 1) & HAN > 0)
    for is_chinese, kind in (own == _WIDE_STOP, _WIDE_STOP), (is_chinese_shout, _SHOUT):
        if len(chosen := np.flatnonzero(is_chinese)):
            ends[chosen] = _skip(kinds, _CLOSER, _skip(kinds, kind, ends.take(chosen)))

    # A Latin stop is the first of a few, and needs a space after them and then no small letter.
    latin = np.flatnonzero((own & _STOP > 0) & ~is_chinese_shout)
    spaces = ends.take(latin)
    for kind in (_STOP, _STOP, _CLOSER, _CLOSER, _CLOSER):
        spaces += kinds.take(spaces) & kind > 0
    ends[latin] = spaces
    ends = _skip(kinds, _SPACE, ends)
    is_first = kinds.take(marks.take(latin) - 1) & _STOP == 0
    stands = np.ones(len(marks), bool)
    stands[latin] = is_first & (kinds.take(spaces) & _SPACE > 0) & (kinds.take(ends.take(latin)) != _LOWER)
    marks, ends = marks.compress(stands), ends.compress(stands)

    outer = np.flatnonzero(np.diff(ends, prepend=0) > 0)  # a mark within another's match has the same end
    return marks.take(outer), ends.take(outer)


def _skip(kinds: Array, kind: np.uint8, places: Array) -> Array:
    """Move each place past the run of that kind which starts there."""
    # Most runs are of one character or none, which spares the search for where they end.
    places = places + (kinds.take(places) & kind > 0)
    if len(longer := np.flatnonzero(kinds.take(places) & kind > 0)):
        is_inside = kinds & kind > 0
        run_ends = np.flatnonzero(is_inside[:-2] & is_inside[1:-1] & ~is_inside[2:]) + 2
        places[longer] = run_ends.take(np.searchsorted(run_ends, places.take(longer), "right"))
    return places
