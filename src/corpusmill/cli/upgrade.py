"""`corpusmill upgrade`."""

from argparse import ArgumentParser, Namespace

from corpusmill.core.progress import say
from corpusmill.core.project import require_project
from corpusmill.scaffold import upgrade_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Files that you have edited are never overwritten."


def run(arguments: Namespace) -> int:
    say("\n".join(upgrade_project(require_project())) or "The project is up to date.")
    return 0
