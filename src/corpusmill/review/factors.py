"""What differs between two builds of a stage, its input rows apart: params, lists, prompts and code."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from corpusmill.core.project import FINGERPRINTS
from corpusmill.core.text import matches_source
from corpusmill.review.result import Factor, Via
from corpusmill.review.store import MissingDataError
from corpusmill.review.tables import TABLES
from corpusmill.review.version import Version

UNKNOWN = Factor("unknown")
_CODE_FOLDERS = ("stages/", "src/", f"{FINGERPRINTS.as_posix()}/")
_KIND_ORDER = ("param", "input", "file_added", "file_edited", "file_moved", "file_removed", "code", "build", "unknown")

Keys = tuple[str, ...]


class Cause(NamedTuple):
    factors: tuple[Factor, ...] = (UNKNOWN,)
    via: Via = ""  # how a change to other records reached this one
    rule: str = ""

    def plus(self, factors: Iterable[Factor]) -> "Cause":
        return self._replace(factors=in_order((*self.factors, *factors)))


def in_order(factors: Iterable[Factor]) -> tuple[Factor, ...]:
    known = sorted(set(factors) - {UNKNOWN}, key=lambda factor: (_KIND_ORDER.index(factor.kind), factor.name))
    return tuple(known) or (UNKNOWN,)


def _flat(values: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Keys stay apart, since a source's pattern may hold dots."""
    if isinstance(values, dict):
        for key, value in values.items():
            yield from _flat(value, (*keys, str(key)))
    else:
        yield keys, values


def params_for(params: dict[str, Any], source: str | None) -> dict[Keys, tuple[str, Any]]:
    """Each param's value for a source, and the name under which it is set. For no source, the params as written."""
    flat = dict(_flat(params))
    own = {keys: (".".join(keys), value) for keys, value in flat.items() if source is None or "by_source" not in keys}
    for keys, value in flat.items():
        if source is not None and keys[1:2] == ("by_source",) and keys[3:] and matches_source(source, keys[2]):
            own[keys[0], *keys[3:]] = ".".join(keys), value
    return own


class Settings:
    """The differences of one stage."""

    def __init__(self, old: Version, new: Version, stage: str) -> None:
        self.stage = stage
        self.both_built = stage in old.stages and stage in new.stages
        self.params = old.stage_params(stage), new.stage_params(stage)
        keys = (keys for own in self.params for keys, _ in _flat(own))
        self._patterns = list({one[2] for one in keys if one[1:2] == ("by_source",) and one[3:]})
        self._by_patterns: dict[tuple[bool, ...], list[tuple[str, Factor]]] = {}
        self.inputs = list(dict.fromkeys(_inputs(old, new, stage))) if self.both_built else []

    def everything(self) -> list[Factor]:
        return [factor for _, factor in self._param_changes(None)] + self.inputs

    def for_source(self, source: str) -> list[tuple[str, Factor]]:
        """Each factor that can touch a source, after the name that it has without `by_source`."""
        matches = tuple(matches_source(source, pattern) for pattern in self._patterns)
        if matches not in self._by_patterns:
            self._by_patterns[matches] = [*self._param_changes(source), *((f.name, f) for f in self.inputs)]
        return self._by_patterns[matches]

    def _param_changes(self, source: str | None) -> Iterator[tuple[str, Factor]]:
        old, new = (params_for(own if self.both_built else {}, source) for own in self.params)
        for keys in old | new:
            (old_name, before), (new_name, after) = old.get(keys, ("", None)), new.get(keys, ("", None))
            if before != after:
                name = new_name if "by_source" in new_name else max(old_name, new_name, key=len)
                yield ".".join(keys), Factor("param", name, before, after)


def _inputs(old: Version, new: Version, stage: str) -> Iterator[Factor]:
    before, after = old.hashes(stage, "deps"), new.hashes(stage, "deps")
    if old.stages[stage].get("cmd") != new.stages[stage].get("cmd"):
        yield Factor("code", stage)
    for path in before | after:
        maker = new.makers.get(path) or old.makers.get(path) or ""
        if before.get(path) == after.get(path) or path == "data/raw":
            continue
        if path.startswith(_CODE_FOLDERS):
            yield Factor("code", stage)
        elif maker and maker not in (*TABLES, "collect"):
            yield from Settings(old, new, maker).everything() or [Factor("input", path)]
        elif not maker and not path.startswith(tuple(table.path for table in TABLES.values())):
            yield from (Factor("input", name) for name in _changed_files(old, new, path))


def _changed_files(old: Version, new: Version, path: str) -> list[str]:
    """The files of a folder that differ, or the folder itself if they are many or can't be told."""
    with suppress(MissingDataError):
        before, after = old.files(path), new.files(path)
        if 0 < len(names := [name for name in before | after if before.get(name) != after.get(name)]) <= 5:
            return sorted(names)
    return [path]
