"""A step's loss curve, followed in LLaMA-Factory's log while it trains."""

import json
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from corpusmill.core import CorpusmillError
from corpusmill.core.cache import write_by_rename
from corpusmill.core.progress import say

_LOG = "trainer_log.jsonl"
_LINE_SECONDS = 10.0

Point = dict[str, Any]


class Curve:
    """`points` grows with each call of `catch_up`, which also hands each new point to `on_point`."""

    def __init__(self, output: Path, step: str, updates_before: int, on_point: Callable[[Point], None]) -> None:
        self.points: list[Point] = []
        self.updates = 0
        self._log, self._step, self._before, self._on_point = output / _LOG, step, updates_before, on_point
        self._read = 0
        self._due = time.monotonic() + _LINE_SECONDS

    def catch_up(self) -> None:
        if not self._log.is_file():
            return
        with self._log.open("rb") as log:
            log.seek(self._read)
            lines = _whole_lines(log.read())  # in one piece, since a line's two halves may arrive apart
        self._read += sum(map(len, lines))
        newest = None
        for entry in map(json.loads, lines):
            self.updates = entry["current_steps"]
            if "loss" in entry:
                self._add(newest := entry)
        if newest and time.monotonic() >= self._due:
            position = f"update {newest['current_steps']:,} of {newest['total_steps']:,}"
            say(f"train: {self._step}: {position}, loss {newest['loss']:.3f}, {newest['remaining_time']} left")
            self._due = time.monotonic() + _LINE_SECONDS

    def _add(self, entry: dict[str, Any]) -> None:
        if not math.isfinite(loss := entry["loss"]):
            raise CorpusmillError(f"step {self._step} diverged at update {self.updates}: lower its learning_rate")
        point = {"update": self._before + self.updates, "step": self._step, "loss": round(loss, 4)}
        self.points.append(point | {"learning_rate": float(f"{entry.get('lr', 0):.4g}")})
        self._on_point(self.points[-1])


def _whole_lines(content: bytes) -> list[bytes]:
    return [line for line in content.splitlines(keepends=True) if line.endswith(b"\n")]


def forget_after(output: Path, update: int) -> None:
    """Drop what was logged after the checkpoint that training resumes from, since it will be logged again."""
    if (log := output / _LOG).is_file():
        lines = _whole_lines(log.read_bytes())
        write_by_rename(log, b"".join(line for line in lines if json.loads(line)["current_steps"] <= update))
