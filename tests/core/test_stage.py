import pytest
from support.documents import document, ledger, metrics, write_shards
from support.jobs import drop_short

from corpusmill.core import Params, Record, Stage, read_folder


def test_a_stage_accounts_for_every_record(workspace, capsys):
    write_shards("in", [document("a", "short"), document("b", "long enough"), document("c", "tiny")])
    (workspace / "out").mkdir()
    (workspace / "out/left-behind.jsonl").write_text("{}")
    with Stage("trim", Params) as stage:
        stage.map(drop_short, "in", "out", arguments=(6,))
    assert [record.source for record in read_folder("out", Record)] == ["b"]
    assert {source: row.detail for source, row in ledger("trim").items()} == {"a": {"value": 5}, "c": {"value": 4}}
    assert metrics("trim") == {"in": 3, "kept": 1, "dropped": 2, "kept_share": 0.3333, "reasons": {"too_short": 2}}
    assert capsys.readouterr().err == "trim: 3 in, 1 kept, 2 dropped (too_short 2)\n"


def test_a_wrong_param_ends_the_stage_with_one_line(workspace, capsys):
    (workspace / "params.yaml").write_text("trim: {limit: 1}")
    with pytest.raises(SystemExit) as stop, Stage("trim", Params):
        pass
    assert stop.value.code == 2
    assert capsys.readouterr().err == "trim: params.yaml: trim.limit is not a param\n"


def test_stale_fingerprints_stop_a_stage(workspace, capsys):
    (workspace / ".corpusmill/code").mkdir(parents=True)
    with pytest.raises(SystemExit), Stage("trim", Params):
        pass
    assert "corpusmill upgrade" in capsys.readouterr().err


def test_no_output_is_left_empty_for_dvc_to_warn_of(workspace):
    write_shards("in", [document("a", "long enough")])
    with Stage("trim", Params) as stage:
        stage.map(drop_short, "in", "out", arguments=(6,))
    assert [path.name for path in (workspace / "data/ledger/trim").iterdir()] == [".keep"]
    assert not (workspace / "out/.keep").exists()
