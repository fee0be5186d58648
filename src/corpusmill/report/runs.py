"""What `train` and `evaluate` wrote about each run."""

from pathlib import Path
from typing import Any, NamedTuple

from corpusmill.core.project import METRICS
from corpusmill.report.facts import read_json


class Run(NamedTuple):
    """All but `training` is empty where it was not made, or not pulled."""

    name: str
    training: dict[str, Any]
    curve: list[dict[str, Any]]
    evaluation: dict[str, Any]
    samples: dict[str, Any]


def read_runs(root: Path) -> list[Run]:
    def optional(folder: Path, file: str, empty: Any) -> Any:
        return read_json(path) if (path := root / folder / file).is_file() else empty

    return [
        Run(
            path.stem,
            read_json(path),
            optional(METRICS / "plots/train", path.name, []),
            optional(METRICS / "evaluate", path.name, {}),
            optional(Path("models/evaluation"), path.name, {}),
        )
        for path in sorted((root / METRICS / "train").glob("*.json"))
    ]
