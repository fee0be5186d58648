import pytest


@pytest.fixture(autouse=True)
def inline(workspace, monkeypatch):
    monkeypatch.setenv("CORPUSMILL_WORKERS", "1")
