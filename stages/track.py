"""Log this dataset version to MLflow."""

from corpusmill.core import Stage
from corpusmill.core.project import DATA_STAGES
from corpusmill.tracking import TrackParams, track_version

if __name__ == "__main__":
    with Stage("track", TrackParams) as stage:
        track_version(stage, stages=(*DATA_STAGES, "validate"), stamp=".corpusmill/stamps/track")
