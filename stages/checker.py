"""Train the quality checker on data/labels."""

from pathlib import Path

from corpusmill.core import Markers, Stage, load_params
from corpusmill.core.stage import fresh_folder
from corpusmill.quality import CheckerParams, read_labels, train_checker

if __name__ == "__main__":
    with Stage("checker", CheckerParams) as stage:
        labels = read_labels(Path("data/labels"), load_params("markers", Markers))
        checker, stage.metrics = train_checker(labels, stage.params)
        checker.save(fresh_folder("models/checker") / "checker.json")
        stage.summary = f"{len(labels):,} labels, {stage.metrics['accuracy']:.1%} right on held-out text"
