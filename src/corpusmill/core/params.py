"""Typed params, read from params.yaml with errors that name the param."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import msgspec

from corpusmill.core.cache import load_entry, pack, write_by_rename
from corpusmill.core.errors import UsageError
from corpusmill.core.ids import digest_bytes
from corpusmill.core.project import PARAMS_FILE, cache_root
from corpusmill.core.text import matches_source

Count = Annotated[int, msgspec.Meta(ge=0)]
Positive = Annotated[int, msgspec.Meta(ge=1)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Model = TypeVar("Model")

_ERROR = re.compile(r"(?P<problem>.*?)(?: - at (?:`key` in )?`\$(?P<path>.*)`)?", re.DOTALL)
_UNKNOWN = re.compile(r"Object contains unknown field `(.*)`")
_STEP = re.compile(r"\.([^.\[]+)|\[(\d+)\]")


class Params(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A section of params.yaml. Every field has a default, so files from older releases still load.

    Check one field against another in `__post_init__`, and raise ValueError.
    """


class SourceParams(Params, frozen=True):
    """A section whose values a source can override: `by_source: {pattern: {param: value}}`."""

    by_source: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)

    def for_source(self, source: str) -> Self:
        """These params with every matching pattern's overrides applied, later ones over earlier."""
        patterns = [pattern for pattern in self.by_source if matches_source(source, pattern)]
        return msgspec.convert(self.overridden(patterns), type(self)) if patterns else self

    def overridden(self, patterns: list[str]) -> dict[str, Any]:
        values = {**msgspec.to_builtins(self), "by_source": {}}
        for pattern in patterns:
            values = _merge(values, self.by_source[pattern])
        return values


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merge(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def _parse(text: str) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        return YAML(typ="safe").load(text)  # YAML 1.2, as DVC reads it: 2e-5 is a number and `no` a string
    except YAMLError as error:
        raise UsageError(str(error)) from None


@cache
def _parse_once(text: str) -> Any:
    """Parsing takes a third of an idle stage's time, so a project's cache holds the last result for the next stage."""
    entry, key = cache_root() / "params", digest_bytes(text.encode()).encode()
    with suppress(OSError):
        if (stored := load_entry(entry)) and stored.startswith(key):
            return msgspec.json.decode(stored.removeprefix(key))
    sections = _parse(text)
    with suppress(OSError, TypeError, ValueError, RecursionError):
        encoded = msgspec.json.encode(sections)
        if entry.parent.is_dir() and msgspec.json.decode(encoded) == sections:  # JSON has no dates, for one
            write_by_rename(entry, pack(key + encoded))
    return sections


def read_params_file(path: Path = PARAMS_FILE) -> dict[str, Any]:
    try:
        sections = _parse_once(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        raise UsageError(f"{path} is missing: run this in a project made by `corpusmill init`") from None
    except (UsageError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid YAML in UTF-8: {' '.join(str(error).split())}") from None
    if not isinstance(sections, dict):
        raise UsageError(f"{path} must hold sections such as `clean:`")
    return sections


def load_params(section: str, model: type[Model], path: Path = PARAMS_FILE) -> Model:
    values = read_params_file(path).get(section)
    return convert_params(section, {} if values is None else values, model)


def convert_params(name: str, values: object, model: type[Model]) -> Model:
    try:
        params = msgspec.convert(values, model)
    except msgspec.ValidationError as error:
        raise UsageError(f"params.yaml: {_explain(str(error), name, values, model)}") from None
    if isinstance(params, SourceParams):
        for pattern in params.by_source:
            convert_params(f"{name}.by_source.{pattern}", params.overridden([pattern]), model)
    return params


def _explain(message: str, name: str, values: Any, model: type) -> str:
    import difflib

    parsed = _ERROR.fullmatch(message)
    assert parsed is not None
    problem, path = parsed["problem"], parsed["path"] or ""
    if unknown := _UNKNOWN.fullmatch(problem):
        close = difflib.get_close_matches(unknown[1], _fields(model), 1)
        return f"{name}{path}.{unknown[1]} is not a param" + (f"; did you mean {close[0]}?" if close else "")
    schema = _fields(model).get(path.rpartition(".")[2].partition("[")[0], {})
    if problem.startswith("Invalid enum") and (choices := schema.get("items", schema).get("enum")):
        problem = f"choose one of {', '.join(map(str, choices))}"
    problem = problem[0].lower() + problem[1:].replace("`", "")
    if "[...]" not in path:
        for field, index in _STEP.findall(path):
            values = values[field or int(index)] if values is not None else None
        if not isinstance(values, dict | list):
            return f"{name}{path} is {values!r}: {problem}"
    return f"{name}{path}: {problem}"


def _fields(model: type) -> dict[str, Any]:
    """The schema of each field at any depth, by its own name."""
    definitions = msgspec.json.schema_components([model])[1]
    return {name: schema for one in definitions.values() for name, schema in one.get("properties", {}).items()}
