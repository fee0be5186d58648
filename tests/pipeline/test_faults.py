"""Whatever stops a run, the next one gives the right bytes."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support.building import STAGES, build, differences, outputs


@pytest.fixture
def cold(project, monkeypatch):
    monkeypatch.delenv("DVC_ROOT", raising=False)
    shutil.rmtree(project.path / ".corpusmill/cache")
    return project


def as_in_a_terminal():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs inherit an ignored Ctrl-C


def start(project, stage, *prefix):
    words = [*prefix, sys.executable, "-P", f"stages/{stage}.py"]
    return subprocess.Popen(words, cwd=project.path, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal)


def entries(project, stage="*"):
    return sorted(project.path.glob(f".corpusmill/cache/jobs/{stage}/[!.]*"))


def wait_for_first_entry(project, stage, process):
    while not entries(project, stage) and process.poll() is None:
        time.sleep(0.002)


def test_a_kill_in_any_stage_loses_no_finished_work(cold, built_sample):
    for stage in STAGES:
        process = start(cold, stage)
        wait_for_first_entry(cold, stage, process)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        finished = {entry: entry.stat().st_ino for entry in entries(cold, stage)}
        build(cold, [stage])
        assert any(entry.stat().st_ino == inode for entry, inode in finished.items()), stage
    assert differences(outputs(cold), outputs(built_sample)) == []


def test_ctrl_c_gets_one_line(cold, built_sample):
    process = start(cold, "clean")
    wait_for_first_entry(cold, "clean", process)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1] == "clean: interrupted; finished work is kept\n"
    assert differences(build(cold, ["clean"]), outputs(built_sample)) == []


@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs prlimit")
@pytest.mark.parametrize("stage", ["clean", "chunk"])
def test_a_write_that_fails_gets_one_line(cold, built_sample, stage):
    process = start(cold, stage, "prlimit", "--fsize=2000", "env", "PYTHONDONTWRITEBYTECODE=1")
    assert process.communicate()[1] == f"{stage}: [Errno 27] File too large\n"
    assert differences(build(cold, [stage]), outputs(built_sample)) == []


@pytest.mark.parametrize(
    ("name", "error"), [("dvc.lock", "dvc.lock' is invalid"), (".dvc/tmp/rwlock", "RWLock-file '.dvc/tmp/rwlock'")]
)
def test_a_lock_that_dvc_left_half_written_costs_no_work_once_deleted(project, built_sample, monkeypatch, name, error):
    monkeypatch.delenv("DVC_ROOT", raising=False)
    build(project, ["clean"])  # its jobs name the project's folder, and this is a copy
    lock = project.path / name
    lock.write_bytes(lock.read_bytes()[:4096] + b"\n  s")
    assert error in project.run("dvc", "repro", "chunk", code=255).stderr
    finished = {entry: entry.stat().st_mtime_ns for entry in entries(project)}
    lock.unlink()
    project.repro("chunk")
    assert {entry: entry.stat().st_mtime_ns for entry in entries(project)} == finished
    assert differences(outputs(project), outputs(built_sample)) == []


def test_damaged_cache_entries_are_made_again(project, built_sample, monkeypatch):
    monkeypatch.delenv("DVC_ROOT", raising=False)
    rng = random.Random(0)
    for entry in sorted(project.path.glob(".corpusmill/cache/jobs/*/*")):
        content = bytearray(entry.read_bytes())
        content[len(content) // 2] ^= 0xFF
        entry.write_bytes(rng.choice([content, content[: len(content) // 2], b""]))
    assert differences(build(project), outputs(built_sample)) == []


def test_two_runs_at_once_do_not_corrupt_each_other(cold, built_sample):
    processes = [start(cold, "clean") for _ in range(2)]
    for process in processes:
        assert process.wait() == 0, process.communicate()[1]
    assert differences(outputs(cold), outputs(built_sample)) == []
