"""All gates, on committed metrics alone."""

from pathlib import Path

from corpusmill.core.metrics import read_metrics
from corpusmill.core.params import read_params_file
from corpusmill.core.project import PARAMS_FILE
from corpusmill.gates.base import metrics_at, params_at
from corpusmill.gates.drift import drift_metrics
from corpusmill.gates.judge import AFTER_THE_VERDICTS, Verdict, judge, load_gates
from corpusmill.gates.new_drops import Comparison
from corpusmill.gates.staleness import stale_stages

_ABOUT_DROPS = ("kept", "kept_share", "dropped", "duplicate_share")


def check_project(project: Path, base_revision: str | None = None) -> list[Verdict]:
    metrics = read_metrics(project)
    base = metrics_at(project, base_revision) if base_revision else {}
    base_params = params_at(project, base_revision) if base_revision else {}
    comparison = Comparison(metrics, base, read_params_file(project / PARAMS_FILE), base_params)
    if base:
        metrics = metrics | drift_metrics(metrics, base) | comparison.new_drop_metrics()
    verdicts = [verdict for name, gate in load_gates(project).items() for verdict in judge(name, gate, metrics, base)]
    for verdict in verdicts:
        first, _, rest = verdict.metric.partition(".")
        if verdict.status in ("failed", "warned") and (first == "new_drops" or rest in _ABOUT_DROPS):
            verdict.message += comparison.explain(rest if first == "new_drops" else first, project)
    return verdicts + _freshness(project, verdicts)


def _freshness(project: Path, verdicts: list[Verdict]) -> list[Verdict]:
    """Late stages are often left to another machine, so they fail only where a gate has read their results."""
    judged = {verdict.metric.partition(".")[0] for verdict in verdicts if verdict.status != "skipped"}
    stale = stale_stages(project)
    stale.pop("gate", None)  # it only repeats the verdicts, and can't be brought up to date while one is a failure
    results = []
    for name, cause in stale.items():
        stage = name.partition("@")[0]
        optional = f"{stage}.".startswith(AFTER_THE_VERDICTS) and stage not in judged
        results.append(Verdict("up_to_date", "warned" if optional else "failed", f"{name} is stale: {cause}", name))
    return results or [Verdict("up_to_date", "passed", "dvc.lock matches the params, code, data and metrics")]
