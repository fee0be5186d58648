import pytest
from support.training import prepare_workspace


@pytest.fixture
def tiny(workspace, monkeypatch):
    prepare_workspace(monkeypatch)
