"""One shard's questions, as the few numbers each that the search for twins needs."""

import struct
from collections.abc import Iterable

from msgspec import Struct, msgpack

from corpusmill.core.ids import ID_DIGITS
from corpusmill.generate.samples.questions import part_hashes, read_question

# One row of `Asked.index`, as NumPy reads it and as it is packed.
INDEX_FIELDS = [
    ("id", f"S{ID_DIGITS}"),
    ("wording", "<u8"),
    ("group", "<u8"),
    ("parts", "<u4"),
    ("start", "<u4"),
    ("end", "<u4"),
]
_pack_row = struct.Struct(f"<{ID_DIGITS}sQQIII").pack


class Asked(Struct):
    """One shard's questions, in order."""

    index: bytes
    parts: bytes  # each question's `part_hashes`
    words: bytes  # each question's are encoded from its `start` to its `end`


def index_questions(questions: Iterable[tuple[str, str]], similarity: float) -> Asked:
    """`questions` are pairs of a sample's id and its question."""
    rows, parts, words = [], [], bytearray()
    for sample_id, text in questions:
        question, start = read_question(text, similarity), len(words)
        own = part_hashes(question, similarity) if question.group else []
        parts += own
        words += msgpack.encode(question.words)
        rows.append(_pack_row(sample_id.encode(), question.wording, question.group, len(own), start, len(words)))
    return Asked(b"".join(rows), struct.pack(f"<{len(parts)}Q", *parts), bytes(words))
