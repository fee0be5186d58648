"""`corpusmill preview`."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from corpusmill.clean import CleanParams, preview
from corpusmill.core import Drop, Record, UsageError, load_params
from corpusmill.core.metrics import summarise
from corpusmill.core.progress import say
from corpusmill.core.project import PARAMS_FILE, find_project
from corpusmill.core.shards import encode_rows


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    parser.add_argument("--json", action="store_true", help="print records and ledger rows, one a line")


def run(arguments: Namespace) -> int:
    for path in arguments.paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist")
    project = find_project(Path())
    params = load_params("clean", CleanParams, project / PARAMS_FILE) if project else CleanParams()
    counts: Counter[str] = Counter()
    for row in preview(arguments.paths, params, project):
        sys.stdout.buffer.write(encode_rows([row]) if arguments.json else _describe(row).encode())
        counts.update(("in", "dropped", f"reasons/{row.reason}") if isinstance(row, Drop) else ("in", "kept"))
    sys.stdout.buffer.flush()
    say(f"preview: {summarise(counts)}")
    return 0


def _describe(row: Record | Drop) -> str:
    details = row.detail if isinstance(row, Drop) else row.metadata
    place = ", ".join([row.source, *(f"{key} {details[key]}" for key in ("member", "line", "key") if key in details)])
    if isinstance(row, Drop):
        return f"==> {place}: dropped as {row.reason}: {row.detail['message']}\n\n"
    return f"==> {place}\n{row.text}\n\n"
