"""`corpusmill review`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from itertools import islice
from pathlib import Path

from corpusmill.clean import CleanParams, load_rules, mask_text
from corpusmill.core import UsageError, load_params
from corpusmill.core.progress import say
from corpusmill.core.project import PARAMS_FILE, require_project
from corpusmill.generate.review.items import samples_to_judge, spot_check
from corpusmill.generate.review.verdicts import REVIEWS, Verdicts
from corpusmill.generate.review.workbook import read_workbook, write_workbook

_SPOT_CHECK = 100
_SHEET_ROWS = 1_000_000


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    export = actions.add_parser("export", help="write a workbook of A-grade samples, or of wiki pages")
    export.add_argument("--pages", action="store_true", help="a spot check of wiki pages, in place of samples")
    export.add_argument("--count", type=int, help=f"at most this many rows (default: all samples, {_SPOT_CHECK} pages)")
    export.add_argument("--seed", type=int, default=0, help="picks the pages of a spot check (default: 0)")
    for action in (export, actions.add_parser("import", help=f"take a workbook's verdicts into {REVIEWS}")):
        action.add_argument("file", nargs="?", type=Path, default=Path("review.xlsx"), help="default: review.xlsx")


def run(arguments: Namespace) -> int:
    project = require_project()
    if arguments.action == "export":
        _export(project, arguments)
    else:
        _import(project, arguments.file)
    return 0


def _export(project: Path, arguments: Namespace) -> None:
    path, count = arguments.file, arguments.count
    if path.suffix.lower() != ".xlsx" or not path.parent.is_dir():
        raise UsageError(f"{path} must end in .xlsx, and lie in a folder that exists")
    if path.exists():
        raise UsageError(f"{path} exists, and may hold someone's verdicts: remove it, or give another name")
    if count is not None and count < 1:
        raise UsageError("--count must be 1 or more")
    if arguments.pages:
        items = spot_check(project, count or _SPOT_CHECK, arguments.seed)
    else:
        items = list(islice(samples_to_judge(project), count or _SHEET_ROWS))
    write_workbook(path, items)
    say(f"review: {len(items):,} {'pages' if arguments.pages else 'samples'} in {path}")


def _import(project: Path, path: Path) -> None:
    if not path.is_file():
        raise UsageError(f"{path} does not exist")
    rules = load_rules(load_params("clean", CleanParams, project / PARAMS_FILE), project)
    given = read_workbook(path, lambda text: mask_text(text, rules.mask, Counter()))
    verdicts = Verdicts(project / REVIEWS)
    verdicts.add(given)
    verdicts.save()
    tally = ", ".join(f"{count:,} {choice}" for choice, count in Counter(v.verdict for v in given).most_common())
    say(f"review: {tally} taken into {REVIEWS}; run `dvc repro`" if given else f"review: {path} holds no verdicts")
