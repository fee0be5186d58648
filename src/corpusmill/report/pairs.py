"""Two copies of a document, cut down to where they differ."""

import re
from itertools import groupby
from pathlib import Path

from msgspec import Struct
from rapidfuzz.distance import Indel

from corpusmill.core import Record, read_rows
from corpusmill.core.text import split_sentences

Pieces = list[tuple[bool, str]]  # each with whether the other side lacks it

_SIDE_CHARS = 700
_LEAD_CHARS = 60
_GAP = "\n⋯\n"
_PUNCTUATION = re.compile(r"(?![.-]\d|%)\W")
_LATIN_OR_NUMBER = re.compile(r"[A-Za-z]+|\d+(?:\.\d+)*|.", re.DOTALL)


class Sides(Struct):
    dropped: Pieces
    kept: Pieces


def read_pair(shard: Path, record_id: str, twin_shard: Path, twin_id: str) -> Sides:
    dropped, kept = (
        next(record.text for record in read_rows(path, Record) if record.id == wanted)
        for path, wanted in ((shard, record_id), (twin_shard, twin_id))
    )
    return compare_texts(dropped, kept)


def compare_texts(first: str, second: str) -> Sides:
    """Only the sentences that differ are compared word by word, so the time is linear in the texts' length."""
    sentences = [[(one, _gist(one)) for one in split_sentences(text)] for text in (first, second)]
    own = _only_in(*sentences), _only_in(*sentences[::-1])
    if not any(own):
        own = first, second
    shared = next((place for place, (a, b) in enumerate(zip(*own, strict=False)) if a != b), 0)
    start = shared - _LEAD_CHARS if shared > _SIDE_CHARS // 2 else 0
    words = [_words(text[start : start + _SIDE_CHARS]) for text in own]
    sides = Sides([(False, "…")] * (start > 0), [(False, "…")] * (start > 0))
    changes = Indel.opcodes(words[0], words[1]).as_list()
    is_cut = [len(text) > start + _SIDE_CHARS for text in own]
    matches = [place for place, change in enumerate(changes) if change[0] == "equal"]
    if any(is_cut) and matches:
        del changes[matches[-1] + 1 :]  # the cut, not the texts, may have made this difference
    for change, first_start, first_end, second_start, second_end in changes:
        sides.dropped.append((change != "equal", "".join(words[0][first_start:first_end])))
        sides.kept.append((change != "equal", "".join(words[1][second_start:second_end])))
    for pieces in (sides.dropped, sides.kept):
        pieces[:] = [piece for piece in pieces if piece[1]] + [(False, "…")] * any(is_cut)
    return sides


def _only_in(sentences: list[tuple[str, str]], others: list[tuple[str, str]]) -> str:
    """Each sentence comes with its gist."""
    seen = {"", *(gist for _, gist in others)}
    runs = groupby(sentences, lambda pair: pair[1] in seen)
    return _GAP.join("".join(sentence for sentence, _ in run).strip() for is_shared, run in runs if not is_shared)


def _gist(sentence: str) -> str:
    """Without the case, spacing, punctuation and code fences that would bury a difference in the words."""
    return "" if sentence.startswith("```") else _PUNCTUATION.sub("", sentence).casefold()


def _words(text: str) -> list[str]:
    """Pieces that join back into `text`."""
    import rjieba

    return [
        piece for word in rjieba.cut(text) for piece in (_LATIN_OR_NUMBER.findall(word) if word.isascii() else [word])
    ]
