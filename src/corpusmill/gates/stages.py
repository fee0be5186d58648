"""Gates inside the pipeline. `validate` records the verdicts and `gate` enforces them, after the report is made."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corpusmill.core import CorpusmillError, Params, Stage
from corpusmill.core.cache import write_by_rename
from corpusmill.core.metrics import flatten, read_metrics
from corpusmill.core.progress import say
from corpusmill.gates.judge import AFTER_THE_VERDICTS, judge, load_gates
from corpusmill.gates.staleness import declared_stages


class GateParams(Params, frozen=True):
    """The `gate` stage has no params of its own: the limits are in `gates`, which `validate` reads."""


def record_verdicts(stage: Stage[Any], stages: Sequence[str]) -> None:
    """Judge the absolute gates on the metrics of `stages` and on this stage's own. The rest are left to `check`."""
    metrics = {name: value for name, value in read_metrics().items() if name.partition(".")[0] in stages}
    metrics |= flatten(stage.all_metrics(), f"{stage.name}.")
    later = tuple(f"{name}." for name in declared_stages(Path()) if name not in (*stages, stage.name))
    verdicts = [
        verdict
        for name, gate in load_gates().items()
        if not gate.metric.startswith(later + AFTER_THE_VERDICTS)
        for verdict in judge(name, gate, metrics, None)
        if verdict.status != "skipped"
    ]
    totals = Counter(verdict.status for verdict in verdicts)
    stage.metrics["gates"] = {status: totals[status] for status in ("passed", "warned", "failed")}
    stage.metrics["verdicts"] = [{"gate": v.gate, "status": v.status, "message": v.message} for v in verdicts]
    tally = ", ".join(f"{count} {status}" for status, count in stage.metrics["gates"].items())
    stage.summary = "; ".join(filter(None, (stage.summary, f"gates: {tally}")))


def enforce_verdicts(stage: Stage[GateParams], verdicts: str, stamp: str) -> None:
    recorded = json.loads(Path(verdicts).read_bytes())
    lines = {
        status: [f"{one['gate']}: {one['message']}" for one in recorded["verdicts"] if one["status"] == status]
        for status in ("warned", "failed")
    }
    for line in lines["warned"]:
        say(f"gate: warning: {line}")
    if lines["failed"]:
        failures = "; ".join(lines["failed"])
        raise CorpusmillError(f"failed, so nothing is trained: {failures}. See reports/index.html")
    # The same for every pass, so that a changed limit or a new warning trains nothing again.
    write_by_rename(Path(stamp), b"passed\n")
    stage.metrics |= recorded["gates"]
    stage.summary = f"{recorded['gates']['passed']} passed, {len(lines['warned'])} warned, 0 failed"
