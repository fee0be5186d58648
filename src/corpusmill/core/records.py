"""The rows that stages read and write."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import msgspec

from corpusmill.core.blocks import Block, Span, lay_out

DocumentKind = Literal["manual", "regulation", "dialogue", "log", "minutes", "article"]


class Record(msgspec.Struct):
    """A document or a chunk."""

    id: str
    text: str
    metadata: dict[str, Any]
    spans: list[Span] = msgspec.field(default_factory=list)

    @classmethod
    def from_blocks(cls, record_id: str, blocks: Iterable[Block], metadata: dict[str, Any]) -> Self:
        text, spans = lay_out(blocks)
        return cls(record_id, text, metadata, spans)

    @property
    def source(self) -> str:
        return str(self.metadata["source"])

    def blocks(self) -> list[Block]:
        """The content, free of Markdown syntax and of markers."""
        text = self.text
        return [Block(s.kind, text[s.start : s.end], s.level, s.label, s.role, s.page, s.links) for s in self.spans]


class SealedRecord(msgspec.Struct):
    """A record for a stage that changes only metadata. Its content stays JSON, which is three times as quick."""

    id: str
    text: msgspec.Raw
    metadata: dict[str, Any]
    spans: msgspec.Raw = msgspec.Raw(b"[]")

    @property
    def source(self) -> str:
        return str(self.metadata["source"])

    def blocks(self) -> list[Block]:
        return msgspec.json.decode(msgspec.json.encode(self), type=Record).blocks()


class Message(msgspec.Struct):
    role: Literal["system", "user", "assistant"]
    content: str


class Sample(msgspec.Struct):
    """A training sample: pre-training `text` with markers, or else `messages` in plain Markdown."""

    id: str
    kind: Literal["text", "continuation", "qa", "dialogue"]
    metadata: dict[str, Any]
    text: str = ""
    messages: list[Message] = msgspec.field(default_factory=list)


class Drop(msgspec.Struct):
    """A ledger row: why a file or a record went no further."""

    id: str
    source: str
    reason: str
    detail: dict[str, Any]


@dataclass(slots=True)
class Output:
    """What a stage makes of one shard. A count named `group/name` becomes the metric `group.name`."""

    rows: list[Any] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def drop(self, record: Record | SealedRecord, reason: str, **detail: Any) -> None:
        self.drops.append(Drop(record.id, record.source, reason, detail))
