"""All shards' sketches side by side, and what they alone can tell: who outranks whom, and the exact copies."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from corpusmill.dedup.hashing import Indexes, Table
from corpusmill.dedup.join import first_copies
from corpusmill.dedup.messages import Tables
from corpusmill.dedup.tables import DOCUMENT, KEEPER_ORDER, PARAGRAPH


class Paragraphs(NamedTuple):
    """Those of the documents that stay, by their position here."""

    rows: Indexes  # in the table
    documents: Indexes
    blocks: Indexes
    ranks: Indexes
    firsts: Indexes  # the best-ranked one with the same text


class Corpus:
    def __init__(self, tables: Tables, leaked: list[int]) -> None:
        """The `leaked` documents are dropped already, so they can be nobody's keeper."""
        self._files, self._leaked = tables.files, leaked
        self.references = tables.references
        self.documents = self.table("documents", DOCUMENT)
        self.shards = np.repeat(np.arange(len(tables.counts)), tables.counts)

    def table(self, name: str, row_type: DTypeLike) -> Table:
        return np.fromfile(self._files[name], row_type)

    def owners(self, table: str) -> Indexes:
        """The document of each row of `keys` or `paragraphs`."""
        return np.repeat(np.arange(len(self.documents)), self.documents[table])

    @cached_property
    def ranks(self) -> Indexes:
        """Each document's place in the order of keepers: of two twins, the lower stays."""
        numbers = np.arange(len(self.documents))
        order = np.lexsort([*(self.documents[name] for name in reversed(KEEPER_ORDER)), numbers >= self.references])
        ranks = np.empty_like(numbers)
        ranks[order] = numbers
        return ranks

    @cached_property
    def firsts(self) -> Indexes:
        """Each document's best-ranked exact copy, which may be itself. A leaked one has -1."""
        present = np.delete(np.arange(len(self.documents)), self._leaked)
        firsts = np.full(len(self.documents), -1)
        firsts[present] = present[first_copies(self.documents["content"][present], self.ranks[present])]
        return firsts

    def originals(self) -> Table:
        """Which documents are the best-ranked with their text."""
        is_first: Table = self.firsts == np.arange(len(self.firsts))
        return is_first

    def staying(self, near: list[int]) -> Table:
        """Which documents are ours and stay, once those in `near` are known for near copies."""
        stays = self.originals()
        stays[: self.references] = stays[near] = False
        return stays

    def paragraphs(self, near: list[int]) -> Paragraphs:
        owners = self.owners("paragraphs")
        rows = np.flatnonzero(self.staying(near)[owners])
        table, documents = self.table("paragraphs", PARAGRAPH)[rows], owners[rows]
        blocks = table["block"].astype(np.int64)
        ranks = self.ranks[documents] << 32 | blocks
        return Paragraphs(rows, documents, blocks, ranks, first_copies(table["content"], ranks))
