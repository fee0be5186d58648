"""The `track` stage."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corpusmill.core import Params, Stage
from corpusmill.core.cache import write_by_rename
from corpusmill.core.lock import locked_hash, stages_in
from corpusmill.core.metrics import flatten
from corpusmill.core.params import read_params_file
from corpusmill.core.project import METRICS
from corpusmill.tracking.runs import open_run

# The user's own patterns and allow lists spell out the very data that is masked.
_PRIVATE = ("clean.mask.",)


class TrackParams(Params, frozen=True):
    """Where runs go is not a param, since it changes no output: see MLFLOW_TRACKING_URI."""


def dataset_hash() -> str:
    """DVC's hash of data/dataset, which names a dataset version. Empty outside `dvc repro`."""
    return locked_hash("dataset", "data/dataset")


def track_version(stage: Stage[TrackParams], stages: Sequence[str], stamp: str) -> None:
    """Log the params, metrics and output hashes of `stages` as one run."""
    locked = [entry for name, entry in stages_in().items() if name in stages]
    sections = {name.partition(".")[0] for entry in locked for name in entry.get("params", {}).get("params.yaml", ())}
    params = flatten({name: values for name, values in read_params_file().items() if name in sections})
    hashes = {f"dvc.{out['path'].replace('/', '.')}": out["md5"] for entry in locked for out in entry.get("outs", ())}
    metrics = {name: json.loads((METRICS / f"{name}.json").read_bytes()) for name in stages}
    version = dataset_hash()
    with open_run(f"dataset-{version[:8]}", {"stage": "track", "dataset_hash": version, **hashes}) as run:
        run.log_params({name: _shown(name, value) for name, value in params.items()})
        run.log_metrics(metrics)
    write_by_rename(Path(stamp), f"{version}\n".encode())
    stage.metrics |= {"dataset_hash": version, "outputs": len(hashes)}
    stage.summary = f"dataset {version[:8]} logged to MLflow as run {run.id}"


def _shown(name: str, value: Any) -> Any:
    return "(not logged)" if name.startswith(_PRIVATE) and value and isinstance(value, str | list) else value
