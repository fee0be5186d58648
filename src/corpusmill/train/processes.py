"""Stopping a command together with all that it started."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

_GRACE_SECONDS = 10.0


def stop_with_descendants(process: subprocess.Popen[bytes]) -> None:
    """Returns once they have ended.

    For several GPUs `llamafactory-cli` starts torchrun and passes no signal on, so the workers would go on training.
    No process group holds them all, since each has a session of its own.
    """
    if process.poll() is not None:
        return
    parents, family = _parents(), [process.pid]
    for member in family:
        family += [pid for pid, parent in parents.items() if parent == member]
    for ending in (signal.SIGTERM, signal.SIGKILL):
        for pid in family:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, ending)
        deadline = time.monotonic() + _GRACE_SECONDS
        while (family := list(_parents().keys() & family)) and time.monotonic() < deadline:
            time.sleep(0.05)


def _parents() -> dict[int, int]:
    """The parent of each living process. Empty where there is no /proc."""
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            state, parent = (folder / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                parents[int(folder.name)] = int(parent)
    return parents
