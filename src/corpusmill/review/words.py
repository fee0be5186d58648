"""The difference between two texts, word by word. Chinese is cut into words first."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from rapidfuzz.distance import Indel

from corpusmill.core.markers import MASK
from corpusmill.review.privacy import HIDDEN
from corpusmill.review.result import Segment

_CONTEXT_CHARS = 24
_RUN_CHARS = 160
_MOST_EDITS = 4
_MOST_WORDS = 20_000  # aligning is quadratic; beyond this only a stretch's beginning is compared
_BRIDGE_CHARS = 10

_UNCUT = re.compile(rf"{MASK.pattern}|\[[A-Z]+: [0-9a-f]{{10}}\]")  # masks and stamps

Piece = tuple[bool, str, str]  # whether it is unchanged, and its old and new text


def _aligned(old: list[str], new: list[str]) -> Iterator[Piece]:
    steps = Indel.opcodes(old[:_MOST_WORDS], new[:_MOST_WORDS])
    for is_same, run in groupby(steps, lambda step: step.tag == "equal"):
        first, *_, last = [*run] * 2
        yield is_same, "".join(old[first.src_start : last.src_end]), "".join(new[first.dest_start : last.dest_end])


def _words(text: str) -> list[str]:
    import rjieba

    parts, wholes = _UNCUT.split(text), [*_UNCUT.findall(text), ""]
    return [word for part, whole in zip(parts, wholes, strict=True) for word in (*rjieba.cut(part), whole) if word]


def _pieces(old: str, new: str) -> Iterator[Piece]:
    lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    head = next((n for n, (a, b) in enumerate(zip(*lines, strict=False)) if a != b), min(map(len, lines)))
    yield True, *("".join(lines[0][:head]),) * 2
    for is_same, before, after in _aligned(lines[0][head:], lines[1][head:]):
        if is_same or not (before and after):
            yield is_same, before, after
        else:
            yield from _aligned(_words(before), _words(after))


def _is_chance(same: str, earlier: Piece, before: str, after: str) -> bool:
    """Whether the text between two edits is so slight that they read better as one."""
    smaller_edit = min(len(earlier[1] + earlier[2]), len(before + after))
    return len(same.strip()) <= max(1, min(smaller_edit // 2, _BRIDGE_CHARS))


def _joined(pieces: Iterator[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for is_same, before, after in pieces:
        if not is_same and len(joined) > 1 and joined[-1][0] and _is_chance(joined[-1][1], joined[-2], before, after):
            bridge = joined.pop()[1]
            before, after = bridge + before, bridge + after
        if joined and joined[-1][0] == is_same:
            _, earlier_before, earlier_after = joined.pop()
            before, after = earlier_before + before, earlier_after + after
        if before or after:
            joined.append((is_same, before, after))
    return joined


def differ_only_in_masks(old: str, new: str) -> bool:
    return all(is_same or MASK.search(before + after) for is_same, before, after in _joined(_pieces(old, new)))


def shorten(text: str, chars: int) -> str:
    return text if len(text) <= chars else text[: chars - 1] + "…"


def word_difference(old: str, new: str) -> list[Segment]:
    """The first few edits, with a little text around each. What one side masks is not shown of the other."""
    pieces, segments, edits = _joined(_pieces(old, new)), [], 0
    for place, (is_same, before, after) in enumerate(pieces):
        if is_same:
            is_last = place == len(pieces) - 1 or edits == _MOST_EDITS
            segments += _context(before, _CONTEXT_CHARS if place else 0, 0 if is_last else _CONTEXT_CHARS)
        elif edits == _MOST_EDITS:
            return segments if segments[-1].op == "gap" else [*segments, Segment("gap", "…")]
        else:
            edits += 1
            sides: tuple[tuple[Literal["removed", "added"], str, str], ...]
            sides = ("removed", before, after), ("added", after, before)
            for op, own, other in sides:
                if own:
                    is_bare = len(MASK.findall(other)) > len(MASK.findall(own))
                    segments.append(Segment(op, HIDDEN if is_bare else shorten(own, _RUN_CHARS)))
    return segments if edits else []


def _context(text: str, head: int, tail: int) -> list[Segment]:
    if len(text) <= head + tail + 1:
        return [Segment("same", text)]
    parts = Segment("same", text[:head]), Segment("gap", "…"), Segment("same", text[len(text) - tail :])
    return [part for part in parts if part.text]
