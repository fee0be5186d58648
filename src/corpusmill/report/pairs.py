"""Two copies of a document, cut down to where they differ."""

import re
from difflib import SequenceMatcher
from pathlib import Path

from msgspec import Struct

from corpusmill.core import Record, read_rows
from corpusmill.core.text import split_sentences

Pieces = list[tuple[bool, str]]  # each with whether the other side lacks it

_SIDE_CHARS = 700
_LEAD_CHARS = 60
_GAP = "\n⋯\n"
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
    sentences = [[sentence.strip() for sentence in split_sentences(text)] for text in (first, second)]
    own = _only_in(sentences[0], set(sentences[1])), _only_in(sentences[1], set(sentences[0]))
    if not any(own):
        own = first, second
    shared = next((place for place, (a, b) in enumerate(zip(*own, strict=False)) if a != b), 0)
    start = shared - _LEAD_CHARS if shared > _SIDE_CHARS // 2 else 0
    words = [_words(text[start : start + _SIDE_CHARS]) for text in own]
    sides = Sides([(False, "…")] * (start > 0), [(False, "…")] * (start > 0))
    changes = SequenceMatcher(None, words[0], words[1], autojunk=False).get_opcodes()
    is_cut = [len(text) > start + _SIDE_CHARS for text in own]
    if any(is_cut) and len(changes) > 1 and changes[-1][0] != "equal":
        changes.pop()  # the cut, not the texts, may have made this difference
    for change, first_start, first_end, second_start, second_end in changes:
        sides.dropped.append((change != "equal", "".join(words[0][first_start:first_end])))
        sides.kept.append((change != "equal", "".join(words[1][second_start:second_end])))
    for pieces in (sides.dropped, sides.kept):
        pieces[:] = [piece for piece in pieces if piece[1]] + [(False, "…")] * any(is_cut)
    return sides


def _only_in(sentences: list[str], others: set[str]) -> str:
    return _GAP.join(sentence for sentence in sentences if sentence and sentence not in others)


def _words(text: str) -> list[str]:
    """Pieces that join back into `text`."""
    import rjieba

    return [
        piece for word in rjieba.cut(text) for piece in (_LATIN_OR_NUMBER.findall(word) if word.isascii() else [word])
    ]
