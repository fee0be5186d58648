import pytest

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
