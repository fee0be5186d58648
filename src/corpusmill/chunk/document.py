"""One document to its chunks."""

import sys
from collections.abc import Iterable
from functools import lru_cache

from corpusmill.chunk.atoms import Budget, Cutter
from corpusmill.chunk.models import price_cuts_by_meaning, token_counter
from corpusmill.chunk.packing import Run, best_cuts, by_headings, by_window
from corpusmill.chunk.params import ChunkParams
from corpusmill.chunk.paths import document_title
from corpusmill.chunk.references import sample_stamps
from corpusmill.chunk.reshape import Measure
from corpusmill.core import Block, Markers, Record, make_id
from corpusmill.core.blocks import lay_out

_INHERITED = ("source", "member", "key", "title", "language", "kind")


def budget_for(params: ChunkParams, markers: Markers) -> Budget:
    measure: Measure = len
    if params.strategy == "window":
        limit, measure = params.window.tokens, token_counter(params.window.tokenizer)
    else:
        paragraph_chars = min(params.paragraph_chars, params.max_chars)
        limit = {"paragraphs": paragraph_chars, "document": sys.maxsize}.get(params.strategy, params.max_chars)
    return _with_stamps(limit, measure, markers) if params.references else Budget(limit, measure)


@lru_cache(16)
def _with_stamps(limit: int, measure: Measure, markers: Markers) -> Budget:
    # By length for tokens too: how many a stamp takes depends on its digits.
    id_stamp, ref_stamp = map(len, sample_stamps(markers))
    return Budget(limit, measure, id_stamp, ref_stamp, max_refs=max(1, limit // 6 // ref_stamp))


def cut_document(document: Record, params: ChunkParams, markers: Markers) -> list[Record]:
    return [chunk for chunk, _ in cut_with_blocks(document, params, markers, budget_for(params, markers))]


def cut_with_blocks(
    document: Record, params: ChunkParams, markers: Markers, budget: Budget
) -> list[tuple[Record, list[Block]]]:
    """A chunk's id is made of the headings above it, so an edit elsewhere in the document leaves it alone."""
    blocks = document.blocks() or [Block("paragraph", document.text)]
    fine = params.strategy in ("window", "embeddings")
    cutter = Cutter(blocks, document_title(document), markers, budget, fine)
    inherited = {key: document.metadata[key] for key in _INHERITED if key in document.metadata}
    inherited["document"] = document.id
    parts: dict[tuple[str, ...], int] = {}
    chunks = []
    for run in _runs(cutter, params):
        if not (own := cutter.assemble(run)):
            continue
        path, opening = cutter.paths[run[0].block]
        headings = path.section + path.subsection
        text, spans = lay_out(own, markers.syntax, opening)
        metadata = {**inherited, "headings": list(headings)}
        if pages := [block.page for block in own if block.page]:
            metadata["pages"] = [min(pages), max(pages)]
        part = parts[headings] = parts.get(headings, -1) + 1
        chunks.append((Record(make_id(document.id, *headings[1:], part), text, metadata, spans), own))
    return chunks


def _runs(cutter: Cutter, params: ChunkParams) -> Iterable[Run]:
    match params.strategy:
        case "headings":
            return by_headings(cutter, params.small_chars)
        case "window":
            return by_window(cutter, params.window.overlap)
        case "embeddings":
            price_cuts_by_meaning(cutter, params.embedding_model)
    return best_cuts(cutter.atoms, cutter.budget)
