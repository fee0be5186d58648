"""The wiki's pages never pass the quality checker, so one that only rearranges its source shares that one's fate."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from corpusmill.core import Executor, list_shards, read_rows


class Page(Struct):
    id: str
    article: str
    metadata: dict[str, Any]

    @property
    def is_quoted(self) -> bool:
        """Whether it is in its source's own words. A model or a person may rightly have made it better than those."""
        return self.metadata["method"] in ("source", "fallback")


class _Origin(Struct, gc=False):
    document: str


class _Chunk(Struct, gc=False):
    metadata: _Origin


def rejected_documents(executor: Executor, pages: list[Path], scored: str) -> list[list[str]]:
    """For each shard of pages, the documents that it quotes and of which `score` kept no chunk."""
    quoted = list(executor.run(_quoted_documents, [(shard,) for shard in pages]))
    if rejected := set[str]().union(*quoted):
        for documents in executor.run(_scored_documents, [(shard,) for shard in list_shards(scored)]):
            rejected.difference_update(documents)
    return [sorted(rejected.intersection(documents)) for documents in quoted]


def _quoted_documents(shard: Path) -> list[str]:
    return [page.metadata["document"] for page in read_rows(shard, Page) if page.is_quoted]


def _scored_documents(shard: Path) -> list[str]:
    return sorted({chunk.metadata.document for chunk in read_rows(shard, _Chunk)})
