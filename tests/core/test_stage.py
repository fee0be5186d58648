import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.documents import document, ledger, metrics, write_shards
from support.jobs import drop_short
from support.projects import Project

from corpusmill.core import Made, Output, Params, Record, Stage, list_shards, read_folder
from corpusmill.core.ids import digest_file
from corpusmill.core.outputs import LARGE_BYTES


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


def stamp_long(records):
    output = Output()
    for record in records:
        record.metadata["blocks"] = [block.text for block in record.blocks()]
        output.rows.append(record) if record.source != "b" else output.drop(record, "second")
    return output


def test_sealed_records_give_the_bytes_that_open_ones_give(workspace):
    write_shards("in", [document("a", '# 标题\n\n"引号" \\ 😀'), document("b", "two"), document("c", "- x\n- y")])
    written = []
    for sealed in (False, True):
        with Stage("stamp", Params) as stage:
            stage.map(stamp_long, "in", "out", arguments=(), sealed=sealed)
        written.append(([shard.read_bytes() for shard in list_shards("out")], ledger("stamp"), metrics("stamp")))
    assert written[0] == written[1]
    assert metrics("stamp")["kept"] == 2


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


def trim(limit=6):
    with Stage("trim", Params) as stage:
        stage.map(drop_short, "in", "out", arguments=(limit,))
    (shard,) = list_shards("out")
    return shard


def run_another_stage():
    with Stage("next", Params):
        pass


@pytest.fixture
def large_shard(workspace):
    write_shards("in", [document("a", "长" * LARGE_BYTES)])
    return trim()


def test_an_unchanged_output_comes_back_as_the_same_file(large_shard):
    before = large_shard.stat()
    assert before.st_nlink == 1  # or DVC would copy it
    run_another_stage()
    large_shard.unlink()
    after = trim().stat()
    assert (after.st_ino, after.st_mtime_ns, after.st_nlink) == (before.st_ino, before.st_mtime_ns, 1)


def test_an_output_edited_in_place_is_not_reused(large_shard):
    right, status = large_shard.read_bytes(), large_shard.stat()
    run_another_stage()
    large_shard.write_bytes(right.replace("长".encode(), "短".encode()))
    os.utime(large_shard, ns=(status.st_atime_ns, status.st_mtime_ns))  # as damage on the disk would leave it
    assert trim().read_bytes() == right


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"rot")])
def test_an_output_whose_cached_copy_is_lost_is_made_again(large_shard, workspace, damage):
    right = large_shard.read_bytes()
    large_shard.unlink()
    damage(next(workspace.rglob("*.copy")))
    assert trim().read_bytes() == right


def results():
    """A job that runs again writes its result to a new file."""
    return {path: path.stat().st_mtime_ns for path in Path(".corpusmill/cache/jobs/trim").glob("[!.]*")}


def test_a_linked_output_takes_no_room_in_the_cache(large_shard, workspace):
    run_another_stage()
    assert not list(workspace.rglob("*.copy"))
    assert next(workspace.rglob("*.spare")).samefile(large_shard)
    assert int(next(workspace.rglob("trim/.size")).read_bytes()) < 1000


@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize("fate", ["kept", "deleted", "replaced"])
def test_no_job_runs_again_whatever_became_of_its_output(large_shard, is_linked, fate):
    right, before = large_shard.read_bytes(), results()
    if is_linked:
        run_another_stage()
    for is_followed in (True, False):
        if fate != "kept":
            large_shard.unlink()
        if fate == "replaced":
            large_shard.write_bytes(right[::-1])
            os.utime(large_shard, ns=(1, 1))
        if is_followed:
            run_another_stage()
        assert (trim().read_bytes(), results()) == (right, before)
        if is_linked:
            run_another_stage()


