"""How far the corpus has moved from the base revision's, from committed metrics alone."""

from collections.abc import Mapping
from math import log

from corpusmill.gates.judge import Metrics

DISTRIBUTIONS = "profile.distributions."
_REMAINDER = "_other"
_SMOOTHING = 0.001  # keeps a value that only one side has from making the divergence infinite


def group(metrics: Metrics, prefix: str) -> dict[str, float]:
    """The numbers under a dotted prefix, by the rest of their names."""
    numbers = ((name, value) for name, value in metrics.items() if isinstance(value, int | float))
    return {name.removeprefix(prefix): value for name, value in numbers if name.startswith(prefix)}


def kl_divergence(counts: Mapping[str, float], base: Mapping[str, float]) -> float:
    """KL(counts ‖ base), in nats."""
    keys = sorted(counts.keys() | base.keys())

    def shares(own: Mapping[str, float]) -> list[float]:
        total = sum(own.values()) or 1
        return [(1 - _SMOOTHING) * own.get(key, 0) / total + _SMOOTHING / len(keys) for key in keys]

    return sum(now * log(now / before) for now, before in zip(shares(counts), shares(base), strict=True))


def drift_metrics(metrics: Metrics, base: Metrics) -> dict[str, float]:
    """`drift.<name>` for each distribution that `profile` records."""
    names = sorted({name.partition(".")[0] for name in group(metrics, DISTRIBUTIONS)})
    pairs = {name: [group(side, f"{DISTRIBUTIONS}{name}.") for side in (metrics, base)] for name in names}
    return {f"drift.{name}": round(kl_divergence(*_comparable(*pair)), 4) for name, pair in pairs.items()}


def _comparable(*sides: dict[str, float]) -> list[dict[str, float]]:
    """Only the commonest words are named. One that a side leaves out is in its remainder, and is taken to be as near
    to the other side's share as it can be: no commoner than the rarest word that this side does name."""
    return [_with_unnamed(own, other) for own, other in (sides, sides[::-1])]


def _with_unnamed(own: dict[str, float], other: dict[str, float]) -> dict[str, float]:
    if not (remainder := own.get(_REMAINDER)):
        return own
    rarest, scale = min(own.values()), sum(own.values()) / (sum(other.values()) or 1)
    unnamed = {key: min(count * scale, rarest) for key, count in other.items() if key not in own}
    room = min(1, remainder / (sum(unnamed.values()) or 1))
    unnamed = {key: count * room for key, count in unnamed.items()}
    return own | unnamed | {_REMAINDER: max(remainder - sum(unnamed.values()), 0)}
