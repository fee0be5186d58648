"""Worker processes that may be killed at any moment, at the cost of one call.

Each has a pipe of its own. In a library's pool they share one queue, and a worker that dies while it holds the queue's
lock hangs all the others (Pebble), or any death fails every call (`ProcessPoolExecutor`).
"""

import math
import multiprocessing
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Literal

Outcome = Literal["done", "crashed", "timeout"]

_LONGEST_WAIT = 3600.0  # seconds; the system refuses a wait of weeks


def _serve(function: Callable[..., None], pipe: Connection, other_end: Connection, scratch: str) -> None:
    tempfile.tempdir = scratch  # a worker that is killed cannot clear up, and its files may hold unmasked text
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the stage ends its workers itself
    other_end.close()  # or this would wait for ever once the stage was killed
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_error_of(function, pipe.recv()))


def _error_of(function: Callable[..., None], arguments: tuple[Any, ...]) -> Exception | None:
    try:
        function(*arguments)
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return error
    return None


class _Worker:
    def __init__(self, function: Callable[..., None], scratch: str) -> None:
        # Any other start would import and load everything again in each worker. Only Linux forks safely.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(function, theirs, self.pipe, scratch))
        self.call, self.deadline = 0, math.inf
        with theirs:
            self.process.start()

    def begin(self, call: int, arguments: tuple[Any, ...], seconds: float) -> None:
        with suppress(ConnectionError):  # if it has died, `outcome` says so
            self.pipe.send(arguments)
        self.call, self.deadline = call, time.monotonic() + seconds

    def outcome(self) -> Outcome:
        """Once it has answered or died, or its time is up."""
        if not self.pipe.poll():
            return "timeout"
        try:
            error = self.pipe.recv()
        except (EOFError, OSError):
            return "crashed"
        if error is not None:
            raise error
        return "done"


class Pool:
    """Runs a function that returns nothing. Close it, however the work ends."""

    def __init__(self, function: Callable[..., None], size: int, seconds: float | None) -> None:
        self._function, self._size, self._seconds = function, size, math.inf if seconds is None else seconds
        self._workers: list[_Worker] = []
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)

    def outcomes(self, calls: Iterable[tuple[Any, ...]]) -> Iterator[tuple[int, Outcome]]:
        """Each call's number and outcome, as it ends. An error that one raises is raised here."""
        idle: list[_Worker] = []
        busy: list[_Worker] = []
        for number, arguments in enumerate(calls):
            while len(busy) == self._size:
                yield from self._collect(busy, idle)
            if not idle:
                self._workers.append(_Worker(self._function, self._scratch.name))
                idle.append(self._workers[-1])
            busy.append(idle.pop())
            busy[-1].begin(number, arguments, self._seconds)
        while busy:
            yield from self._collect(busy, idle)

    def _collect(self, busy: list[_Worker], idle: list[_Worker]) -> Iterator[tuple[int, Outcome]]:
        patience = min(worker.deadline for worker in busy) - time.monotonic()
        ready = wait([worker.pipe for worker in busy], min(patience, _LONGEST_WAIT))
        for worker in [one for one in busy if one.pipe in ready or one.deadline <= time.monotonic()]:
            busy.remove(worker)
            if (outcome := worker.outcome()) == "done":
                idle.append(worker)
            else:
                self._workers.remove(worker)
                _end([worker])
            yield worker.call, outcome

    def close(self) -> None:
        _end(self._workers)
        self._scratch.cleanup()


def _end(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.process.kill()
    for worker in workers:
        worker.process.join()
        worker.pipe.close()
