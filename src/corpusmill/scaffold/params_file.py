"""Edits to params.yaml that keep its comments."""

import re
from io import StringIO
from typing import Any

from ruamel.yaml import YAML

_SECTION = re.compile(r"^(\w+):.*\n(?:(?:[ ].*)?\n)*", re.MULTILINE)
_RUNS = re.compile(r"^  runs:.*\n(?:    .*\n)*", re.MULTILINE)
_REPLACED_WHOLE = ("runs",)


def sections(text: str) -> dict[str, str]:
    return {section[1]: section[0].rstrip() + "\n" for section in _SECTION.finditer(text)}


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dump(params: object) -> str:
    _yaml().dump(params, result := StringIO())
    return result.getvalue()


def with_profile(text: str, profile: str) -> str:
    params = _yaml().load(text)
    _overlay(params, _yaml().load(profile))
    return _dump(params)


def with_params(text: str, defaults: str, names: list[str]) -> tuple[str, list[str]]:
    """Give each `section.param` of `names` that is missing its default. Also returns those that were."""
    params, default_values, added = _yaml().load(text), YAML(typ="safe").load(defaults), []
    for name in names:
        section, key = name.split(".")[:2]
        params[section] = params[section] or {}
        if isinstance(params[section], dict) and key not in params[section]:
            params[section][key] = default_values[section][key]
            added.append(f"{section}.{key}")
    return _dump(params) if added else text, added


def _overlay(params: dict[str, Any], changes: dict[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(params.get(key), dict) and key not in _REPLACED_WHOLE:
            _overlay(params[key], value)
        else:
            params[key] = value


def without_training(text: str) -> str:
    """Set `train.runs` to {}, and leave the runs below it as comments."""

    def switch_off(runs: re.Match[str]) -> str:
        comments = "".join(f"  # {line[2:]}\n" for line in runs[0].splitlines())
        return f"  runs: {{}} # off; to train, delete this line and take the # off the lines below\n{comments}"

    train = sections(text)["train"]
    return text.replace(train, _RUNS.sub(switch_off, train, 1))
