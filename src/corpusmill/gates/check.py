"""All gates, on committed metrics alone."""

import json
import subprocess
from pathlib import Path
from typing import Any

from corpusmill.core import UsageError
from corpusmill.core.metrics import flatten, metrics_prefix, read_metrics
from corpusmill.core.project import METRICS
from corpusmill.gates.drift import drift_metrics, group
from corpusmill.gates.judge import Metrics, Verdict, judge, load_gates
from corpusmill.gates.staleness import stale_stages

_CAUSES_SHOWN = 3


def check_project(project: Path, base_revision: str | None = None) -> list[Verdict]:
    metrics = read_metrics(project)
    base = metrics_at(project, base_revision) if base_revision else None
    if base:
        metrics |= drift_metrics(metrics, base)
    gates = load_gates(project)
    verdicts = [verdict for name, gate in gates.items() for verdict in judge(name, gate, metrics, base)]
    for verdict in verdicts:
        if verdict.status in ("failed", "warned"):
            verdict.message += _what_was_dropped(verdict.metric.partition(".")[0], metrics, base or {})

    # Training is often left to another machine, so it counts only where a gate reads a result that exists.
    judged = {verdict.metric.partition(".")[0] for verdict in verdicts if verdict.status != "skipped"}
    stale = [
        Verdict(
            "up_to_date",
            "failed" if "@" not in name or name.partition("@")[0] in judged else "warned",
            f"{name} is stale, since {cause}: run `dvc repro`",
        )
        for name, cause in stale_stages(project).items()
    ]
    return verdicts + (
        stale or [Verdict("up_to_date", "passed", "dvc.lock matches the params, code, data and metrics")]
    )


def metrics_at(project: Path, revision: str) -> dict[str, Any]:
    def git(*words: str) -> bytes:
        return subprocess.run(["git", *words], cwd=project, capture_output=True, check=True).stdout

    try:
        commit = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    except subprocess.CalledProcessError:
        raise UsageError(f"git knows no revision {revision!r}; in CI, fetch the whole history") from None
    metrics: dict[str, Any] = {}
    for name in git("ls-tree", "-rz", "--name-only", commit, "--", f"{METRICS}/").decode().split("\0"):
        if name.endswith(".json") and isinstance(values := json.loads(git("show", f"{commit}:./{name}")), dict):
            metrics |= flatten(values, metrics_prefix(Path(name)))
    return metrics


def _what_was_dropped(stage: str, metrics: Metrics, base: Metrics) -> str:
    """The reasons and the folders that account for most of a stage's new drops."""

    def growth(prefix: str) -> dict[str, float]:
        before = group(base, prefix)
        return {name: count - before.get(name, 0) for name, count in group(metrics, prefix).items()}

    kept = growth(f"{stage}.kept_by_folder.")
    lost = {folder: count - kept.get(folder, 0) for folder, count in growth(f"{stage}.in_by_folder.").items()}
    parts = []
    for lead, counts in (("dropped as", growth(f"{stage}.reasons.")), ("from", lost)):
        top = sorted((name for name in counts if counts[name] > 0), key=lambda name: -counts[name])[:_CAUSES_SHOWN]
        if top:
            parts.append(f"{lead} {', '.join(f'{name} {counts[name]:+g}' for name in top)}")
    return f" ({'; '.join(parts)})" if parts else ""
