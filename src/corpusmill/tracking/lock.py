"""What dvc.lock says. DVC updates it after each stage, so a running stage sees all that came before."""

from pathlib import Path
from typing import Any

import yaml


def locked_stages() -> dict[str, Any]:
    lock = Path("dvc.lock")
    content = yaml.load(lock.read_bytes(), yaml.CSafeLoader) if lock.is_file() else None
    return dict((content or {}).get("stages", {}))


def dataset_hash() -> str:
    """DVC's hash of data/dataset, which names a dataset version. Empty outside `dvc repro`."""
    outs = locked_stages().get("dataset", {}).get("outs", ())
    return next((str(out["md5"]) for out in outs if out["path"] == "data/dataset"), "")
