"""One batch of candidates, compared by their text."""

from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import numpy as np
import xxhash

from corpusmill.core import CorpusmillError, Record, Span
from corpusmill.dedup.join import match_near
from corpusmill.dedup.messages import SHARD_LIST, Evidence, Matches, places_file
from corpusmill.dedup.params import DedupParams
from corpusmill.dedup.simhash import BYTES, distance, max_distance
from corpusmill.dedup.tables import CANDIDATE, PLACE
from corpusmill.dedup.verify import compare_documents, same_paragraph

Row = TypeVar("Row")

_decode_span = msgspec.json.Decoder(Span).decode


class _Body(msgspec.Struct):
    """A record of which only a block or two will be read."""

    text: str
    spans: list[msgspec.Raw]


class _Candidates(Generic[Row]):
    """With any one's record a seek away."""

    def __init__(self, file: Path, row_type: type[Row]) -> None:
        rows, keys, self.fingerprints = msgspec.msgpack.decode(file.read_bytes())
        self.rows, self.keys = np.frombuffer(rows, CANDIDATE), np.frombuffer(keys, "<u8")
        self.lines: list[int] = self.rows["line"].tolist()
        self._places = np.fromfile(places_file(file), PLACE)
        self._shards = msgspec.json.decode(file.with_name(SHARD_LIST).read_bytes())
        self._decode = msgspec.json.Decoder(row_type).decode
        self._read = lru_cache(256)(self._read_record)

    def record(self, item: int) -> Row:
        return self._read(self.lines[item], *self._places[item].item())

    def _read_record(self, line_hash: int, shard: int, start: int, size: int) -> Row:
        with open(self._shards[shard], "rb") as file:
            file.seek(start)
            line = file.read(size)
        if xxhash.xxh3_64_intdigest(line) != line_hash:
            raise CorpusmillError(f"{self._shards[shard]} changed during the run: run `dvc repro` again")
        return self._decode(line)


def near_documents(file: Path, params: DedupParams) -> Matches:
    candidates = _Candidates(file, Record)

    def verify(item: int, keeper: int) -> Evidence | None:
        if candidates.rows["is_reference"][item] or _are_plainly_apart(candidates, item, keeper, params):
            return None
        return compare_documents(candidates.record(item), candidates.record(keeper), params)

    return match_near(candidates.keys, candidates.rows["keys"], verify)


def _are_plainly_apart(candidates: _Candidates[Record], first: int, second: int, params: DedupParams) -> bool:
    """What the sketches alone can tell, which saves reading both records."""
    ours, theirs = candidates.rows[first], candidates.rows[second]
    if -min(ours["brevity"], theirs["brevity"]) <= params.short.max_chars:
        same_edition = ours["age"] == theirs["age"] and ours["version_age"] == theirs["version_age"]
        return bool(same_edition and ours["digits"] != theirs["digits"])
    prints = (candidates.fingerprints[one * BYTES : (one + 1) * BYTES] for one in (first, second))
    return params.method == "simhash" and distance(*prints) > max_distance(params.similarity)


def near_paragraphs(file: Path, similarity: float) -> Matches:
    candidates = _Candidates(file, _Body)

    @lru_cache(50_000)  # a keeper is asked for again and again, and its document may be a whole book
    def text_of(item: int) -> str:
        record = candidates.record(item)
        span = _decode_span(record.spans[candidates.rows["block"][item]])
        return record.text[span.start : span.end]

    def verify(item: int, keeper: int) -> Evidence | None:
        is_own = candidates.lines[item] == candidates.lines[keeper]
        return {} if not is_own and same_paragraph(text_of(item), text_of(keeper), similarity) else None

    return match_near(candidates.keys, candidates.rows["keys"], verify)
