"""Precision and recall for names and addresses in running text.

    python benchmarks/names.py FOLDER [--model NAME]

FOLDER holds JSONL files of labelled spans. Without --model, a CRF is scored by five-fold cross-validation over
all the files together, so no sentence is judged by a model that saw it.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from corpusmill.clean.mask.crf import CrfModel, Example, read_examples, train_crf
from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.model import find_with_model
from corpusmill.core import id_fraction

FOLDS = 5
Rows = list[tuple[str, Example]]


def cross_validated(rows: Rows) -> Iterator[tuple[str, Example, list[Hit]]]:
    folds = [int(id_fraction(example.text) * FOLDS) for _, example in rows]
    for held_out in range(FOLDS):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "names.crf")
            train_crf((example for (_, example), fold in zip(rows, folds, strict=True) if fold != held_out), path)
            model = CrfModel(path)
            for (name, example), fold in zip(rows, folds, strict=True):
                if fold == held_out:
                    yield name, example, list(model(example.text))


def characters(hits: set[Hit]) -> set[int]:
    return {place for hit in hits for place in range(hit.start, hit.end)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", help="a trained CRF, or a Hugging Face name or folder")
    arguments = parser.parse_args()
    rows = [(path.stem, row) for path in sorted(arguments.folder.glob("*.jsonl")) for row in read_examples(path)]
    if arguments.model:
        results = ((name, row, list(find_with_model(row.text, arguments.model, ""))) for name, row in rows)
    else:
        results = cross_validated(rows)
    tallies = defaultdict(Counter)
    for name, example, hits in results:
        for kind in ("name", "address"):
            true, found = ({hit for hit in group if hit.type == kind} for group in (example.hits, hits))
            for unit, (wanted, got) in {"spans": (true, found), "chars": (characters(true), characters(found))}.items():
                tallies[name, kind, unit].update(true=len(wanted), found=len(got), right=len(wanted & got))
    for key, tally in sorted(tallies.items()):
        precision, recall = (tally["right"] / max(1, tally[total]) for total in ("found", "true"))
        print(*key, f"n={tally['true']}", f"precision={precision:.2f}", f"recall={recall:.2f}", sep="\t")


if __name__ == "__main__":
    main()
