"""Throw-away projects for the benchmarks, and what a command costs in them."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from corpusmill.core.project import DATA_STAGES

RUNS = 3  # other work on a machine only ever adds time, so the least of several runs counts


class Cost(NamedTuple):
    cpu: float  # seconds, with all child processes
    wall: float
    peak_mb: float  # of the largest process


def cost(words: list[str], folder: Path, **settings: str) -> Cost:
    environment = os.environ | settings
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        process = subprocess.Popen(words, cwd=folder, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{output.read().decode()[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1000)


def run_stage(project: Path, stage: str, **settings: str) -> Cost:
    return cost([sys.executable, "-P", f"stages/{stage}.py"], project, **settings)


def run_stages(project: Path, **settings: str) -> dict[str, Cost]:
    """Each data stage's script in turn, without DVC."""
    os.sync()  # or this run would pay for writing out the last one's files
    return {stage: run_stage(project, stage, **settings) for stage in DATA_STAGES}


def files_in(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if path.is_file())


def megabytes(files: list[Path]) -> float:
    return sum(path.stat().st_size for path in files) / 1e6


def write_records(path: Path, texts: Iterator[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)


@contextmanager
def new_project(folder: Path, files: list[Path]) -> Iterator[Path]:
    """A project whose data/raw holds `files`, each at its path below `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        cost(["corpusmill", "init", "."], project)
        for file in files:
            target = project / "data/raw" / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        yield project
