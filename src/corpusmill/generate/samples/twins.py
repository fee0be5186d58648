"""What one `QuestionIndex` would say of the whole corpus, from a few numbers a question and cached jobs."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from corpusmill.core import Executor
from corpusmill.generate.samples.asked import INDEX_FIELDS, Asked
from corpusmill.generate.samples.questions import FEW, QuestionIndex

Rows = NDArray[np.intp]

_INDEX = np.dtype(INDEX_FIELDS)


def find_twins(executor: Executor, shards: Sequence[Asked], similarity: float) -> list[dict[str, str]]:
    """For each shard, the id of each sample whose question was asked before, with the id of the one that stays."""
    index = np.frombuffer(b"".join(asked.index for asked in shards), _INDEX)
    shard_of = np.repeat(np.arange(len(shards)), [len(asked.index) // _INDEX.itemsize for asked in shards])
    rows, exact = np.arange(len(index)), _first_equal(index["wording"])

    # A group is compared in one job, that of the shard in which it begins.
    compared = _to_compare(index, exact == rows, np.frombuffer(b"".join(asked.parts for asked in shards), "<u8"))
    homes = shard_of[compared[_first_equal(index["group"][compared])]]
    batches = defaultdict[int, list[int]](list)
    for row, home in zip(compared.tolist(), homes.tolist(), strict=True):
        batches[home].append(row)

    def entries(batch: list[int]) -> bytes:
        places = zip(index[["id", "group", "start", "end"]][batch].tolist(), shard_of[batch].tolist(), strict=True)
        return msgpack.encode(
            [(name, group, shards[shard].words[start:end]) for (name, group, start, end), shard in places]
        )

    near = rows.copy()
    jobs = [(entries(batch), similarity) for batch in batches.values()]
    for batch, pairs in zip(batches.values(), executor.run(_near_twins, jobs), strict=True):
        for later, earlier in pairs:
            near[batch[later]] = batch[earlier]

    kept = near[exact]
    repeats = np.flatnonzero(kept != rows)
    twins: list[dict[str, str]] = [{} for _ in shards]
    names, kept_names = index["id"][repeats].tolist(), index["id"][kept[repeats]].tolist()
    for shard, name, kept_name in zip(shard_of[repeats].tolist(), names, kept_names, strict=True):
        twins[shard][name.decode()] = kept_name.decode()
    return twins


def _first_equal(values: NDArray[np.uint64]) -> Rows:
    """For each value, the place where it first stands."""
    _, firsts, which = np.unique(values, return_index=True, return_inverse=True)
    return firsts[which]


def _to_compare(index: NDArray[np.void], is_new: NDArray[np.bool_], parts: NDArray[np.uint64]) -> Rows:
    """The questions that share a part with another; and of the rest, as many as decide how a group is searched."""
    owners = np.repeat(np.arange(len(index)), index["parts"])
    owners, firsts = owners[is_new[owners]], _first_equal(parts[is_new[owners]])
    shares = np.zeros(len(index), np.bool_)
    shares[owners[np.bincount(firsts)[firsts] > 1]] = True
    loners = np.flatnonzero(is_new & ~shares & np.isin(index["group"], index["group"][shares]))
    loners = loners[np.argsort(index["group"][loners], kind="stable")]
    shares[loners[np.arange(len(loners)) - _first_equal(index["group"][loners]) <= FEW]] = True
    return np.flatnonzero(shares)


def _near_twins(entries: bytes, similarity: float) -> list[tuple[int, int]]:
    """The place of each entry that has an earlier twin, and that twin's."""
    index, places, pairs = QuestionIndex(similarity), {}, []
    for place, (name, group, words) in enumerate(msgpack.decode(entries)):
        places[name.decode()] = place
        if twin := index.near_twin(name.decode(), group, msgpack.decode(words)):
            pairs.append((place, places[twin]))
    return pairs
