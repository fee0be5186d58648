"""Fixed places in a project, and the settings that keep libraries from calling home."""

import os
from pathlib import Path

from corpusmill.core.errors import UsageError

PARAMS_FILE = Path("params.yaml")
RAW = Path("data/raw")
LEDGER = Path("data/ledger")
METRICS = Path("metrics")
FINGERPRINTS = Path(".corpusmill/code")

DATA_STAGES = (
    "collect",
    "clean",
    "filter",
    "dedup",
    "chunk",
    "checker",
    "score",
    "profile",
    "wiki",
    "samples",
    "dataset",
)

_NO_CALLS_HOME = {
    "DVC_NO_ANALYTICS": "1",
    "GRADIO_ANALYTICS_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "ORT_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "VLLM_NO_USAGE_STATS": "1",
}


def stop_calls_home() -> None:
    """Call before the libraries are imported. Child processes inherit the settings."""
    os.environ.update(_NO_CALLS_HOME)


def lasting_root() -> Path:
    """The project itself, even while a queued experiment runs in a temporary copy of it."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


def cache_root() -> Path:
    return lasting_root() / ".corpusmill" / "cache"


def find_project(start: Path) -> Path | None:
    """The nearest folder, at or above `start`, that is a Corpusmill project."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if (folder / PARAMS_FILE).is_file() and (folder / "stages" / "clean.py").is_file():
            return folder
    return None


def require_project() -> Path:
    if (project := find_project(Path())) is None:
        raise UsageError("this folder is not in a project: go to one, or make one with `corpusmill init DIR`")
    return project
