"""The distributions that `profile` records, in both versions. The divergences are those that the gates judge."""

from collections.abc import Mapping
from typing import NamedTuple

from corpusmill.core.metrics import flatten, share
from corpusmill.gates.drift import DISTRIBUTIONS, drift_metrics, group
from corpusmill.report.facts import read_json
from corpusmill.report.figures import bin_start
from corpusmill.report.sampling import largest
from corpusmill.review.version import Version

REMAINDER = "_other"

_PROFILE = "metrics/profile.json"
_NAMES = ("words", "length", "sources", "languages")
_SHOWN = 8


class Shift(NamedTuple):
    name: str
    divergence: float
    shares: list[tuple[str, float, float]]  # a value, with its old and its new share


def compare_distributions(old: Version, new: Version) -> list[Shift]:
    if not all(version.files(_PROFILE) for version in (old, new)):
        return []
    before, after = (flatten(read_json(version.path(_PROFILE)), "profile.") for version in (old, new))
    divergences = drift_metrics(after, before)
    return [
        Shift(name, divergence, _shares(name, *(group(side, f"{DISTRIBUTIONS}{name}.") for side in (before, after))))
        for name in _NAMES
        if (divergence := divergences.get(f"drift.{name}")) is not None
    ]


def _shares(name: str, before: Mapping[str, float], after: Mapping[str, float]) -> list[tuple[str, float, float]]:
    """Lengths in their order, or else the values that moved the most. One in a remainder has no known share."""
    sides = before, after
    known = [key for key in {*before, *after} - {REMAINDER} if all(key in one or REMAINDER not in one for one in sides)]
    pairs = {key: [share(side.get(key, 0), sum(side.values())) for side in sides] for key in known}
    moves = {key: abs(now - was) for key, (was, now) in pairs.items()}
    order = sorted(known, key=bin_start) if name == "length" else largest(moves, _SHOWN)
    return [(key, pairs[key][0], pairs[key][1]) for key in order]
