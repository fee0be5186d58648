"""The stage's jobs. Each loads NumPy and its patterns when it runs, so that a cached one costs nothing."""

from pathlib import Path

from corpusmill.core import Made, Record
from corpusmill.core.sources import Sources
from corpusmill.dedup.messages import Batch, Matches, Sketch, Tables, Verdict
from corpusmill.dedup.params import DedupParams, EvaluationParams, ParagraphParams


def sketch(shard: Path, params: DedupParams, sources: Sources) -> Sketch:
    from corpusmill.dedup.sketch import sketch_shard

    return sketch_shard(shard, params, sources)


def index_evaluation(shards: list[Path], params: EvaluationParams) -> tuple[bytes, list[tuple[str, str, bool]]]:
    from corpusmill.dedup.overlap import make_index

    return make_index(shards, params)


def overlaps(records: list[Record], index: Path, params: EvaluationParams) -> dict[int, tuple[int, float]]:
    from corpusmill.dedup.overlap import find_overlaps

    return find_overlaps(records, index, params)


def document_candidates(tables: Tables, leaked: list[int]) -> list[Batch]:
    from corpusmill.dedup.candidates import document_batches

    return document_batches(tables, leaked)


def match_documents(candidates: Path, params: DedupParams) -> Matches:
    from corpusmill.dedup.matching import near_documents

    return near_documents(candidates, params)


def paragraph_candidates(tables: Tables, leaked: list[int], near: list[int]) -> list[Batch]:
    from corpusmill.dedup.candidates import paragraph_batches

    return paragraph_batches(tables, leaked, near)


def match_paragraphs(candidates: Path, similarity: float) -> Matches:
    from corpusmill.dedup.matching import near_paragraphs

    return near_paragraphs(candidates, similarity)


def slices(tables: Tables, leaks: dict[int, Verdict], documents: Matches, paragraphs: list[int]) -> list[bytes]:
    from corpusmill.dedup.slices import cut_slices

    return cut_slices(tables, leaks, documents, paragraphs)


def apply(shard: Path, own: bytes, params: ParagraphParams, rows_path: str, drops_path: str) -> Made[dict[str, int]]:
    from corpusmill.dedup.rewrite import apply_slice

    rows, drops, counts = apply_slice(shard, own, params)
    return Made({rows_path: rows, drops_path: drops}, counts)
