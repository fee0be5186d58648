"""Runs `llamafactory-cli`, keeps its output in a log, and turns a failure into one line."""

import os
import re
import shutil
import signal
import subprocess
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from io import FileIO
from pathlib import Path
from typing import Any

import yaml

from corpusmill.core import CorpusmillError, UsageError, missing_extra
from corpusmill.core.exclusive import locked
from corpusmill.train.processes import stop_with_descendants

COMMAND = "llamafactory-cli"

_LINES_KEPT = 400
_EXCEPTION = re.compile(r"(?:\[rank\d+\]: )?((?:\w+\.)*\w*(?:Error|Exception): .+)")
_ONLY_RELAYS = ("ChildFailedError", "CalledProcessError")  # torchrun's, after the worker's own
_UNKNOWN_KEYS = re.compile(r"not used by the HfArgumentParser: \[(.*)\]")


def require_llamafactory() -> None:
    if not shutil.which(COMMAND):
        raise missing_extra(f"{COMMAND} is not on PATH, and training", "train")


def share_the_cores() -> None:
    """Call before PyTorch loads. Its idle threads spin, which on a busy machine makes it ten times slower."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def launch(verb: str, config: dict[str, Any], folder: Path, what: str, on_output: Callable[[], None]) -> None:
    """Run `llamafactory-cli <verb>`, with its config and log in `folder`. `on_output` is called as it prints."""
    config_file, log_file = folder / f"{verb}.yaml", folder / f"{verb}.log"
    config_file.write_text(yaml.safe_dump(config, allow_unicode=True), "utf-8")
    share_the_cores()
    environment = os.environ | {
        "PYTHONUNBUFFERED": "1",
        "PYTHONHASHSEED": "0",  # an adapter's config lists its layers in the order of a set
        "HF_DATASETS_CACHE": str(folder / "data" / "cache"),  # or each dataset version stays in the home folder
    }
    last_lines: deque[str] = deque(maxlen=_LINES_KEPT)
    # The path is relative, because for several GPUs LLaMA-Factory splits its command line at spaces.
    words = [COMMAND, verb, os.path.relpath(config_file)]
    with (
        _locked(log_file) as log,
        subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            pass_fds=[log.fileno()],  # so the lock lasts as long as the command, even if this process is killed
        ) as process,
    ):
        assert process.stdout is not None
        try:
            for line in process.stdout:
                log.write(line)
                last_lines.append(line.decode(errors="replace").strip())
                on_output()
            process.wait()
        finally:
            stop_with_descendants(process)
    if process.returncode:
        raise failure(what, process.returncode, last_lines, os.path.relpath(log_file))
    on_output()


def wait_for_earlier_launches(folders: Iterable[Path]) -> None:
    """A command that outlived a killed stage may still be writing in its folder."""
    for folder in folders:
        for log_file in folder.glob("*.log"):
            with _locked(log_file):
                pass


def _locked(log_file: Path) -> AbstractContextManager[FileIO]:
    return locked(log_file, f"train: waiting for the {COMMAND} of a killed run to end", inherited=True)


def failure(what: str, code: int, lines: Iterable[str], log: str) -> CorpusmillError:
    lines = [line for line in lines if line]
    raised = [found[1] for line in lines if (found := _EXCEPTION.fullmatch(line))]
    causes = [cause for cause in raised if not cause.partition(":")[0].endswith(_ONLY_RELAYS)]
    if code < 0:
        hint = ", as happens when memory runs out" if code == -signal.SIGKILL else ""
        cause = f"it was ended by {signal.Signals(-code).name}{hint}"
    else:
        cause = (causes or lines or [f"exit code {code}"])[-1][:400]
    if unknown := _UNKNOWN_KEYS.search(cause):
        return UsageError(f"params.yaml: {what} has keys that LLaMA-Factory does not know: {unknown[1]}")
    return CorpusmillError(f"LLaMA-Factory failed in {what}: {cause} (the whole log is {log})")
