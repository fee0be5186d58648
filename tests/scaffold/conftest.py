import pytest
from support.commands import call
from support.projects import Project


@pytest.fixture(autouse=True)
def git_identity(monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def fresh(tmp_path):
    """A project straight from `init`."""
    call(tmp_path, "init", "我的 project")
    return Project(tmp_path / "我的 project")
