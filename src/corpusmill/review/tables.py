"""Where each stage keeps its rows, and one shape that fits them all."""

from typing import Any, NamedTuple

import msgspec

from corpusmill.core import Span
from corpusmill.core.project import LEDGER

RAW_FOLDERS = {"data/raw": "", "data/collected/pages": "collected/"}  # with the prefix of their sources


class Table(NamedTuple):
    stage: str
    path: str
    unit: str
    upstream: tuple[str, ...]
    metric: str = "kept"  # that counts the rows

    @property
    def ledger(self) -> str:
        return (LEDGER / self.stage).as_posix()


TABLES = {
    table.stage: table
    for table in (
        Table("clean", "data/cleaned", "documents", ()),
        Table("filter", "data/filtered", "documents", ("clean",)),
        Table("dedup", "data/deduped", "documents", ("filter",)),
        Table("chunk", "data/chunks", "chunks", ("dedup",), "chunks"),
        Table("score", "data/scored", "chunks", ("chunk",)),
        Table("wiki", "data/wiki/generated", "pages", ("dedup",)),
        Table("samples", "data/samples", "samples", ("score",), "samples"),
        Table("dataset", "data/dataset", "rows", ("samples", "wiki"), "rows"),
    )
}


class Row(msgspec.Struct):
    """A document, a chunk, a wiki page, a sample or a row of the dataset."""

    id: str
    metadata: dict[str, Any]
    text: str = ""
    spans: list[Span] = msgspec.field(default_factory=list)
    kind: str = ""
    article: str = ""
    messages: list[dict[str, str]] = msgspec.field(default_factory=list)
    conversations: list[dict[str, str]] = msgspec.field(default_factory=list)
    system: str = ""
    history: list[list[str]] = msgspec.field(default_factory=list)
    instruction: str = ""
    output: str = ""

    @property
    def source(self) -> str:
        return str(self.metadata.get("source", ""))

    @property
    def document(self) -> str:
        return str(self.metadata.get("document", self.id))

    @property
    def form(self) -> str:
        return "sharegpt" if self.conversations else "alpaca" if self.instruction else "text"

    @property
    def turns(self) -> list[str]:
        if self.instruction:
            return [*(turn for exchange in self.history for turn in exchange), self.instruction, self.output]
        return [turn.get("content") or turn.get("value", "") for turn in self.messages or self.conversations]

    @property
    def content(self) -> str:
        return self.article or self.text or "\n".join(self.turns)

    @property
    def body(self) -> str:
        """The content, less a chunk's last line of stamps."""
        return self.text[: self.spans[-1].end] if self.spans else self.content

    def parent(self, stage: str) -> str:
        """The id of the row of the stage before that this one is made from."""
        key = {"chunk": "document", "samples": "chunk", "dataset": "sample"}.get(stage, "")
        return str(self.metadata.get(key) or (self.document if key else self.id))


decode_row = msgspec.json.Decoder(Row).decode
