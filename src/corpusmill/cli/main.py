"""Each command is a module with `add_arguments(parser)` and `run(arguments) -> exit code`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from corpusmill import __version__

# Only the command that is called gets imported, so `--help` answers at once.
COMMANDS = {
    "init": "make a new project, with git and DVC set up",
    "preview": "show what `clean` makes of files or folders",
    "summary": "say what has been built, and where it is",
    "why": "trace a file, an id or a piece of text through the stages",
    "diff": "compare two versions of the data, with the cause of each change",
    "check": "judge all gates on the committed metrics",
    "report": "write the report, with training results, as reports/full.html",
    "stream": "write the mixed dataset to standard output",
    "review": "export sheets for people to judge, and import their verdicts",
    "names": "train the model that finds names and addresses in running text",
    "upgrade": "bring a project up to the installed version",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="corpusmill", description="Turn raw documents into versioned training data.")
    parser.add_argument("--version", action="version", version=f"corpusmill {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose[0].upper() + purpose[1:] + ".")
        if name in argv[:1]:
            import_module(f"corpusmill.cli.{name}").add_arguments(command)
    arguments = parser.parse_args(argv)

    from corpusmill.core.errors import one_line_errors
    from corpusmill.core.project import stop_calls_home

    stop_calls_home()
    with one_line_errors(f"corpusmill {arguments.command}"):
        try:
            exit_code: int = import_module(f"corpusmill.cli.{arguments.command}").run(arguments)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        return exit_code
