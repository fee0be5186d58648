import json
import os
import signal
import subprocess
import sys

import pytest
from filelock import FileLock

from corpusmill.core import CorpusmillError
from corpusmill.train.curve import Curve
from corpusmill.train.launcher import COMMAND, failure, launch
from corpusmill.train.workbench import Workbench

UNKNOWN = "ValueError: Some keys are not used by the HfArgumentParser: ['flash_attn2']"
RELAYED = [
    "[rank1]: torch.OutOfMemoryError: CUDA out of memory.",
    "subprocess.CalledProcessError: Command 'torchrun' returned non-zero exit status 1.",
]
# As for several GPUs: the command starts torchrun, which starts a worker in a session of its own.
THREE_DEEP = """
import signal, subprocess, sys, time
from filelock import FileLock

if len(sys.argv) < 5:
    subprocess.run([sys.executable, *sys.argv, "child"], start_new_session=True)
else:
    signal.signal(signal.SIGTERM, {on_sigterm})
    with FileLock("gpu.lock"):
        print("training")
        time.sleep(20)
        open("finished", "w")
"""
KILLS_ITS_STAGE = """
import os, signal, time

os.kill(os.getppid(), signal.SIGKILL)
while not os.path.exists("go on"):
    time.sleep(0.01)
time.sleep(0.2)
open("finished", "w")
"""
STAGE = """
from corpusmill.train.launcher import launch
from corpusmill.train.workbench import Workbench

(folder := Workbench("x").folder / "step").mkdir()
launch("train", {}, folder, "train.runs.x[0]", print)
"""


def install_command(folder, monkeypatch, script):
    (folder / COMMAND).write_text(f"#!{sys.executable}{script}")
    (folder / COMMAND).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


@pytest.mark.parametrize(
    ("code", "lines", "cause", "exit_code"),
    [
        (1, ["Traceback", UNKNOWN, ""], "does not know: 'flash_attn2'", 2),
        (1, RELAYED, "CUDA out of memory", 1),
        (-9, ["loading"], "SIGKILL, as happens when memory runs out", 1),
        (3, [], "exit code 3", 1),
    ],
)
def test_a_failure_is_one_line_with_its_cause(code, lines, cause, exit_code):
    error = failure("train.runs.x[0]", code, lines, "train.log")
    assert cause in str(error)
    assert "\n" not in str(error)
    assert error.exit_code == exit_code


def test_the_curve_waits_for_whole_lines_and_stops_a_diverged_run(tmp_path):
    log, seen = tmp_path / "trainer_log.jsonl", []
    lines = "".join(
        json.dumps({"current_steps": update, "total_steps": 2, "remaining_time": "0:00:00", "loss": loss}) + "\n"
        for update, loss in ((1, 2.5), (2, float("nan")))
    )
    curve = Curve(tmp_path, "2-sft", 10, seen.append)
    log.write_text(lines[:-5])
    curve.catch_up()
    assert [(point["update"], point["loss"]) for point in seen] == [(11, 2.5)]
    log.write_text(lines)
    with pytest.raises(CorpusmillError, match="diverged at update 2"):
        curve.catch_up()


def test_the_curve_loses_no_line_that_is_written_while_it_reads(tmp_path):
    entry = {"total_steps": 500, "remaining_time": "0:00:00", "loss": 1.0}
    (tmp_path / "lines").write_text("".join(json.dumps(entry | {"current_steps": n}) + "\n" for n in range(500)))
    curve = Curve(tmp_path, "1-pt", 0, lambda _: None)
    with subprocess.Popen(["dd", "if=lines", "of=trainer_log.jsonl", "bs=3"], cwd=tmp_path) as writer:
        while writer.poll() is None:
            curve.catch_up()
    curve.catch_up()
    assert [point["update"] for point in curve.points] == list(range(500))


@pytest.mark.parametrize("on_sigterm", ["lambda *_: sys.exit(time.sleep(0.2))", "signal.SIG_IGN"])
def test_no_worker_outlives_an_interruption(workspace, monkeypatch, on_sigterm):
    install_command(workspace, monkeypatch, THREE_DEEP.format(on_sigterm=on_sigterm))
    monkeypatch.setattr("corpusmill.train.processes._GRACE_SECONDS", 1)

    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        launch("train", {}, workspace, "train.runs.x[0]", interrupt)
    with FileLock("gpu.lock", timeout=0):
        assert not (workspace / "finished").exists()


def test_the_next_run_waits_for_a_trainer_that_outlived_its_stage(workspace, monkeypatch):
    install_command(workspace, monkeypatch, KILLS_ITS_STAGE)
    monkeypatch.setattr("corpusmill.core.exclusive.say", lambda _: (workspace / "go on").touch())
    assert subprocess.run([sys.executable, "-c", STAGE], check=False).returncode == -signal.SIGKILL
    try:
        Workbench("x")
        assert (workspace / "finished").exists()
    finally:
        (workspace / "go on").touch()
