"""`corpusmill check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmill.core.cache import write_by_rename
from corpusmill.core.project import require_project
from corpusmill.gates import check_project
from corpusmill.gates.output import as_junit, as_markdown, as_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REV", help="the revision that relative gates compare with")
    parser.add_argument("--md", type=Path, metavar="FILE", help="the Markdown verdicts (default: reports/check.md)")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="the JUnit verdicts (default: reports/check.xml)")


def run(arguments: Namespace) -> int:
    project = require_project()
    verdicts = check_project(project, arguments.base)
    write_by_rename(arguments.md or project / "reports/check.md", as_markdown(verdicts).encode())
    write_by_rename(arguments.junit or project / "reports/check.xml", as_junit(verdicts))
    print(as_text(verdicts))
    return int(any(verdict.status == "failed" for verdict in verdicts))
