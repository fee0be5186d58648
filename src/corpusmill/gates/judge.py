"""One gate, and its verdict."""

import difflib
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from corpusmill.core import Params
from corpusmill.core.params import convert_params, load_params
from corpusmill.core.project import DATA_STAGES, PARAMS_FILE

Metrics = Mapping[str, Any]
Status = Literal["passed", "warned", "failed", "skipped"]
Change = Annotated[float, Meta(ge=0)]

AGAINST_BASE = ("drift.", "new_drops.")
AFTER_THE_VERDICTS = ("report.", "track.", "gate.", "tokenize.", "train.", "evaluate.")
_ROUNDING = 1e-9


class Gate(Params, frozen=True):
    """`metric` is a dotted name that starts with its stage. With a `*`, every match is judged, if any."""

    metric: str
    min: float | None = None
    max: float | None = None
    max_drop: Change | None = None
    max_rise: Change | None = None
    level: Literal["fail", "warn", "off"] = "fail"

    def __post_init__(self) -> None:
        limits = [limit for limit in (self.min, self.max, self.max_drop, self.max_rise) if limit is not None]
        if not limits or not all(map(isfinite, limits)):
            raise ValueError("a gate needs a number as min, max, max_drop or max_rise")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max, so nothing could pass")


class Verdict(Struct):
    gate: str
    status: Status
    message: str
    metric: str = ""


def load_gates(project: Path = Path()) -> dict[str, Gate]:
    written = load_params("gates", dict[str, Any], project / PARAMS_FILE)
    gates = {name: convert_params(f"gates.{name}", values, Gate) for name, values in written.items()}
    return {name: gate for name, gate in gates.items() if gate.level != "off"}


def judge(name: str, gate: Gate, metrics: Metrics, base: Metrics | None) -> Iterator[Verdict]:
    """A verdict for each metric that the gate names. Without `base`, only absolute limits are judged."""
    if gate.metric.startswith(AGAINST_BASE) and not base:
        yield Verdict(name, "skipped", f"{gate.metric} needs a base revision with metrics", gate.metric)
    elif "*" in gate.metric:
        matches = [metric for metric in metrics if fnmatchcase(metric, gate.metric) and _is_number(metrics[metric])]
        yield from (_judge_value(name, gate, metric, metrics[metric], base) for metric in matches)
        if not matches:
            yield Verdict(name, "skipped", f"no metric matches {gate.metric}", gate.metric)
    elif _is_number(value := _value(metrics, gate.metric)):
        yield _judge_value(name, gate, gate.metric, value, base)
    else:
        message = f"the metric {gate.metric} is missing: {_hint(gate.metric, metrics)}"
        yield Verdict(name, "failed", message, gate.metric)


def _hint(missing: str, metrics: Metrics) -> str:
    stage = missing.partition(".")[0]
    if stage in (*DATA_STAGES, "validate") and not any(metric.startswith(f"{stage}.") for metric in metrics):
        return f"run `dvc repro` and commit metrics/{stage}.json"
    close = difflib.get_close_matches(missing, [metric for metric in metrics if _is_number(metrics[metric])], 1, 0.8)
    return f"did you mean {close[0]}?" if close else "`dvc metrics show` lists those that there are"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and isfinite(value)


def _value(metrics: Metrics, metric: str) -> Any:
    """A stage lists only the reasons that it met, so one that it does not list counts 0."""
    stage, is_reason, _ = metric.partition(".reasons.")
    return metrics.get(metric, 0 if is_reason and f"{stage}.dropped" in metrics else None)


def _judge_value(name: str, gate: Gate, metric: str, value: float, base: Metrics | None) -> Verdict:
    before: Any = _value(base or {}, metric)
    measured = {"min": -value, "max": value}
    if _is_number(before):
        measured |= {"max_drop": before - value, "max_rise": value - before}
    limits = [
        (f"{kind} {limit:.10g}", amount - (-limit if kind == "min" else limit))
        for kind, amount in measured.items()
        if (limit := getattr(gate, kind)) is not None
    ]
    found = f"{metric} is {value:.10g}" + (f", was {before:.10g}" if _is_number(before) else "")
    if not limits:
        return Verdict(name, "skipped", f"{found}, with no base value to compare", metric)
    if broken := [limit for limit, excess in limits if excess > _ROUNDING]:
        return Verdict(name, "failed" if gate.level == "fail" else "warned", f"{found}: past {broken[0]}", metric)
    return Verdict(name, "passed", f"{found} ({', '.join(limit for limit, _ in limits)})", metric)
