"""Stops and second runs, at chosen statements of a real SQLite store."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from corpusmill.tracking.store import uninterrupted

# Sends itself the signal in argv[2] once a statement that starts with argv[1] has run.
STAGE = """
import signal, sys
from sqlalchemy import Engine, event
from corpusmill.core.errors import one_line_errors
from corpusmill.tracking import open_run

stops = [int(number) for number in sys.argv[2:]]

@event.listens_for(Engine, "after_cursor_execute")
def stop(connection, cursor, statement, *_):
    if stops and statement.strip().startswith(sys.argv[1]):
        signal.raise_signal(stops.pop())

signal.signal(signal.SIGTERM, signal.default_int_handler)
with one_line_errors("track"), open_run("one", {}) as run:
    run.log_params({"size": 1})
    run.log_metrics({"loss": 0.5})
"""


def start(folder, *stop, **settings):
    environment = {name: value for name, value in os.environ.items() if name != "MLFLOW_TRACKING_URI"} | settings
    words = [sys.executable, "-c", STAGE, *map(str, stop)]
    return subprocess.Popen(words, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True)


def outcome(stage):
    printed = stage.communicate()[1]
    return stage.returncode, printed


def column(store, query):
    with closing(sqlite3.connect(store)) as database:
        return [row[0] for row in database.execute(query)]


def statuses(store):
    return column(store, "SELECT status FROM runs ORDER BY start_time")


@pytest.fixture(scope="module")
def used_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("used")
    assert outcome(start(folder)) == (0, "")
    return folder / "mlflow.db"


@pytest.mark.parametrize(
    ("statement", "stop", "store", "settings"),
    [
        ("ALTER TABLE", signal.SIGKILL, "mlflow.db", {}),
        ("CREATE TABLE datasets", signal.SIGINT, "kept/runs.db", {"MLFLOW_TRACKING_URI": "sqlite:///kept/runs.db"}),
    ],
)
def test_a_stop_while_the_store_is_made_leaves_none(tmp_path, statement, stop, store, settings):
    assert outcome(start(tmp_path, statement, stop.value, **settings))[0] in (130, -stop)
    assert not (tmp_path / store).exists()
    assert outcome(start(tmp_path, **settings)) == (0, "")
    assert statuses(tmp_path / store) == ["FINISHED"]
    assert not list(tmp_path.rglob("*partial*"))


def test_two_first_runs_share_one_store(tmp_path):
    assert [outcome(stage) for stage in [start(tmp_path), start(tmp_path)]] == [(0, ""), (0, "")]
    assert statuses(tmp_path / "mlflow.db") == ["FINISHED", "FINISHED"]


@pytest.mark.parametrize(
    ("statement", "stop", "losses"),
    [("INSERT INTO runs", signal.SIGINT, 1), ("INSERT INTO metrics", signal.SIGTERM, 2)],
)
def test_an_interrupt_within_a_write_lets_it_end_and_marks_the_run(tmp_path, used_store, statement, stop, losses):
    store = shutil.copy(used_store, tmp_path)
    assert outcome(start(tmp_path, statement, stop.value)) == (130, "track: interrupted; finished work is kept\n")
    assert statuses(store) == ["FINISHED", "KILLED"]
    assert column(store, "SELECT value FROM metrics") == [0.5] * losses


def test_a_second_interrupt_does_not_wait():
    reached = []

    @uninterrupted()
    def write():
        for count in (1, 2):
            signal.raise_signal(signal.SIGINT)
            reached.append(count)

    with pytest.raises(KeyboardInterrupt):
        write()
    assert reached == [1]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_damaged_store_is_named_and_left_as_it_is(tmp_path, used_store):
    store = shutil.copy(used_store, tmp_path)
    column(store, "DROP TABLE alembic_version")
    column(store, "DROP TABLE datasets")
    code, printed = outcome(start(tmp_path))
    assert (code, printed.count("\n")) == (1, 1)
    assert "check mlflow.db: (sqlite3.OperationalError)" in printed
    assert statuses(store) == ["FINISHED"]


def test_a_write_that_the_store_refuses_gets_its_cause(tmp_path, used_store):
    store = shutil.copy(used_store, tmp_path)
    column(store, "CREATE TRIGGER full BEFORE INSERT ON runs BEGIN SELECT RAISE(ABORT, 'the disk is full'); END")
    code, printed = outcome(start(tmp_path))
    assert code == 1
    assert printed.endswith("check mlflow.db: (sqlite3.IntegrityError) the disk is full\n")
