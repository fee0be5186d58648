"""`corpusmill diff`."""

from argparse import ArgumentParser, Namespace

from corpusmill.core import UsageError
from corpusmill.core.progress import say
from corpusmill.core.project import require_project
from corpusmill.review.diff import EXAMPLES, choose_versions, diff_versions
from corpusmill.review.printing import as_json
from corpusmill.review.render import as_markdown, as_text
from corpusmill.review.version import open_versions

PAGE = "reports/diff.html"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("revisions", nargs="*", metavar="REV", help="the old version, then the new one")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print everything as JSON")
    form.add_argument("--md", action="store_true", help="print Markdown that fits a pull-request comment")
    parser.add_argument("--html", action="store_true", help=f"also write {PAGE}: the report, with this diff and drift")
    parser.add_argument("--examples", type=int, default=EXAMPLES, metavar="N", help="for each cause (default: 3)")
    parser.epilog = (
        "A REV is a git revision, a DVC experiment or `workspace`; the defaults are HEAD and the workspace. "
        "A...B compares B with the commit where it left A."
    )


def run(arguments: Namespace) -> int:
    if arguments.examples < 0:
        raise UsageError("--examples must be 0 or more")
    project = require_project()
    with open_versions(project, *choose_versions(project, arguments.revisions)) as (old, new):
        result = diff_versions(old, new, arguments.examples)
        for_people = as_markdown if arguments.md else as_text
        print(as_json(result) if arguments.json else for_people(result, arguments.examples), flush=True)
        if arguments.html:
            from corpusmill.comparison import write_comparison  # slow to load

            write_comparison(project, result, old, new, project / PAGE)
            say(f"diff: wrote {PAGE}")
    return 0
