"""What the default filter keeps, and how fast: python benchmarks/filter_rules.py PATH...

A folder is a project's data/cleaned. A file has rows {"text", "label"}, and is reported by label.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from corpusmill.core import Block, Record, list_shards, make_id, read_rows
from corpusmill.core.shards import encode_rows
from corpusmill.filter import FilterParams, filter_documents
from corpusmill.filter.lists import Lists

RUNS = 3


def report(counts: Counter[str]) -> None:
    for name in sorted(key.partition("/")[2] for key in counts if key.startswith("in_by_folder/")):
        print(f"  {name}: {counts[f'kept_by_folder/{name}']} of {counts[f'in_by_folder/{name}']} kept")
    print("  reasons:", {key.partition("/")[2]: count for key, count in counts.items() if key.startswith("reasons/")})


def filter_folder(folder: Path) -> Counter[str]:
    """Timed with the reading and encoding of shards; the best run, so without the loading of the model."""
    seconds = []
    for _ in range(RUNS):
        counts, size, start = Counter(), 0, time.process_time()
        for shard in list_shards(folder):
            records = read_rows(shard, Record)
            output = filter_documents(records, FilterParams(), Lists())
            encode_rows(output.rows)
            counts.update(output.counts)
            counts.update(f"reasons/{drop.reason}" for drop in output.drops)
            size += sum(len(record.text.encode()) for record in records)
        seconds.append(time.process_time() - start)
    print(f"  {size / 1e6:.1f} MB of text at {size / 1e6 / min(seconds):.1f} MB per CPU-second")
    return counts


def filter_labelled(path: Path) -> Counter[str]:
    records = []
    for row in map(json.loads, path.read_bytes().splitlines()):
        blocks = [Block("paragraph", line) for line in row["text"].split("\n") if line.strip()]
        records.append(Record.from_blocks(make_id(row["text"]), blocks, {"source": f"{row['label']}/row"}))
    output = filter_documents(records, FilterParams(), Lists())
    output.counts.update(f"reasons/{drop.reason}" for drop in output.drops)
    return output.counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+")
    for path in parser.parse_args().paths:
        print(path.name)
        report(filter_folder(path) if path.is_dir() else filter_labelled(path))
