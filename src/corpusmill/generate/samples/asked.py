"""One shard's questions, as the few numbers each that the search for twins needs."""

from array import array
from collections.abc import Iterable

from msgspec import Struct, msgpack

from corpusmill.generate.samples.questions import part_hashes, read_question

NUMBER = "Q"  # the type code of the arrays below


class Asked(Struct):
    """One shard's questions, in order and by column."""

    ids: str  # joined, as all have one length
    wordings: bytes
    groups: bytes
    part_counts: bytes
    parts: bytes  # each question's `part_hashes`
    words: bytes  # an encoded list with each question's


def index_questions(questions: Iterable[tuple[str, str]], similarity: float) -> Asked:
    """`questions` are pairs of a sample's id and its question."""
    ids, words = [], []
    wordings, groups, part_counts, parts = (array(NUMBER) for _ in range(4))
    for sample_id, text in questions:
        question = read_question(text, similarity)
        own = part_hashes(question, similarity) if question.group else []
        ids.append(sample_id)
        wordings.append(question.wording)
        groups.append(question.group)
        part_counts.append(len(own))
        parts.fromlist(own)
        words.append(question.words)
    return Asked("".join(ids), bytes(wordings), bytes(groups), bytes(part_counts), bytes(parts), msgpack.encode(words))
