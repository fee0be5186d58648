"""One shard of samples or pages as finished lines, with the few numbers a row that mixing and splitting need."""

from collections import Counter
from functools import cache
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec import Struct, convert, field, json, msgpack

from corpusmill.chunk import ChunkParams
from corpusmill.core import Drop, Made, Markers, Message, Record, id_fraction, make_id, read_rows
from corpusmill.core.cache import pack
from corpusmill.core.shards import encode_rows
from corpusmill.core.sources import Sources, top_folder
from corpusmill.core.text import matches_source
from corpusmill.dataset.messages import Encoded, Label, ShardIndex, pack_index_row
from corpusmill.dataset.pages import Page
from corpusmill.dataset.params import DatasetParams
from corpusmill.dataset.rows import Metadata, Row, TextRow, conversation_row, takes_turns
from corpusmill.dataset.text import (
    CONTROL,
    content_key,
    end_token_pattern,
    escape_end_tokens,
    escape_line_ends,
    hash_text,
    is_plain,
    without_controls,
)

# A row's label, with its source in the folder's place.
_KIND_OF_ROW = attrgetter(*("source" if name == "folder" else name for name in Label._fields))


class _Quality(Struct, gc=False):
    score: float = 0


class _Known(Struct, gc=False):
    """The metadata of a sample or a page that the export needs. What is None comes from the rules for its source."""

    source: str
    document: str
    chunk: str = ""
    kind: str = ""
    domain: str | None = None
    scenario: str | None = None
    language: str = ""
    method: str = "source"
    grade: str = ""
    difficulty_band: str = ""
    trust_score: float | None = None
    domain_weight: float = 0
    quality: _Quality = field(default_factory=_Quality)


class _Sample(Struct, gc=False):
    id: str
    kind: str
    metadata: _Known
    text: str = ""
    messages: list[Message] = field(default_factory=list)


def encode_samples(shard: Path, params: DatasetParams, sources: Sources, markers: Markers) -> Made[Encoded]:
    encoder = _Encoder(params, sources, markers)
    for sample in read_rows(shard, _Sample):
        metadata = encoder.describe(sample.id, sample.kind, sample.metadata)
        if encoder.admits(metadata):
            if sample.kind == "text":
                encoder.add_text(sample.id, sample.text, metadata)
            else:
                encoder.add_conversation(sample, metadata)
    return encoder.finish()


def encode_pages(
    shard: Path,
    params: DatasetParams,
    sources: Sources,
    markers: Markers,
    chunking: ChunkParams,
    rejected: list[str],
) -> Made[Encoded]:
    """A page is cut and marked as a document is, so that all pre-training text has one form."""
    from corpusmill.chunk.document import cut_document  # both take long to load
    from corpusmill.readers.markdown import parse_markdown

    encoder, low_quality = _Encoder(params, sources, markers), set(rejected)
    for page in read_rows(shard, Page):
        metadata = encoder.describe(page.id, "page", convert(page.metadata, _Known))
        if page.is_quoted and metadata.document in low_quality:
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
        self._is_excluded = cache(lambda source: any(matches_source(source, one) for one in params.exclude_sources))
        self._marker, self._end_token = markers.pattern(), end_token_pattern(params.end_tokens)
        self._rows: list[Row] = []
        self._measures: list[tuple[int, int, int]] = []
        self._drops: list[Drop] = []
        self._counts = Counter(escaped_end_tokens=0)

    def describe(self, sample_id: str, kind: str, known: _Known) -> Metadata:
        facts = self._describe_source(known.source)
        return Metadata(  # by position, as fifteen keywords take longer than the rest of this method
            known.source,
            known.document,
            known.chunk,
            sample_id,
            kind,
            known.kind,
            facts.domain if known.domain is None else known.domain,
            facts.scenario if known.scenario is None else known.scenario,
            known.language,
            known.method,
            known.grade,
            known.difficulty_band,
            float(facts.trust if known.trust_score is None else known.trust_score),
            float(known.domain_weight),
            float(known.quality.score),
        )

    def admits(self, metadata: Metadata) -> bool:
        if metadata.document_kind in self._params.exclude_kinds:
            self.drop(metadata, "excluded_kind", document_kind=metadata.document_kind, param="dataset.exclude_kinds")
        elif self._is_excluded(metadata.source):
            self.drop(metadata, "excluded_source", param="dataset.exclude_sources")
        else:
            return True
        return False

    def add_text(self, row_id: str, text: str, metadata: Metadata) -> None:
        plain = is_plain(text)
        text = self._safe(text, plain)
        self._add(TextRow(row_id, text, metadata), [text], 0, plain)

    def add_conversation(self, sample: _Sample, metadata: Metadata) -> None:
        system, messages = self._params.system, sample.messages
        if messages and messages[0].role == "system":
            system, messages = messages[0].content, messages[1:]
        if takes_turns(messages):
            turns = [message.content for message in messages]
            plain = all(map(is_plain, turns))
            turns = [self._safe(turn, plain) for turn in turns]
            row = conversation_row(self._params.format, sample.id, turns, system and self._safe(system), metadata)
            self._add(row, turns, len(turns), plain)
        else:
            self.drop(metadata, "bad_turns", roles=[message.role for message in messages])

    def drop(self, metadata: Metadata, reason: str, **detail: Any) -> None:
        self._counts[f"reasons/{reason}"] += 1
        self._drops.append(ledger_row(metadata, reason, **detail))

    def finish(self) -> Made[Encoded]:
        kinds = [_KIND_OF_ROW(row.metadata) for row in self._rows]
        labels = {kind: _label(*kind) for kind in dict.fromkeys(kinds)}
        numbers = {label: number for number, label in enumerate(dict.fromkeys(labels.values()))}
        lines = list(map(json.encode, self._rows))
        if CONTROL.search("".join(chain.from_iterable(labels))):  # the texts have none left
            lines = list(map(escape_line_ends, lines))
        draw = cache(lambda document: id_fraction(document, self._params.split.seed, "split"))
        index = [
            pack_index_row(
                hash_text(row.id),
                content,
                draw(row.metadata.document),
                len(line) + 1,
                chars,
                turns,
                numbers[labels[kind]],
                row.metadata.trust_score,
                row.metadata.domain_weight,
            )
            for row, line, kind, (content, chars, turns) in zip(self._rows, lines, kinds, self._measures, strict=True)
        ]
        drafts = [pack(b"\n".join([*lines, b""])), msgpack.encode(ShardIndex(b"".join(index), list(numbers)))]
        return Made({}, Encoded(len(lines), encode_rows(self._drops), self._counts), drafts=drafts)

    def _safe(self, text: str, plain: bool = False) -> str:
        text, escaped = escape_end_tokens(text if plain else without_controls(text), self._end_token)
        if escaped:
            self._counts["escaped_end_tokens"] += escaped
        return text

    def _add(self, row: Row, texts: list[str], turns: int, plain: bool) -> None:
        if not all(texts) or any(map(str.isspace, texts)):
            self.drop(row.metadata, "blank")
        else:
            self._rows.append(row)
            self._measures.append((content_key(texts, self._marker, plain), sum(map(len, texts)), turns))


def _label(domain: str, scenario: str, source: str, *others: str) -> Label:
    return Label(domain, scenario, top_folder(source), *others)


def ledger_row(metadata: Metadata, reason: str, **detail: Any) -> Drop:
    origin = {"kind": metadata.kind, "document": metadata.document, "chunk": metadata.chunk}
    return Drop(metadata.sample, metadata.source, reason, detail | origin)
