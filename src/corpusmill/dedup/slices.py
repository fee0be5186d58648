"""The corpus-wide verdicts, cut into each shard's own slice."""

from collections.abc import Iterator

import msgspec
import numpy as np

from corpusmill.dedup.corpus import Corpus
from corpusmill.dedup.messages import Matches, Slice, Tables, Verdict


def cut_slices(tables: Tables, leaks: dict[int, Verdict], documents: Matches, paragraphs: list[int]) -> list[bytes]:
    """`documents` and `paragraphs` are the near copies."""
    corpus = Corpus(tables, list(leaks))
    slices = [Slice() for _ in tables.counts]
    shards, firsts = corpus.shards.tolist(), np.cumsum([0, *tables.counts]).tolist()
    for document, verdict in (*leaks.items(), *_copies(corpus, documents)):
        slices[shards[document]].drops[document - firsts[shards[document]]] = verdict
    for document, block, exact in _repeats(corpus, list(documents), paragraphs):
        slices[shards[document]].repeats.setdefault(document - firsts[shards[document]], {})[block] = exact
    return list(map(msgspec.msgpack.encode, slices))


def _copies(corpus: Corpus, near: Matches) -> Iterator[tuple[int, Verdict]]:
    names, ends = corpus.table("names", np.uint8), np.cumsum([0, *corpus.documents["names"].tolist()])
    is_copy = ~corpus.staying(list(near)) & (corpus.firsts >= 0)
    is_copy[: corpus.references] = False
    verdicts: dict[int, Verdict] = {}
    for document, first in zip(np.flatnonzero(is_copy).tolist(), corpus.firsts[is_copy].tolist(), strict=True):
        if first not in verdicts:
            keeper, evidence = near.get(first, (first, {"similarity": 1.0}))
            reason = (
                "in_reference" if keeper < corpus.references else "near_duplicate" if first in near else "duplicate"
            )
            twin, _, source = names[ends[keeper] : ends[keeper + 1]].tobytes().decode().partition("\0")
            verdicts[first] = reason, {"twin": twin, "twin_source": source, **evidence}
        yield document, verdicts[first]


def _repeats(corpus: Corpus, near_documents: list[int], near: list[int]) -> Iterator[tuple[int, int, bool]]:
    """Each paragraph that a better-ranked document has too: its document, its block, and whether it is exact."""
    _, documents, blocks, _, firsts = corpus.paragraphs(near_documents)
    is_near = np.isin(firsts, near)
    repeated = is_near | (documents[firsts] != documents)
    return zip(documents[repeated].tolist(), blocks[repeated].tolist(), (~is_near[repeated]).tolist(), strict=True)
