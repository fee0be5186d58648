"""dvc.lock, read quickly."""

import re
from typing import Any

import yaml

_SCALARS = {
    "null": r"~|null|",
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
