"""The `checker` stage: one job, so that the same labels are never learnt twice."""

from pathlib import Path
from typing import Any

from corpusmill.core import Made, Markers, Stage, fresh_folder, load_params
from corpusmill.quality.params import CheckerParams


def build_checker(stage: Stage[CheckerParams], labels: str, target: str) -> None:
    files = {bytes(path): path for path in sorted(Path(labels).rglob("*")) if path.is_file()}
    model = (fresh_folder(target) / "checker.json").as_posix()
    [stage.metrics] = stage.write(_train, [(labels, files, model, load_params("markers", Markers), stage.params)])
    count, accuracy = sum(stage.metrics["labels"].values()), stage.metrics["accuracy"]
    stage.summary = f"{count:,} labels, {accuracy:.1%} right on held-out text"


def _train(
    folder: str, files: dict[bytes, Path], model: str, markers: Markers, params: CheckerParams
) -> Made[dict[str, Any]]:
    """`files` stand for the folder in the job's key."""
    from corpusmill.quality.labels import read_labels
    from corpusmill.quality.training import train_checker

    checker, metrics = train_checker(read_labels(Path(folder), markers), params)
    return Made({model: checker.encode()}, metrics)
