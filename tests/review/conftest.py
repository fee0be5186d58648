import os
from contextlib import chdir
from typing import NamedTuple

import pytest
from filelock import FileLock
from support.history import make_history
from support.projects import Project

from corpusmill.cli.main import main


@pytest.fixture(scope="session")
def history(built_sample, tmp_path_factory):
    """See support/history.py. It is shared: change only a copy."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with FileLock(shared / "history.lock"):
        if not (shared / "history").exists():
            project = built_sample.copy(tmp_path_factory.mktemp("building") / "history")
            make_history(project)
            project.path.rename(shared / "history")
    return Project(shared / "history")


class Said(NamedTuple):
    code: int
    out: str
    error: str


@pytest.fixture
def command(capfd):
    """`command(folder, "diff", "base")` runs the real command line in this process, which spares its imports."""

    def run(folder, *words):
        with chdir(folder):
            try:
                code = main(words)
            except SystemExit as stop:
                code = stop.code
        return Said(code, *capfd.readouterr())

    return run
