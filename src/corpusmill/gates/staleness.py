"""Whether the metrics are those of the present params, code and data, judged from dvc.lock without DVC."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from corpusmill.core.params import read_params_file
from corpusmill.core.project import METRICS, PARAMS_FILE

_IGNORED = {"__pycache__", ".git", ".hg", ".dvc"}
_ABSENT = object()


def _load(path: Path) -> dict[str, Any]:
    return dict(yaml.load(path.read_bytes(), yaml.CSafeLoader) or {}) if path.is_file() else {}


def stale_stages(project: Path) -> dict[str, str]:
    """Each stage that would run again, with the first cause found."""
    params = read_params_file(project / PARAMS_FILE)
    locked = _load(project / "dvc.lock").get("stages", {})
    expected = list(_stage_names(_load(project / "dvc.yaml").get("stages", {}), params))
    made = {out["path"]: out.get("md5") for name in expected for out in locked.get(name, {}).get("outs", ())}
    stale = {}
    for name in expected:
        causes = _causes(project, locked[name], params, made) if name in locked else iter(["it has never run"])
        if cause := next(causes, ""):
            stale[name] = cause
    return stale


def _stage_names(stages: dict[str, Any], params: dict[str, Any]) -> Iterator[str]:
    for name, stage in stages.items():
        if isinstance(each := stage.get("foreach"), str):
            keys = _lookup(params, each.strip("${}"))
            yield from (f"{name}@{key}" for key in (keys if isinstance(keys, dict) else ()))
        elif "cmd" in stage:
            yield name


def _lookup(values: Any, dotted: str) -> Any:
    for key in dotted.split("."):
        values = values.get(key, _ABSENT) if isinstance(values, dict) else _ABSENT
    return values


def _causes(project: Path, stage: dict[str, Any], params: dict[str, Any], made: dict[str, str]) -> Iterator[str]:
    for key, value in stage.get("params", {}).get(PARAMS_FILE.name, {}).items():
        if _lookup(params, key) != value:
            yield f"the params in `{key}` changed"
    for out in stage.get("outs", ()):
        if out["path"].startswith(f"{METRICS}/") and _hash(project / out["path"]) != out.get("md5"):
            yield f"{out['path']} is {'not the one that it wrote' if (project / out['path']).exists() else 'missing'}"
    for dep in stage.get("deps", ()):
        path = dep["path"]
        inside_an_output = any(parent.as_posix() in made for parent in Path(path).parents)
        if not inside_an_output and (made.get(path) or _source_hash(project / path)) != dep.get("md5"):
            yield f"{path} changed"


def _source_hash(path: Path) -> str | None:
    """A bare clone lacks data/raw, but has its pointer."""
    pointer = _load(path.with_name(f"{path.name}.dvc"))
    return pointer["outs"][0].get("md5") if pointer and not path.exists() else _hash(path)


def _hash(path: Path) -> str | None:
    """As DVC computes it: a folder's hash is that of the list of its files' hashes."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "md5").hexdigest()
    if not path.is_dir():
        return None
    names = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
    kept = sorted(name.as_posix() for name in names if _IGNORED.isdisjoint(name.parts))
    listing = json.dumps([{"md5": _hash(path / name), "relpath": name} for name in kept])
    return hashlib.md5(listing.encode()).hexdigest() + ".dir"
