"""Whether the metrics are those of the present params, code and data, judged from dvc.lock without any data."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from corpusmill.core.lock import load_dvc_file, stages_in
from corpusmill.core.params import read_params_file
from corpusmill.core.project import METRICS, PARAMS_FILE, RAW

_UNVERSIONED = "data/exclude"  # in neither git nor DVC, unless the user adds it
_ABSENT = object()


def stale_stages(project: Path) -> dict[str, str]:
    """Each stage that would run again, with the first cause found and what to do."""
    lock = _Lock(project)
    causes = {name: next(lock.causes(name), "") for name in lock.expected}
    return {name: f"{cause}; run `dvc repro`" for name, cause in causes.items() if cause}


def declared_stages(project: Path) -> dict[str, Any]:
    return stages_in(project / "dvc.yaml")


class _Lock:
    def __init__(self, project: Path) -> None:
        self._project = project
        self._params = read_params_file(project / PARAMS_FILE)
        self._stages = stages_in(project / "dvc.lock")
        self.expected = list(_stage_names(declared_stages(project), self._params))
        outs = (out for name in self.expected for out in self._stages.get(name, {}).get("outs", ()))
        self._made = {out["path"]: out.get("md5") for out in outs}
        self._has_changed = cache(self._compare)

    def causes(self, name: str) -> Iterator[str]:
        if (stage := self._stages.get(name)) is None:
            yield "it has never run"
            return
        for key, value in stage.get("params", {}).get(PARAMS_FILE.name, {}).items():
            if _lookup(self._params, key) != value:
                yield f"the params in `{key}` changed"
        for out in stage.get("outs", ()):
            path = self._project / out["path"]
            if out["path"].startswith(f"{METRICS}/") and self._hash(path) != out.get("md5"):
                yield f"{out['path']} is {'not the one that it wrote' if path.exists() else 'missing'}"
        for dep in stage.get("deps", ()):
            if self._has_changed(dep["path"], dep.get("md5")):
                yield f"{dep['path']} changed"

    def _compare(self, name: str, locked: str | None) -> bool:
        if name in self._made:
            return bool(self._made[name] != locked)
        if any(parent.as_posix() in self._made for parent in Path(name).parents):
            return False  # the lock has no hash of a part of an output
        path = self._project / name
        if not path.exists() and (pointer := load_dvc_file(path.with_name(f"{path.name}.dvc"))):
            return bool(pointer["outs"][0].get("md5") != locked)
        if name == _UNVERSIONED and not (self._project / RAW).exists():
            return False  # a bare clone can't know
        return self._hash(path) != locked

    def _hash(self, path: Path) -> str | None:
        """As DVC computes it: a folder's hash is that of the list of its files' hashes."""
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "md5").hexdigest()
        if not path.is_dir():
            return None
        from dvc.fs import localfs  # type: ignore[import-untyped]
        from dvc.ignore import DvcIgnoreFilter  # type: ignore[import-untyped]

        folder = path.absolute()
        files = DvcIgnoreFilter(localfs, str(self._project.absolute())).find(localfs, str(folder))
        names = sorted(Path(file).relative_to(folder).as_posix() for file in files)
        listing = json.dumps([{"md5": self._hash(folder / name), "relpath": name} for name in names])
        return hashlib.md5(listing.encode()).hexdigest() + ".dir"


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
