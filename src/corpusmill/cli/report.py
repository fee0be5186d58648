"""`corpusmill report`."""

from argparse import ArgumentParser, Namespace
from contextlib import chdir
from pathlib import Path
from typing import get_args

import msgspec

from corpusmill.core.cache import write_by_rename
from corpusmill.core.progress import say
from corpusmill.core.project import require_project
from corpusmill.gates import check_project
from corpusmill.report.build import full_report, outside_the_pipeline
from corpusmill.report.params import Language
from corpusmill.tracking import dataset_hash


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REV", help="the revision that relative gates compare with")
    parser.add_argument("--language", choices=get_args(Language), help="of the page (default: report.language)")
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="the page (default: reports/full.html)")


def run(arguments: Namespace) -> int:
    project = require_project()
    target = arguments.output or project / "reports/full.html"
    with chdir(project):
        verdicts = msgspec.to_builtins(check_project(project, arguments.base))
        page = full_report(outside_the_pipeline(arguments.language), verdicts, dataset_hash())
    write_by_rename(target, page)
    say(f"report: {target}, {len(page) / 1000:,.0f} kB")
    return 0
