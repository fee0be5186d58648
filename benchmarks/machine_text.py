"""Held-out accuracy of the `machine_text` rule: python benchmarks/machine_text.py LABELLED.jsonl

Rows are {"text", "label": "human" or "machine"}. Where they also have a `domain`, each domain is held out in turn.
"""

import argparse
import json
from pathlib import Path

from corpusmill.core import make_id
from corpusmill.filter import FilterParams
from corpusmill.filter.classifier import machine_probability, train
from corpusmill.filter.lists import Example

FOLDS = 5


def held_out(rows: list[dict], groups: list[object]) -> list[tuple[str, float]]:
    """Each row's label, with its probability under a model that saw nothing of its group."""
    scored = []
    for group in sorted(set(groups), key=str):
        pairs = list(zip(rows, groups, strict=True))
        weights = train([Example(row["text"], row["label"]) for row, own in pairs if own != group])
        scored += [(row["label"], machine_probability(row["text"], weights)) for row, own in pairs if own == group]
    return scored


def report(name: str, scored: list[tuple[str, float]]) -> None:
    for limit in (0.5, FilterParams().machine_text.max_probability):
        dropped = {label: [p > limit for own, p in scored if own == label] for label in ("machine", "human")}
        accuracy = sum((p > limit) == (label == "machine") for label, p in scored) / len(scored)
        shares = ", ".join(
            f"{sum(flags) / len(flags):.1%} of {label} texts dropped" for label, flags in dropped.items()
        )
        print(f"{name}, limit {limit}: accuracy {accuracy:.1%}, {shares}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    rows = [json.loads(line) for line in parser.parse_args().labelled.read_bytes().splitlines() if line.strip()]
    report(f"{FOLDS} folds", held_out(rows, [int(make_id(row["text"]), 16) % FOLDS for row in rows]))
    if len(set(domains := [row.get("domain") for row in rows])) > 1:
        report("unseen domain", held_out(rows, domains))
