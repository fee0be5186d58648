import multiprocessing
import os
import sys

import pytest
from support.jobs import crash_once, misbehave, process_id, shout, was_loaded

from corpusmill.core import CorpusmillError, Executor, Failure, UsageError
from corpusmill.core.errors import one_line_errors


@pytest.fixture(params=["1", "2"], autouse=True)
def workers(request, monkeypatch):
    monkeypatch.setenv("CORPUSMILL_WORKERS", request.param)


@pytest.fixture
def run(tmp_path):
    """Shouts three files, and gives the results with the files that were really worked on."""
    files = [tmp_path / name for name in "abc"]
    for file in files:
        file.write_text(file.name)

    def once():
        log = tmp_path / "log"
        log.write_text("")
        executor = Executor(tmp_path / "cache", "test")
        results = list(executor.run(shout, [(file, str(log)) for file in files]))
        executor.cache.prune()
        return results, sorted(log.read_text().split())

    return once


def test_only_a_changed_input_is_worked_on_again(run, tmp_path):
    assert run() == (["A", "B", "C"], ["a", "b", "c"])
    assert run() == (["A", "B", "C"], [])
    (tmp_path / "b").write_text("new")
    assert run() == (["A", "NEW", "C"], ["b"])
    assert len(list((tmp_path / "cache").glob("[!.]*"))) == 3


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-3], lambda data: data[:-5] + b"?" + data[-4:]]
)
def test_a_damaged_entry_is_made_again(run, tmp_path, damage):
    run()
    entry = next((tmp_path / "cache").glob("[!.]*"))
    entry.write_bytes(damage(entry.read_bytes()))
    results, redone = run()
    assert (results, len(redone)) == (["A", "B", "C"], 1)


def test_a_crash_or_a_hang_costs_its_own_job(tmp_path):
    results = Executor(tmp_path, "test").attempt(misbehave, [("a",), ("crash",), ("hang",), ("b",)], seconds=1.5)
    assert list(results) == ["a", Failure("crashed"), Failure("timeout"), "b"]


def test_a_worker_that_dies_once_is_replaced(tmp_path):
    assert list(Executor(tmp_path, "test").attempt(crash_once, [(str(tmp_path / "flag"),)], 60)) == ["done"]


def test_the_smallest_job_that_is_not_cached_can_run_before_the_workers_start(tmp_path, monkeypatch):
    def ran_here(*sizes):
        for size in sizes:
            (tmp_path / str(size)).write_bytes(bytes(size))
        jobs = [(tmp_path / str(size),) for size in sizes]
        results = Executor(tmp_path / "cache", "test").run(process_id, jobs, first_here=True)
        return [result == os.getpid() for result in results]

    monkeypatch.setenv("CORPUSMILL_WORKERS", "2")
    assert ran_here(3, 1, 2) == [False, True, False]
    assert ran_here(2, 5, 4, 6) == [False, False, True, False]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_workers_start_with_what_the_stage_loaded_whatever_pythons_default(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "loaded_by_the_stage", os)
    default = multiprocessing.get_start_method()
    multiprocessing.set_start_method("forkserver", force=True)  # as from Python 3.14
    try:
        assert list(Executor(tmp_path, "test").attempt(was_loaded, [("loaded_by_the_stage",)], 60)) == [True]
    finally:
        multiprocessing.set_start_method(default, force=True)


def test_a_users_error_reaches_the_stage(tmp_path):
    with pytest.raises(CorpusmillError, match=r"^refused"):
        list(Executor(tmp_path, "test").run(misbehave, [("a",), ("refuse",)]))


def test_a_job_that_runs_out_of_memory_gets_one_line(tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"), one_line_errors("test"):
        list(Executor(tmp_path, "test").run(misbehave, [("a",), ("swell",)]))
    assert capsys.readouterr().err == "test: out of memory: lower CORPUSMILL_WORKERS; finished work is kept\n"


def test_a_wrong_worker_count_is_named(run, monkeypatch):
    monkeypatch.setenv("CORPUSMILL_WORKERS", "many")
    with pytest.raises(UsageError, match="CORPUSMILL_WORKERS"):
        run()