def test_the_copy_stays_where_there_are_no_links(large_shard, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    right, before = large_shard.read_bytes(), results()
    for _ in range(2):
        run_another_stage()
        large_shard.unlink()
        assert (trim().read_bytes(), results()) == (right, before)


def test_an_output_with_no_link_and_no_copy_comes_from_dvcs_cache(large_shard, workspace):
    project = Project(workspace)
    project.run("dvc", "init", "--no-scm")
    project.write("dvc.yaml", "stages: {trim: {cmd: trim, outs: [out]}}")
    project.run("dvc", "commit", "--force")
    right, before = large_shard.read_bytes(), results()
    large_shard.unlink()
    next(workspace.rglob("*.copy")).unlink()
    assert (trim().read_bytes(), results()) == (right, before)


def draft_letters(letter: str) -> Made[int]:
    return Made({}, 1, drafts=[letter.encode() * 9, b""])


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"rot")])
def test_a_draft_is_read_in_the_cache_made_again_if_lost_and_deleted_once_unused(workspace, damage):
    def drafts(letter):
        with Stage("draft", Params) as stage:
            ((paths, _),) = stage.draft(draft_letters, [(letter,)])
            return {path: path.read_bytes() for path in paths}

    Path("params.yaml").write_text("draft: {}")
    first = drafts("a")
    assert list(first.values()) == [b"a" * 9, b""]
    damage(next(iter(first)))
    assert drafts("a") == first
    assert drafts("b").keys() == set(workspace.rglob("*.draft"))


def test_the_spare_of_an_output_that_is_no_longer_made_goes(large_shard, workspace):
    run_another_stage()
    with Stage("trim", Params) as stage:
        stage.map(drop_short, "in", "out", arguments=(10 * LARGE_BYTES,))
    assert not list(workspace.rglob("*.spare"))


def test_all_stages_share_the_cache_limit(workspace, monkeypatch, capsys):
    noise = random.Random(0)
    write_shards("in", [document(str(number), noise.randbytes(50_000).hex()) for number in range(40)])
    sizes = []
    for limit in ("1", "0.002"):
        monkeypatch.setenv("CORPUSMILL_CACHE_GB", limit)
        shutil.rmtree(workspace / ".corpusmill", ignore_errors=True)
        for name in ("first", "second"):
            with Stage(name, Params) as stage:
                stage.map(drop_short, "in", name, arguments=(6,))
        sizes.append(sum(path.stat().st_size for path in workspace.rglob("*.copy")))
        assert list(read_folder("second", Record)) == list(read_folder("in", Record))
    assert sizes[0] > 2e6 >= sizes[1] > 0
    assert "the cache is full" in capsys.readouterr().err


@pytest.mark.parametrize("limit", ["10GB", "-1", "nan"])
def test_a_wrong_cache_limit_is_named(workspace, monkeypatch, capsys, limit):
    monkeypatch.setenv("CORPUSMILL_CACHE_GB", limit)
    with pytest.raises(SystemExit):
        run_another_stage()
    assert "CORPUSMILL_CACHE_GB must be a number" in capsys.readouterr().err


def test_an_earlier_stages_output_is_read_for_a_key_only_once_it_has_changed(large_shard, monkeypatch):
    def follow():
        with Stage("next", Params) as stage:
            stage.map(drop_short, "out", "later", arguments=(6,))
        return Path("later", large_shard.name).read_bytes()

    right, read = follow(), []
    monkeypatch.setattr("corpusmill.core.outputs.digest_file", lambda path: read.append(str(path)) or digest_file(path))
    assert follow() == right
    assert str(large_shard) not in read
    edited = right.replace("长".encode(), "短".encode())
    large_shard.write_bytes(edited)
    assert follow() == edited


@pytest.mark.parametrize("name", ["trim", "trim/small"])
def test_a_second_run_of_a_stage_waits_for_the_first(workspace, name):
    script = f"from corpusmill.core import Params, Stage\nwith Stage({name!r}, Params): print('began')"
    with Stage(name, Params):
        second = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert second.stderr.readline().decode() == f"{name}: waiting for another run of this stage to end\n"
        assert second.poll() is None
    assert second.communicate()[0] == b"began\n"
