"""How often each row of one training file appears, and in what order."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusmill.dataset.messages import Label
from corpusmill.dataset.params import Mix

Index = NDArray[np.void]
Numbers = NDArray[np.int64]
_CHOICE, _ORDER = 0, 1  # the purposes of a row's draws; its nth copy is ordered by draw _ORDER + n


class Lines(NamedTuple):
    """A file's lines, in order: each one's row, and which copy of that row it is, from 0."""

    rows: Numbers
    copies: Numbers


def group_of(label: Label, mix: Mix) -> str:
    return "/".join(getattr(label, facet) for facet in mix.by)


def mix_rows(index: Index, labels: list[Label], mix: Mix) -> Lines:
    if mix.method == "all":
        return shuffle(index, np.ones(len(index), np.int64), mix.seed)
    chance = _draws(index["id"], mix.seed, _CHOICE)
    if mix.method == "weights":
        return shuffle(index, np.floor(_weights(index, labels, mix) + chance).astype(np.int64), mix.seed)
    names, label_groups = np.unique([group_of(label, mix) for label in labels], return_inverse=True)
    present, groups = np.unique(label_groups[index["label"]], return_inverse=True)
    sizes = index["chars"].astype(np.int64) if mix.unit == "chars" else np.ones(len(index), np.int64)
    members = _members(groups, np.argsort(chance, kind="stable"))
    repeats = _repeats(names[present].tolist(), np.bincount(groups), np.bincount(groups, sizes), mix)
    counts = np.zeros(len(index), np.int64)
    for own, times in zip(members, repeats.tolist(), strict=True):
        counts[own] = int(times) + (_midpoints(sizes[own]) < times % 1)
        counts[own[0]] = max(counts[own[0]], times > 0)  # a group with any share at all is not rounded away
    return _interleave(shuffle(index, counts, mix.seed), groups, sizes)


def shuffle(index: Index, counts: Numbers, seed: int) -> Lines:
    """Ordered by a hash of each line's own id, so a new row only takes a place between the others."""
    rows = np.repeat(np.arange(len(index)), counts)
    copies = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
    order = np.argsort(_draws(index["id"][rows], seed, _ORDER + copies), kind="stable")
    return Lines(rows[order], copies[order])


def _draws(ids: NDArray[np.uint64], seed: int, purposes: Numbers | int) -> NDArray[np.float64]:
    """As `id_fraction`, for a whole corpus at once: SplitMix64's scrambler after each part."""
    state = ids
    for part in (np.uint64(seed % 2**64), np.asarray(purposes, np.uint64)):
        state = (state ^ part) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> 27)) * np.uint64(0x94D049BB133111EB)
        state ^= state >> 31
    return (state >> 11) / 2**53


def _weights(index: Index, labels: list[Label], mix: Mix) -> NDArray[np.float64]:
    """Expected copies. They are not scaled to the corpus, so a new document changes no other row's."""
    by_band = {str(band): factor for band, factor in mix.weights.difficulty.items()}
    difficulty = np.array([by_band.get(label.difficulty_band, 1.0) for label in labels])[index["label"]]
    trust = index["trust"].astype(np.float64) ** mix.weights.trust
    weights = mix.weights.scale * trust * (1 + mix.weights.domain * index["domain_weight"]) * difficulty
    return np.asarray(np.minimum(weights, mix.max_repeats))


def _repeats(names: list[str], rows: Numbers, sizes: NDArray[np.generic], mix: Mix) -> NDArray[np.float64]:
    """How many times over each group is taken."""
    if mix.method == "strata":
        wanted = np.maximum(rows * mix.strata.share, mix.strata.min_rows)
        return np.asarray(np.minimum(np.minimum(wanted, mix.strata.max_rows or np.inf) / rows, 1))
    have = sizes.astype(np.float64)
    if mix.method == "temperature":
        shares = have**mix.temperature
        return np.asarray(np.minimum(shares / shares.sum() * have.sum() / have, mix.max_repeats))
    shares = np.array([mix.proportions.get(name, 0.0) for name in names])
    if not shares.any():
        return shares
    repeats = shares / shares.sum() * have[shares > 0].sum() / have
    return np.asarray(repeats * min(1, mix.max_repeats / repeats.max()))  # a shorter file, not a bent proportion


def _members(groups: Numbers, order: Numbers) -> list[Numbers]:
    """The places that each group has, in `order`."""
    grouped = order[np.argsort(groups[order], kind="stable")]
    return np.split(grouped, np.cumsum(np.bincount(groups))[:-1]) if len(order) else []


def _midpoints(sizes: Numbers) -> NDArray[np.float64]:
    """Where the middle of each item lies, from 0 to 1, when they are laid end to end."""
    return np.asarray((np.cumsum(sizes) - sizes / 2) / max(sizes.sum(), 1))


def _interleave(lines: Lines, groups: Numbers, sizes: Numbers) -> Lines:
    """Spread each group evenly over the file, so that any stretch has the proportions of the whole."""
    places = np.zeros(len(lines.rows))
    for own in _members(groups[lines.rows], np.arange(len(lines.rows))):
        places[own] = _midpoints(sizes[lines.rows[own]])
    order = np.argsort(places, kind="stable")
    return Lines(lines.rows[order], lines.copies[order])
