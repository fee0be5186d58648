import os

import pytest
from filelock import FileLock
from support.projects import Project

from corpusmill.core.project import stop_calls_home

stop_calls_home()


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty working folder in which `Stage` runs with default params."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DVC_ROOT", raising=False)
    (tmp_path / "params.yaml").write_text("{}\n")
    return tmp_path


@pytest.fixture
def clean_file(tmp_path_factory):
    """`clean_file("a.md", content, **params)` gives the records and the ledger rows that `clean` makes of it."""
    from corpusmill.clean import CleanParams, preview
    from corpusmill.core import Drop
    from corpusmill.core.params import convert_params

    def run(name, content, **params):
        path = tmp_path_factory.mktemp("raw") / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        rows = list(preview([path], convert_params("clean", params, CleanParams)))
        return [row for row in rows if not isinstance(row, Drop)], [row for row in rows if isinstance(row, Drop)]

    return run


@pytest.fixture(scope="session")
def built_sample(tmp_path_factory):
    """The sample project, built without training and committed on main. It is shared: change only a copy."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with FileLock(shared / "sample.lock"):
        if not (shared / "sample").exists():
            project = Project.create(tmp_path_factory.mktemp("building") / "sample", "--sample")
            project.repro()
            project.commit("Build the sample")
            project.copy(shared / "sample")
    return Project(shared / "sample")


@pytest.fixture
def project(built_sample, tmp_path):
    """A copy of the built sample, for one test to change."""
    return built_sample.copy(tmp_path / "project")
