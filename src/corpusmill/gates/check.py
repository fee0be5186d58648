"""All gates, on committed metrics alone."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from corpusmill.core.metrics import read_metrics
from corpusmill.core.params import read_params_file
from corpusmill.core.project import METRICS, PARAMS_FILE
from corpusmill.gates.base import metrics_at, params_at
from corpusmill.gates.drift import drift_metrics
from corpusmill.gates.judge import AFTER_THE_VERDICTS, Metrics, Verdict, judge, load_gates
from corpusmill.gates.new_drops import Comparison
from corpusmill.gates.staleness import stale_stages

_ABOUT_DROPS = ("kept", "kept_share", "dropped", "duplicate_share")
_BY_RUN = ("train.", "evaluate.")


def check_project(project: Path, base_revision: str | None = None) -> list[Verdict]:
    params, gates = read_params_file(project / PARAMS_FILE), load_gates(project)
    metrics = _without_retired_runs(read_metrics(project), params)
    if not metrics:
        return [Verdict("up_to_date", "failed", f"nothing is built, so {METRICS}/ is empty: run `dvc repro`")]
    base = metrics_at(project, base_revision) if base_revision else {}
    base_params = params_at(project, base_revision) if base_revision else {}
    comparison = Comparison(metrics, base, params, base_params)
    if base:
        metrics |= drift_metrics(metrics, base) | comparison.new_drop_metrics()
    verdicts = [verdict for name, gate in gates.items() for verdict in judge(name, gate, metrics, base)]
    for verdict in verdicts:
        first, _, rest = verdict.metric.partition(".")
        if verdict.status in ("failed", "warned") and (first == "new_drops" or rest in _ABOUT_DROPS):
            verdict.message += comparison.explain(rest if first == "new_drops" else first, project)
    binding = {verdict.metric.partition(".")[0] for verdict in verdicts if gates[verdict.gate].level == "fail"}
    return [*verdicts, *_freshness(project, binding), *_edited_gates(params.get("gates"), base_params.get("gates"))]


def _without_retired_runs(metrics: Metrics, params: Mapping[str, Any]) -> dict[str, Any]:
    """DVC leaves the metrics of a run that has left `train.runs`, and nothing would ever renew them."""
    train = params.get("train")
    runs = train.get("runs") if isinstance(train, dict) else None
    present = tuple(f"{stage}{run}." for stage in _BY_RUN for run in (runs if isinstance(runs, dict) else ()))
    return {name: value for name, value in metrics.items() if name.startswith(present) or not name.startswith(_BY_RUN)}


def _freshness(project: Path, binding: set[str]) -> list[Verdict]:
    """Late stages are often left to another machine, so they fail only if a gate that can fail reads their results."""
    needed = binding | ({"train"} if "evaluate" in binding else set())
    stale = stale_stages(project)
    stale.pop("gate", None)  # it only repeats the verdicts, and can't be brought up to date while one is a failure
    results = []
    for name, cause in stale.items():
        stage = name.partition("@")[0]
        optional = f"{stage}.".startswith(AFTER_THE_VERDICTS) and stage not in needed
        results.append(Verdict("up_to_date", "warned" if optional else "failed", f"{name} is stale: {cause}", name))
    return results or [Verdict("up_to_date", "passed", "dvc.lock matches the params, code, data and metrics")]


def _edited_gates(now: object, before: object) -> Iterator[Verdict]:
    """A change is judged by its own gates, so a reviewer must be told when it has altered them."""
    gates = now if isinstance(now, dict) else {}
    for name, old in before.items() if isinstance(before, dict) else ():
        if gates.get(name) != old:
            new = _written(gates[name]) if name in gates else "removed"
            yield Verdict("edited_gate", "warned", f"{name} was {_written(old)}, and is {new}", str(name))


def _written(gate: object) -> str:
    fields = gate.items() if isinstance(gate, dict) else ()
    return "{" + ", ".join(f"{key}: {value}" for key, value in fields) + "}"
