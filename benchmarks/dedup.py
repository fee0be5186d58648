"""How many planted copies `dedup` finds, and what else it drops.

    python benchmarks/dedup.py PROJECT TRUTH.jsonl

PROJECT has been built as far as `dedup`. Each of its documents opens with its name as a heading. TRUTH has rows
{"name", "of", "kind"}: of an `exact` or a `near` pair one document must go, and of a `related` pair neither.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from corpusmill.core import Record, read_folder


def names(folder: Path) -> set[str]:
    return {record.blocks()[0].text for record in read_folder(folder, Record)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("truth", type=Path)
    options = parser.parse_args()
    given, kept = names(options.project / "data/filtered"), names(options.project / "data/deduped")
    groups = defaultdict(list)
    for row in map(json.loads, options.truth.read_text("utf-8").splitlines()):
        groups[row["kind"]].append({row["name"], row["of"]})
    planted = {name for pairs in groups.values() for pair in pairs for name in pair}
    groups["unplanted"] = [{name} for name in given - planted]
    print("| Kind | Count | Lost none | Lost one | Lost both |\n|---|--:|--:|--:|--:|")
    for kind, members in sorted(groups.items()):
        losses = [len(member - kept) for member in members]
        print(f"| {kind} | {len(members)} | {' | '.join(str(losses.count(lost)) for lost in range(3))} |")


if __name__ == "__main__":
    main()
