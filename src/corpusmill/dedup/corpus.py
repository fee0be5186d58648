"""All shards' sketches side by side, with any one record a seek away."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np

from corpusmill.core import Record
from corpusmill.dedup.hashing import Indexes
from corpusmill.dedup.sketch import DOCUMENT, KEEPER_ORDER, KEY, PARAGRAPH, Sketch


class Corpus:
    """Documents are numbered through the shards in the order given. The first `references` are not ours to drop."""

    def __init__(self, sketches: Iterable[tuple[Path, Sketch]], reference_shards: int) -> None:
        self.shards: list[Path] = []
        self.firsts = [0]
        self.fingerprints = bytearray()
        documents, keys, paragraphs = bytearray(), bytearray(), bytearray()
        for shard, sketch in sketches:
            own_keys = np.frombuffer(sketch.keys, KEY).copy()
            own_keys["owner"] += self.firsts[-1]
            own_paragraphs = np.frombuffer(sketch.paragraphs, PARAGRAPH).copy()
            own_paragraphs["document"] += self.firsts[-1]
            documents += sketch.documents
            keys += own_keys.tobytes()
            paragraphs += own_paragraphs.tobytes()
            self.fingerprints += sketch.fingerprints
            self.shards.append(shard)
            self.firsts.append(len(documents) // DOCUMENT.itemsize)
        self.documents = np.frombuffer(documents, DOCUMENT)
        self.keys = np.frombuffer(keys, KEY)
        self.paragraphs = np.frombuffer(paragraphs, PARAGRAPH)
        self.references = self.firsts[reference_shards]
        self.record = lru_cache(256)(self._read_record)
        self._line_ends: dict[int, Indexes] = {}

    def ranks(self) -> Indexes:
        """Each document's place in the order of keepers: of two twins, the lower stays."""
        is_ours = np.arange(len(self.documents)) >= self.references
        order = np.lexsort([*(self.documents[name] for name in reversed(KEEPER_ORDER)), is_ours])
        return np.argsort(order)

    def locate(self, document: int) -> tuple[int, int]:
        """The document's shard and its row there."""
        shard = bisect_right(self.firsts, document) - 1
        return shard, document - self.firsts[shard]

    def _read_record(self, document: int) -> Record:
        shard, row = self.locate(document)
        if shard not in self._line_ends:
            self._line_ends[shard] = np.flatnonzero(np.fromfile(self.shards[shard], np.uint8) == ord("\n"))
        ends = self._line_ends[shard]
        start = int(ends[row - 1]) + 1 if row else 0
        with self.shards[shard].open("rb") as file:
            file.seek(start)
            return msgspec.json.decode(file.read(int(ends[row]) - start), type=Record)
