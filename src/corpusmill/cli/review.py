"""`corpusmill review`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from itertools import islice
from pathlib import Path

from corpusmill.clean import CleanParams, load_rules, mask_text
from corpusmill.core import Markers, UsageError, load_params
from corpusmill.core.progress import say
from corpusmill.core.project import PARAMS_FILE, require_project
from corpusmill.generate.review.items import samples_to_judge, spot_check
from corpusmill.generate.review.verdicts import REVIEWS, Verdict, Verdicts, read_transcript
from corpusmill.generate.review.workbook import read_workbook, write_workbook
from corpusmill.generate.samples.params import SamplesParams
from corpusmill.generate.samples.sieve import form_fault

_SPOT_CHECK = 100
_SHEET_ROWS = 1_000_000
_FAULTS = {
    "placeholder": "its answer holds personal data, which is masked, or a gap such as TBD",
    "marker": "it holds a chunk marker",
    "long_answer": "its answer is longer than samples.max_answer_chars",
}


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
    rows = read_workbook(path, lambda text: mask_text(text, rules.mask, Counter()))
    if not rows:
        say(f"review: {path} holds no verdicts")
        return
    _warn_of_lost_edits(project, path, rows)
    given = [verdict for _, verdict in rows]
    verdicts = Verdicts(project / REVIEWS)
    verdicts.add(given)
    verdicts.save()
    tally = ", ".join(f"{count:,} {choice}" for choice, count in Counter(v.verdict for v in given).most_common())
    say(f"review: {tally} taken into {REVIEWS}; run `dvc repro`")


def _warn_of_lost_edits(project: Path, path: Path, rows: list[tuple[str, Verdict]]) -> None:
    marker = load_params("markers", Markers, project / PARAMS_FILE).pattern()
    longest = load_params("samples", SamplesParams, project / PARAMS_FILE).max_answer_chars
    for place, verdict in rows:
        turns = read_transcript(verdict.text) if verdict.key.startswith("sample") else []
        if turns and (fault := form_fault(turns, marker, longest if len(turns) == 2 else None)):
            say(
                f"review: {path}, {place}: this edited sample will be dropped as `{fault}`, since {_FAULTS[fault]}; "
                "reword it and import again"
            )
