"""What dvc.lock says. DVC updates it after each stage, so a running stage sees all that came before."""

import re
from pathlib import Path
from typing import Any

import yaml

from corpusmill.core.errors import CorpusmillError

_SCALARS = {
    "null": r"~|null|",
    "merge": r"<<",
    "bool": r"true|false",
    "int": r"-?(?:0|[1-9]\d*)",
    "float": r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?|-?\.inf|\.nan",
}


class _Loader(yaml.CSafeLoader):
    """For YAML 1.2, as DVC writes it: `no` is a string and 2e-05 a number. ruamel.yaml is far slower."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


for _name, _form in _SCALARS.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_name}", re.compile(f"(?:{_form})$"), None)


def read_stages(content: bytes) -> dict[str, Any]:
    """Raises ValueError if it is no lock file."""
    try:
        return {name: dict(stage) for name, stage in (yaml.load(content, _Loader) or {}).get("stages", {}).items()}
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise ValueError from error


def load_dvc_file(path: Path) -> dict[str, Any]:
    """A dvc.lock, a dvc.yaml or a .dvc file; empty if it is not there."""
    try:
        return dict(yaml.load(path.read_bytes(), _Loader) or {}) if path.is_file() else {}
    except (yaml.YAMLError, ValueError, TypeError):
        raise CorpusmillError(f"{path.name} is damaged, perhaps by a merge: restore it, then run `dvc repro`") from None


def stages_in(path: Path = Path("dvc.lock")) -> dict[str, Any]:
    return dict(load_dvc_file(path).get("stages", {}))


def locked_hash(stage: str, out: str) -> str:
    """DVC's hash of a stage's output, or "" if it has never been made."""
    outs = stages_in().get(stage, {}).get("outs", ())
    return next((str(entry["md5"]) for entry in outs if entry["path"] == out), "")
