"""One shard of samples or pages as finished lines, with the few numbers a row that mixing and splitting need."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from corpusmill.chunk import ChunkParams
from corpusmill.chunk.document import cut_document
from corpusmill.core import Drop, Markers, Record, Sample, id_fraction, make_id, read_rows
from corpusmill.core.shards import encode_rows
from corpusmill.core.sources import Sources, top_folder
from corpusmill.core.text import matches_source
from corpusmill.dataset.pages import Page
from corpusmill.dataset.params import DatasetParams
from corpusmill.dataset.rows import Metadata, Row, TextRow, conversation_row, takes_turns
from corpusmill.dataset.text import (
    content_key,
    end_token_pattern,
    escape_end_tokens,
    escape_line_ends,
    hash_text,
    without_controls,
)
from corpusmill.readers.markdown import parse_markdown

INDEX = np.dtype(
    [
        ("id", "<u8"),
        ("content", "<u8"),
        ("draw", "<f8"),  # the document's, which decides the side
        ("bytes", "<u4"),
        ("chars", "<u4"),
        ("turns", "<u4"),  # 0 for pre-training text
        ("label", "<u4"),
        ("trust", "<f4"),
        ("domain_weight", "<f4"),
    ]
)


class Label(NamedTuple):
    """What rows can be grouped by."""

    domain: str
    scenario: str
    folder: str
    language: str
    kind: str
    document_kind: str
    difficulty_band: str
    grade: str

    @property
    def origin(self) -> str:
        return "wiki" if self.kind == "page" else self.domain


class Encoded(Struct):
    lines: bytes
    index: bytes
    labels: list[Label]
    drops: bytes
    counts: dict[str, int]


def encode_samples(shard: Path, params: DatasetParams, sources: Sources, markers: Markers) -> Encoded:
    encoder = _Encoder(params, sources, markers)
    for sample in read_rows(shard, Sample):
        metadata = encoder.describe(sample.id, sample.kind, sample.metadata)
        if encoder.admits(metadata):
            if sample.kind == "text":
                encoder.add_text(sample.id, sample.text, metadata)
            else:
                encoder.add_conversation(sample, metadata)
    return encoder.finish()


def encode_pages(
    shard: Path, params: DatasetParams, sources: Sources, markers: Markers, chunking: ChunkParams, rejected: list[str]
) -> Encoded:
    """A page is cut and marked as a document is, so that all pre-training text has one form."""
    encoder = _Encoder(params, sources, markers)
    for page in read_rows(shard, Page):
        metadata = encoder.describe(page.id, "page", page.metadata)
        if page.is_quoted and metadata.document in rejected:
            encoder.drop(metadata, "low_quality_source")
        elif encoder.admits(metadata):
            document = Record.from_blocks(make_id(page.id, "page"), parse_markdown(page.article).blocks, page.metadata)
            parts = cut_document(document, chunking.for_source(document.source), markers) if document.text else []
            for part in parts or [document]:
                encoder.add_text(part.id, part.text, metadata)
    return encoder.finish()


class _Encoder:
    def __init__(self, params: DatasetParams, sources: Sources, markers: Markers) -> None:
        self._params, self._describe_source = params, cache(sources.describe)
        self._marker, self._end_token = markers.pattern(), end_token_pattern(params.end_tokens)
        self._lines: list[bytes] = []
        self._index: list[tuple[float, ...]] = []
        self._labels: dict[Label, int] = {}
        self._drops: list[Drop] = []
        self._counts: Counter[str] = Counter()

    def describe(self, sample_id: str, kind: str, known: dict[str, Any]) -> Metadata:
        facts = self._describe_source(known["source"])
        return Metadata(
            source=known["source"],
            document=known["document"],
            chunk=known.get("chunk", ""),
            sample=sample_id,
            kind=kind,
            document_kind=known.get("kind", ""),
            domain=known.get("domain", facts.domain),
            scenario=known.get("scenario", facts.scenario),
            language=known.get("language", ""),
            method=known.get("method", "source"),
            grade=known.get("grade", ""),
            difficulty_band=known.get("difficulty_band", ""),
            trust_score=float(known.get("trust_score", facts.trust)),
            domain_weight=float(known.get("domain_weight", 0)),
            quality_score=float(known.get("quality", {}).get("score", 0)),
        )

    def admits(self, metadata: Metadata) -> bool:
        if metadata.document_kind in self._params.exclude_kinds:
            self.drop(metadata, "excluded_kind", document_kind=metadata.document_kind, param="dataset.exclude_kinds")
        elif any(matches_source(metadata.source, pattern) for pattern in self._params.exclude_sources):
            self.drop(metadata, "excluded_source", param="dataset.exclude_sources")
        else:
            return True
        return False

    def add_text(self, row_id: str, text: str, metadata: Metadata) -> None:
        self._add(TextRow(row_id, self._safe(text), metadata), 0)

    def add_conversation(self, sample: Sample, metadata: Metadata) -> None:
        system, messages = self._params.system, sample.messages
        if messages and messages[0].role == "system":
            system, messages = messages[0].content, messages[1:]
        if takes_turns(messages):
            turns = [self._safe(message.content) for message in messages]
            self._add(conversation_row(self._params.format, sample.id, turns, self._safe(system), metadata), len(turns))
        else:
            self.drop(metadata, "bad_turns", roles=[message.role for message in messages])

    def finish(self) -> Encoded:
        index = np.array(self._index, INDEX).tobytes()
        return Encoded(b"".join(self._lines), index, list(self._labels), encode_rows(self._drops), self._counts)

    def _safe(self, text: str) -> str:
        text, escaped = escape_end_tokens(without_controls(text), self._end_token)
        self._counts["escaped_end_tokens"] += escaped
        return text

    def _add(self, row: Row, turns: int) -> None:
        texts, about = row.texts(), row.metadata
        if not all(text.strip() for text in texts):
            self.drop(about, "blank")
            return
        label = Label(
            *(about.domain, about.scenario, top_folder(about.source), about.language),
            *(about.kind, about.document_kind, about.difficulty_band, about.grade),
        )
        self._lines.append(escape_line_ends(encode_rows([row])))
        self._index.append(
            (
                hash_text(row.id),
                content_key(texts, self._marker),
                id_fraction(about.document, self._params.split.seed, "split"),
                len(self._lines[-1]),
                sum(map(len, texts)),
                turns,
                self._labels.setdefault(label, len(self._labels)),
                about.trust_score,
                about.domain_weight,
            )
        )

    def drop(self, metadata: Metadata, reason: str, **detail: Any) -> None:
        self._counts[f"reasons/{reason}"] += 1
        self._drops.append(ledger_row(metadata, reason, **detail))


def ledger_row(metadata: Metadata, reason: str, **detail: Any) -> Drop:
    origin = {"kind": metadata.kind, "document": metadata.document, "chunk": metadata.chunk}
    return Drop(metadata.sample, metadata.source, reason, detail | origin)
