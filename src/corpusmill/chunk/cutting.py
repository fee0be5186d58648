"""One shard's documents to unstamped chunks and outlines."""

from collections import Counter
from functools import partial
from itertools import groupby
from operator import attrgetter

from corpusmill.chunk.atoms import Budget
from corpusmill.chunk.document import budget_for, cut_with_blocks
from corpusmill.chunk.outlines import outline
from corpusmill.chunk.params import ChunkParams
from corpusmill.chunk.references import Outline
from corpusmill.core import Markers, Record
from corpusmill.core.shards import encode_rows

_SHORT_CHARS = 200
_LENGTH_STEP = 200
_LONGEST_BAND = 2000


def cut_documents(
    documents: list[Record], shard: str, params: ChunkParams, markers: Markers
) -> tuple[bytes, list[Outline], dict[str, int]]:
    """The chunks' rows, the outlines and the counts."""
    rows, lengths, outlines = [], [], []
    for source, records in groupby(documents, attrgetter("source")):
        own_params = params.for_source(source)
        budget = budget_for(own_params, markers)
        room_for_refs = partial(_room_for_refs, budget)
        for document in records:
            own = cut_with_blocks(document, own_params, markers, budget)
            if own and own_params.references:
                outlines.append(outline(document, shard, own, room_for_refs))
            for chunk, _ in own:
                rows.append(encode_rows([chunk]))  # at once, while it is in the processor's cache
                lengths.append(len(chunk.text))
    return b"".join(rows), outlines, {"documents": len(documents)} | _length_counts(lengths)


def _length_counts(lengths: list[int]) -> dict[str, int]:
    bands = Counter([length - length % _LENGTH_STEP if length < _LONGEST_BAND else _LONGEST_BAND for length in lengths])
    counts = {f"lengths/{band:04}": count for band, count in bands.items()}
    short = len([length for length in lengths if length < _SHORT_CHARS])
    return counts | {"chunks": len(lengths), "chars": sum(lengths), "short": short}


def _room_for_refs(budget: Budget, chunk: Record) -> int:
    return min(max(budget.limit - budget.measure(chunk.text) - budget.id_stamp, 0) // budget.ref_stamp, 1000)
