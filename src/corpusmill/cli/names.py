"""Train the small model that finds names and addresses in running text."""

import argparse
import sys
from pathlib import Path

from corpusmill.clean.mask.crf import read_examples, train_crf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="JSONL: text, and spans with start, end, label"
    )
    parser.add_argument("--output", type=Path, default=Path("models/names.crf"), help="default: %(default)s")


def run(arguments: argparse.Namespace) -> int:
    examples = [example for file in arguments.files for example in read_examples(file)]
    train_crf(examples, arguments.output)
    print(f"trained on {len(examples):,} texts: set clean.mask.model to {arguments.output}", file=sys.stderr)
    return 0
