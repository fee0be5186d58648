"""Run the finders that a text gives cause for, and replace what they find."""

import re
from collections import Counter
from collections.abc import Iterator

from corpusmill.clean.mask.cues import finders_for
from corpusmill.clean.mask.folding import fold
from corpusmill.clean.mask.hits import Hit, apply_hits, outside_masks
from corpusmill.clean.mask.params import MaskParams

_MAX_ROUNDS = 8
_DIALLING = re.compile(r"^\(?(?:\+|00)86\)?|[\s().+-]")


def mask_text(text: str, params: MaskParams, counts: Counter[str]) -> str:
    """Mask `text`, and add what was masked to `counts` by type. A second call changes nothing."""
    return mask_value("", text, params, counts)


def mask_value(label: str, value: str, params: MaskParams, counts: Counter[str]) -> str:
    """Mask `value` as if `label` stood before it: a field's key, a column's header or a speaker."""
    for _ in range(_MAX_ROUNDS):  # a mask can lay bare a number that was glued to what it replaced
        hits = _find(label, value, params)
        if not hits:
            break
        value = apply_hits(value, hits, counts)
    return value


def wanted(text: str, hits: list[Hit], params: MaskParams) -> list[Hit]:
    """The hits that the params ask for. Nothing inside an allowed value or an earlier mask is one."""
    spared = [hit for hit in hits if _is_allowed(text[hit.start : hit.end], params)] if params.allow else []
    covered = {position for hit in spared for position in range(hit.start, hit.end)}
    types = {*params.types, *map(str.lower, params.patterns)}
    kept = (hit for hit in hits if hit.type in types and not covered.issuperset(range(hit.start, hit.end)))
    return outside_masks(text, kept)


def _find(label: str, value: str, params: MaskParams) -> list[Hit]:
    hits = list(_built_in(label, value))
    for name, pattern in params.patterns.items():
        spans = (match.span(match.re.groupindex.get("value", 0)) for match in re.finditer(pattern, value))
        hits += (Hit(start, end, name.lower()) for start, end in spans if start < end)
    return wanted(value, hits, params) if hits else hits


def _built_in(label: str, value: str) -> Iterator[Hit]:
    text = f"{label}：{value}" if label else value
    if finders := finders_for(text):
        folded, places = fold(text)
        offset = len(text) - len(value)
        for finder in finders:
            for start, end, mask_type in finder(folded):
                if places[start] >= offset:
                    yield Hit(places[start] - offset, places[end - 1] + 1 - offset, mask_type)


def _is_allowed(found: str, params: MaskParams) -> bool:
    spelling = _spelling(found)
    entries = (_spelling(str(entry)) for entry in params.allow)
    return any(spelling == entry or (entry.startswith("@") and spelling.endswith(entry)) for entry in entries)


def _spelling(value: str) -> str:
    """The same for all the ways to write one phone number or address."""
    value = fold(value)[0].strip().lower()
    return value if "@" in value else _DIALLING.sub("", value).lstrip("0")
