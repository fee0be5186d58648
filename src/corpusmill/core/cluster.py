"""Running jobs on a Ray cluster whose nodes all see the project at the same path."""

import faulthandler
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from corpusmill.core.errors import CorpusmillError, missing_extra
from corpusmill.core.fingerprint import code_digest
from corpusmill.core.progress import progress
from corpusmill.core.project import stop_calls_home
from corpusmill.core.workers import Batch, Failure, Job, run_job

_QUEUED_PER_CPU = 4  # enough to keep every worker busy; Ray slows down under a long queue


def run_on_ray(batch: Batch, is_retry: bool) -> dict[Path, Failure]:
    outcomes = progress(_outcomes(_connect(), batch, is_retry), batch.label, len(batch.jobs))
    return {entry: failure for entry, failure in outcomes if failure}


def _connect() -> Any:
    """Join a cluster that is running. None is ever started from here."""
    import logging

    try:
        import ray
    except ImportError:
        raise missing_extra("CORPUSMILL_EXECUTOR=ray", "ray") from None
    if not ray.is_initialized():
        address = os.environ.get("RAY_ADDRESS", "auto")
        try:
            ray.init("auto" if address == "local" else address, logging_level=logging.ERROR, log_to_driver=False)
        except ConnectionError:
            raise CorpusmillError(
                f"no Ray cluster answers at {address}: start one and set RAY_ADDRESS, or unset CORPUSMILL_EXECUTOR"
            ) from None
    return ray


def _outcomes(ray: Any, batch: Batch, is_retry: bool) -> Iterator[tuple[Path, Failure | None]]:
    task = ray.remote(max_retries=0)(_run_on_node)
    setting = os.getcwd(), code_digest(batch.function.__module__), batch.seconds
    waiting = iter(batch.jobs.items())
    running: dict[Any, Path] = {}
    room = 1 if is_retry else _QUEUED_PER_CPU * max(1, int(ray.cluster_resources().get("CPU", 0)))
    while True:
        for entry, job in islice(waiting, room - len(running)):
            running[task.remote(batch.function, job, entry, *setting)] = entry
        if not running:
            return
        (done,), _ = ray.wait(list(running))
        entry = running.pop(done)
        try:
            ray.get(done)
        except ray.exceptions.RayTaskError as error:
            raise error.cause from None
        except ray.exceptions.RayError:
            alarm = _alarm_file(entry)
            yield entry, Failure("timeout" if alarm.exists() and alarm.stat().st_size else "crashed")
        else:
            yield entry, None


def _alarm_file(entry: Path) -> Path:
    return entry.with_suffix(".alarm")


def _run_on_node(
    function: Callable[..., object], job: Job, entry: Path, project: str, code: str, seconds: float | None
) -> None:
    stop_calls_home()
    if not os.path.isdir(project):
        raise CorpusmillError(f"a Ray node cannot see {project}: mount the project at the same path on every node")
    if code_digest(function.__module__) != code:
        raise CorpusmillError("a Ray node has other code or libraries: install the same versions on every node")
    os.chdir(project)
    if seconds is None:
        run_job(function, job, entry)
        return
    # This watchdog ends even a job that is stuck in C, and what it writes tells a time-out from a crash.
    entry.parent.mkdir(parents=True, exist_ok=True)
    with _alarm_file(entry).open("w") as alarm:
        faulthandler.dump_traceback_later(seconds, exit=True, file=alarm)
        try:
            run_job(function, job, entry)
        finally:
            faulthandler.cancel_dump_traceback_later()
            _alarm_file(entry).unlink()
