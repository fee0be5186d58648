import multiprocessing

import pytest
from support import faulty_readers

from corpusmill.clean import CleanParams, load_rules
from corpusmill.clean.files import find_files
from corpusmill.clean.flow import Flow
from corpusmill.clean.parts import rows_of
from corpusmill.core import Drop, Executor
from corpusmill.readers import ReadParams, text
from corpusmill.readers.office import libreoffice

pytestmark = pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="patches need fork")


def reasons(folder, **params):
    flow = Flow(Executor(folder / "cache", "clean"), ReadParams(**params), load_rules(CleanParams(), None))
    rows = (row for part in flow.parts(find_files(folder / "raw")) for row in rows_of(part, flow.store))
    return [row.reason if isinstance(row, Drop) else "kept" for row in rows]


@pytest.mark.parametrize("stage", ["reader", "parser"])
@pytest.mark.parametrize(("fault", "reason", "seconds"), [("crash", "crashed", 600), ("hang", "timeout", 3)])
def test_a_hang_or_a_crash_costs_one_file_and_is_not_cached(tmp_path, monkeypatch, stage, fault, reason, seconds):
    (tmp_path / "raw").mkdir()
    for name, content in {"a": "pump", "b": f"{fault} in {stage}", "c": "valve"}.items():
        (tmp_path / f"raw/{name}.txt").write_text(content)
    with monkeypatch.context() as patch:
        patch.setattr(text, "read_text", faulty_readers.read)
        patch.setattr(text, "parse_text", faulty_readers.parse)
        assert reasons(tmp_path, max_seconds=seconds) == ["kept", reason, "kept"]
    assert reasons(tmp_path, max_seconds=seconds) == ["kept"] * 3


def test_a_missing_tool_is_looked_for_again(tmp_path, monkeypatch):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a.rtf").write_bytes(rb"{\rtf1 Stop the pump.}")
    monkeypatch.setattr(libreoffice, "_PROGRAMS", [])
    assert reasons(tmp_path) == ["missing_tool"]
    monkeypatch.setattr(libreoffice, "_PROGRAMS", ["false"])  # a program that converts nothing
    assert reasons(tmp_path) == ["damaged"]
