"""`corpusmill stream`."""

import sys
from argparse import ArgumentParser, Namespace
from itertools import islice

from corpusmill.core import UsageError
from corpusmill.core.project import require_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stage", choices=("pt", "sft"), default="pt", help="pre-training text (default) or instructions"
    )
    parser.add_argument("--split", choices=("train", "val"), default="train", help="default: train")
    parser.add_argument("--epochs", type=int, default=1, metavar="N", help="passes over the file; 0 never ends")
    parser.add_argument("--seed", type=int, default=0, help="for the order of the passes after the first")
    parser.add_argument("--world-size", type=int, default=1, metavar="N", help="readers that share the stream")
    parser.add_argument("--rank", type=int, default=0, metavar="N", help="which of them this is, from 0")
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="rows that this reader has had, to resume")
    parser.epilog = "Each line is a row of data/dataset, in the order of the mix."


def run(arguments: Namespace) -> int:
    from corpusmill.dataset.stream import stream_lines

    readers, first = arguments.world_size, arguments.rank + arguments.skip * arguments.world_size
    if not 0 <= arguments.rank < readers:
        raise UsageError("--rank must be from 0 to one less than --world-size")
    if min(arguments.epochs, arguments.skip) < 0 or max(first, readers) > sys.maxsize:
        raise UsageError("--epochs and --skip must be counts, from 0")
    path = require_project() / "data" / "dataset" / f"{arguments.stage}_{arguments.split}.jsonl"
    sys.stdout.buffer.writelines(islice(stream_lines(path, arguments.epochs, arguments.seed), first, None, readers))
    return 0
