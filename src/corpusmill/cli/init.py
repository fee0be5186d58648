"""`corpusmill init`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmill.core.progress import say
from corpusmill.scaffold import create_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the project goes")
    parser.add_argument("--sample", action="store_true", help="put the sample corpus in data/raw")
    parser.add_argument("--profile", choices=["gpu"], default="", help="start from the full-size params for a GPU")
    parser.add_argument("--no-train", action="store_true", help="start with training switched off")


def run(arguments: Namespace) -> int:
    folder = arguments.folder
    notes = create_project(folder, arguments.sample, arguments.profile, train=not arguments.no_train)
    first = "Run" if arguments.sample else f"Put your documents in {folder / 'data/raw'}, then run"
    place, enter = ("this folder", "") if folder == Path() else (folder, f"cd {shlex.quote(str(folder))} && ")
    say("\n".join([f"Made a project in {place}.", *notes, f"{first}: {enter}dvc repro"]))
    return 0
