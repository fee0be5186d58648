"""The base revision, read from git alone."""

import json
import subprocess
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from corpusmill.core import CorpusmillError, UsageError
from corpusmill.core.metrics import flatten, metrics_prefix
from corpusmill.core.project import METRICS, PARAMS_FILE


def _git(project: Path, *words: str) -> bytes:
    return subprocess.run(["git", *words], cwd=project, capture_output=True, check=True).stdout


def _files_at(project: Path, revision: str, path: Path) -> dict[str, bytes]:
    try:
        found = _git(project, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except subprocess.CalledProcessError:
        hint = f"in a fresh clone try origin/{revision}, and in CI fetch the whole history"
        raise UsageError(f"git knows no revision {revision!r}: {hint}") from None
    commit = found.decode().strip()
    names = _git(project, "ls-tree", "-rz", "--name-only", commit, "--", path.as_posix()).decode().split("\0")
    return {name: _git(project, "show", f"{commit}:./{name}") for name in names if name.endswith((".json", ".yaml"))}


def metrics_at(project: Path, revision: str) -> dict[str, Any]:
    """Every metric of a revision, under a dotted name that starts with its stage."""
    metrics: dict[str, Any] = {}
    for name, content in _files_at(project, revision, METRICS).items():
        try:
            values = json.loads(content) if name.endswith(".json") else None
        except ValueError:
            raise CorpusmillError(f"{name} is not JSON in {revision}: choose another base") from None
        if isinstance(values, dict):
            metrics |= flatten(values, metrics_prefix(Path(name)))
    return metrics


def params_at(project: Path, revision: str) -> dict[str, Any]:
    try:
        sections = YAML(typ="safe").load(_files_at(project, revision, PARAMS_FILE).get(PARAMS_FILE.name, b""))
    except YAMLError:
        raise CorpusmillError(f"{PARAMS_FILE} is not valid YAML in {revision}: choose another base") from None
    return sections if isinstance(sections, dict) else {}
