"""A stage's numbers, as its metrics file and as its summary line."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from corpusmill.core.cache import write_by_rename
from corpusmill.core.errors import CorpusmillError
from corpusmill.core.project import METRICS

_DIGITS = 4  # beyond this, floats differ between processors
_TOP_REASONS = 3
_NAMED = 10


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def nest(counts: Mapping[str, int]) -> dict[str, Any]:
    """Turn `group/name` keys into groups."""
    nested: dict[str, Any] = {}
    for key, count in counts.items():
        group, slash, name = key.partition("/")
        if slash:
            nested.setdefault(group, {})[name] = count
        else:
            nested[key] = count
    return nested


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested values under dotted names, as DVC shows them."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, dict) and value else {f"{prefix}{key}": value}
    return flat


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, _DIGITS) if isinstance(value, float) else value


def write_metrics(path: Path, metrics: Mapping[str, Any]) -> None:
    text = json.dumps(_rounded(dict(metrics)), ensure_ascii=False, indent=2, sort_keys=True, allow_nan=False)
    write_by_rename(path, f"{text}\n".encode())


def metrics_prefix(path: Path) -> str:
    """`evaluate.small.` for metrics/evaluate/small.json."""
    return ".".join(path.relative_to(METRICS).with_suffix("").parts) + "."


def read_metrics(project: Path = Path()) -> dict[str, Any]:
    """Every metric of a project, under a dotted name that starts with its stage."""
    metrics: dict[str, Any] = {}
    for path in sorted((project / METRICS).rglob("*.json")):
        try:
            values = json.loads(path.read_bytes())
        except ValueError:
            raise CorpusmillError(f"{path} is not JSON, perhaps after a merge: run `dvc repro`") from None
        if isinstance(values, dict):
            metrics |= flatten(values, metrics_prefix(path.relative_to(project)))
    return metrics


def first_few(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (", …" if len(names) > _NAMED else "")


def summarise(counts: Mapping[str, int]) -> str:
    """For example `120 in, 98 kept, 22 dropped (too_short 20, garbled 2)`."""
    reasons = sorted(nest(counts).get("reasons", {}).items(), key=lambda pair: (-pair[1], pair[0]))
    top = ", ".join(f"{reason} {count:,}" for reason, count in reasons[:_TOP_REASONS])
    if others := sum(count for _, count in reasons[_TOP_REASONS:]):
        top += f", other {others:,}"
    line = ", ".join(f"{counts.get(name, 0):,} {name}" for name in ("in", "kept", "dropped"))
    return f"{line} ({top})" if top else line
