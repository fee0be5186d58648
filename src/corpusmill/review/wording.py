"""Causes, values and ledger rows in words."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from corpusmill.review.result import Factor
from corpusmill.review.words import shorten

_VALUE_CHARS = 100
_FACTORS_SHOWN = 6
_KINDS = {
    "file_added": "new file",
    "file_edited": "edited file",
    "file_removed": "deleted file",
    "file_moved": "moved file",
    "build": "stage built in one version only",
    "unknown": "no recorded cause",
}
_VIAS = {
    "duplicate": "a duplicate came or went",
    "paragraph": "a shared paragraph came or went",
    "reference": "a cross reference came or went",
    "mix": "the mix shifted",
}
_SAID_ALREADY = (
    *("value", "similarity", "limit", "param", "twin", "twin_source", "message", "document", "chunk", "problems"),
    *("numbers_differ", "numbers", "twin_numbers"),
)


def show_value(value: Any) -> str:
    if value is None:
        return "unset"
    text = value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False, default=str)
    return shorten(text, _VALUE_CHARS)


def show_change(old: Any, new: Any) -> str:
    """Of long lists and of mappings, only the items that differ."""
    if isinstance(old, dict) and isinstance(new, dict):
        keys = [key for key in old | new if old.get(key) != new.get(key)]
        old, new = ({key: side[key] for key in keys if key in side} for side in (old, new))
    elif isinstance(old, list) and isinstance(new, list) and len(str([old, new])) > _VALUE_CHARS:
        gone, come = [item for item in old if item not in new], [item for item in new if item not in old]
        if gone or come:
            old, new = ("[" + ", ".join(["…", *map(show_value, items)]) + "]" for items in (gone, come))
    return f"{show_value(old)} → {show_value(new)}"


def describe_factor(factor: Factor) -> str:
    if factor.kind == "param":
        return f"{factor.name}: {show_change(factor.old, factor.new)}"
    if factor.kind == "code":
        return f"changed code or libraries of {factor.name}"
    return f"changed {factor.name}" if factor.kind == "input" else _KINDS[factor.kind]


def describe_cause(factors: Sequence[Factor], via: str = "") -> str:
    parts = [describe_factor(factor) for factor in factors[:_FACTORS_SHOWN]]
    if len(factors) > _FACTORS_SHOWN:
        parts.append(f"{len(factors) - _FACTORS_SHOWN} more")
    return f"{_VIAS[via]} ({' + '.join(parts)})" if via else " + ".join(parts)


def describe_detail(detail: Mapping[str, Any]) -> str:
    """A ledger row's detail, such as `6 against the limit 30 (filter.min_chars)`."""
    parts = [str(detail["message"])] if "message" in detail else []
    if "twin" in detail:
        parts.append(f"its twin is {detail.get('twin_source', '')} {detail['twin'][:10]}".replace("  ", " "))
    if "limit" in detail:
        value = f"similarity {detail['similarity']}" if "similarity" in detail else detail.get("value")
        parts.append(f"{value} against the limit {detail['limit']} ({detail.get('param')})")
    elif "param" in detail:
        parts.append(f"by {detail['param']}")
    if detail.get("numbers_differ"):
        own, twins = (", ".join(detail.get(key, ())) or "none" for key in ("numbers", "twin_numbers"))
        parts.append(f"numbers differ: {own} here, {twins} in the twin")
    parts += (f"{one.get('reason')}: {show_value(one.get('detail'))}" for one in detail.get("problems", ())[:3])
    parts += (f"{key} {show_value(value)}" for key, value in detail.items() if key not in _SAID_ALREADY and value)
    return "; ".join(parts)
