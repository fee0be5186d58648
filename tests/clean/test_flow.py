import sys

import pytest
from support import faulty_readers

from corpusmill.clean import CleanParams, clean_folders, load_rules
from corpusmill.clean.files import find_files
from corpusmill.clean.flow import Flow
from corpusmill.clean.parts import rows_of
from corpusmill.core import Drop, Executor, Stage
from corpusmill.readers import ReadParams, text
from corpusmill.readers.office import libreoffice
from corpusmill.readers.store import is_intact

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="patches need fork")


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


def test_damaged_pieces_are_made_again_once_they_are_needed(tmp_path, monkeypatch):
    def cleaned(params):
        (tmp_path / "params.yaml").write_text(f"clean: {params}")
        with Stage("clean", CleanParams) as stage:
            clean_folders(stage, {"raw": ""}, "cleaned")
        return stage, [shard.read_bytes() for shard in (tmp_path / "cleaned").iterdir()]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a.txt").write_text("Stop the pump.")
    first, shards = cleaned("{}")
    for entry in filter(is_intact, first.executor.cache.folder.iterdir()):
        entry.write_bytes(entry.read_bytes()[:-1])
    second, again = cleaned("{normalise: {dates: true}}")
    assert (second.counts, again) == (first.counts, shards)


def test_a_missing_tool_is_looked_for_again(tmp_path, monkeypatch):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a.rtf").write_bytes(rb"{\rtf1 Stop the pump.}")
    monkeypatch.setattr(libreoffice, "_PROGRAMS", [])
    assert reasons(tmp_path) == ["missing_tool"]
    monkeypatch.setattr(libreoffice, "_PROGRAMS", ["false"])  # a program that converts nothing
    assert reasons(tmp_path) == ["damaged"]
