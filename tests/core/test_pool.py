"""A worker's death, whenever it comes, costs one call at most."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest
from support.jobs import litter, misbehave, note_process

from corpusmill.core.pool import Pool

TESTS = Path(__file__).parents[1]


class Deadly:
    """Ends the worker that unpickles it, which has then taken a call but not begun it."""

    def __reduce__(self):
        return os._exit, (3,)


@pytest.fixture(autouse=True)
def no_worker_is_left():
    before = set(multiprocessing.active_children())
    yield
    assert set(multiprocessing.active_children()) <= before


def outcomes(function, calls, size=2, seconds=30):
    with closing(Pool(function, size, seconds)) as pool:
        return [outcome for _, outcome in sorted(pool.outcomes(calls))]


def test_a_worker_that_dies_as_it_takes_a_call_holds_up_no_other():
    assert outcomes(misbehave, [("a",), (Deadly(),), ("b",), ("c",)]) == ["done", "crashed", "done", "done"]


def test_a_worker_that_died_while_idle_is_replaced(tmp_path):
    with closing(Pool(note_process, 1, 30)) as pool:
        running = pool.outcomes((tmp_path, name) for name in "abc")
        assert next(running) == (0, "done")
        os.kill(int((tmp_path / "a").read_text()), signal.SIGKILL)
        assert list(running) == [(1, "crashed"), (2, "done")]


@pytest.mark.parametrize("seed", range(3))
def test_random_kills_cost_a_call_each_at_most(tmp_path, seed):
    rng, before, kills, ended = random.Random(seed), set(multiprocessing.active_children()), 0, {}
    with closing(Pool(note_process, 3, 30)) as pool:
        for number, outcome in pool.outcomes((tmp_path, number) for number in range(300)):
            assert ended.setdefault(number, outcome) in ("done", "crashed")
            workers = [worker for worker in multiprocessing.active_children() if worker not in before]
            if workers and rng.random() < 0.1:
                rng.choice(workers).kill()
                kills += 1
    assert sorted(ended) == list(range(300))
    assert 0 < list(ended.values()).count("crashed") <= kills
    assert all((tmp_path / str(number)).exists() for number, outcome in ended.items() if outcome == "done")


def test_workers_are_reused_and_are_no_more_than_were_asked_for(tmp_path):
    assert outcomes(note_process, [(tmp_path, number) for number in range(20)], 3, 10**9) == ["done"] * 20
    assert len({file.read_text() for file in tmp_path.iterdir()}) == 3


def test_each_call_has_its_own_time(tmp_path):
    calls = [(tmp_path, number, seconds) for number, seconds in enumerate([0.8, 0.8, 0.8, 60, 0])]
    assert outcomes(note_process, calls, 1, 2) == ["done", "done", "done", "timeout", "done"]


def test_a_bug_ends_the_other_calls_and_says_where_it_was(tmp_path):
    with pytest.raises(TypeError) as caught:
        outcomes(note_process, [(tmp_path, "a", 600), (tmp_path, "b", "no number")], seconds=None)
    assert "time.sleep(seconds)" in caught.value.__notes__[0]


def test_it_works_where_workers_are_not_forked(monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda method=None: spawn)
    assert outcomes(misbehave, [("a",), ("crash",), ("b",)]) == ["done", "crashed", "done"]


def test_the_workers_of_a_killed_stage_end_quietly_after_their_calls(tmp_path):
    script = (
        "import sys, pathlib; from corpusmill.core.pool import Pool; from support.jobs import note_process;"
        "list(Pool(note_process, 2, None).outcomes((pathlib.Path(sys.argv[1]), n, 0.2) for n in range(1000)))"
    )
    stage = subprocess.Popen([sys.executable, "-c", script, tmp_path], cwd=TESTS, stderr=subprocess.PIPE)
    while not (tmp_path / "1").exists() and stage.poll() is None:
        time.sleep(0.01)
    stage.kill()
    assert stage.communicate(timeout=30)[1] == b""  # the pipe closes once every worker has ended


def test_what_a_killed_worker_left_in_the_temporary_folder_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert outcomes(litter, [("crash",), ("hang",)], seconds=0.5) == ["crashed", "timeout"]
    assert list(tmp_path.iterdir()) == []
