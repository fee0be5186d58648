"""`corpusmill why`."""

from argparse import ArgumentParser, Namespace

from corpusmill.core import UsageError
from corpusmill.core.project import require_project
from corpusmill.review.printing import as_json
from corpusmill.review.trace.render import as_text
from corpusmill.review.trace.why import MOST, why
from corpusmill.review.version import WORKSPACE, open_versions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="FILE-ID-OR-TEXT", help="several words are one text")
    parser.add_argument("--text", action="store_true", help="take it as text, even if a file has this name")
    parser.add_argument("--rev", default=WORKSPACE, help="a revision or an experiment, in place of the workspace")
    parser.add_argument("--most", type=int, default=MOST, metavar="N", help="documents traced one by one (default: 3)")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.epilog = (
        "A file is a raw file, folder or glob, a wiki page, or FILE:LINE of a raw file or of the dataset. "
        "The first 8 digits of an id are enough."
    )


def run(arguments: Namespace) -> int:
    if arguments.most < 1 or not arguments.rev:
        raise UsageError("--most must be 1 or more, and --rev must name a version")
    with open_versions(require_project(), arguments.rev) as (version,):
        answer = why(version, " ".join(arguments.query), arguments.most, is_text=arguments.text)
    print(as_json(answer) if arguments.json else as_text(answer))
    return 0
