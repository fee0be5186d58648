"""MLflow: one run for each dataset version, and one for each training run."""

from corpusmill.tracking.runs import Run, open_run
from corpusmill.tracking.version import TrackParams, dataset_hash, track_version

__all__ = ["Run", "TrackParams", "dataset_hash", "open_run", "track_version"]
