"""A shard less what its slice of the verdicts removes. The other lines are copied as they stand."""

from collections import Counter
from pathlib import Path

import msgspec

from corpusmill.core import Drop, Record
from corpusmill.core.shards import encode_rows
from corpusmill.dedup.holes import removable
from corpusmill.dedup.messages import Slice
from corpusmill.dedup.params import ParagraphParams


def shard_lines(shard: Path) -> list[bytes]:
    with shard.open("rb", buffering=1 << 20) as file:
        return file.readlines()


def apply_slice(shard: Path, encoded: bytes, params: ParagraphParams) -> tuple[bytes, bytes, Counter[str]]:
    """The rows, the ledger's rows and the counts."""
    lines, verdicts = shard_lines(shard), msgspec.msgpack.decode(encoded, type=Slice)
    decode = msgspec.json.Decoder(Record).decode
    counts = Counter({"in": len(lines), "kept": len(lines) - len(verdicts.drops), "dropped": len(verdicts.drops)})
    counts.update({"removed_paragraphs": 0, "numbers_differ": 0})
    drops = []
    for row, (reason, detail) in sorted(verdicts.drops.items()):
        record, lines[row] = decode(lines[row]), b""
        drops.append(Drop(record.id, record.source, reason, detail))
        counts[f"reasons/{reason}"] += 1
        counts["numbers_differ"] += detail.get("numbers_differ", False)
    for row, repeats in verdicts.repeats.items():
        record = _without_repeats(decode(lines[row]), repeats, params)
        counts["removed_paragraphs"] += record.metadata.get("removed_paragraphs", 0)
        lines[row] = encode_rows([record])
    return b"".join(lines), encode_rows(drops), counts


def _without_repeats(record: Record, repeats: dict[int, bool], params: ParagraphParams) -> Record:
    blocks = record.blocks()
    removed = removable(blocks, repeats, record.metadata.get("kind") == "regulation", params)
    if not removed:
        return record
    kept = (block for index, block in enumerate(blocks) if index not in removed)
    return Record.from_blocks(record.id, kept, record.metadata | {"removed_paragraphs": len(removed & repeats.keys())})
