"""What one `QuestionIndex` would say of the whole corpus, from a few numbers a question and cached jobs."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress, count, groupby

from msgspec import Raw, Struct, msgpack

from corpusmill.core import Executor
from corpusmill.core.ids import ID_DIGITS
from corpusmill.generate.samples.asked import NUMBER, Asked
from corpusmill.generate.samples.questions import FEW, QuestionIndex

_BUCKETS = 61  # a prime, since a group's hash is odd


class _Plan(Struct):
    """All that the numbers can tell."""

    exact: list[dict[str, str]]  # for each shard, the id of each exact repeat, with that of the first to ask so
    batches: list[bytes]  # the id, group and words of each question that is to be compared word by word
    shards: list[list[int]]  # where each of those stands


def find_twins(executor: Executor, shards: Sequence[Asked], similarity: float) -> list[dict[str, str]]:
    """For each shard, the id of each sample whose question was asked before, with the id of the one that stays."""
    (plan,) = executor.run(_plan, [(shards,)])
    near: dict[str, str] = {}
    twins: list[dict[str, str]] = [{} for _ in shards]
    jobs = [(batch, similarity) for batch in plan.batches]
    for shard_of, found in zip(plan.shards, executor.run(_near_twins, jobs), strict=True):
        for place, name, twin in found:
            near[name] = twins[shard_of[place]][name] = twin
    for own, exact in zip(twins, plan.exact, strict=True):
        own |= {name: near.get(first, first) for name, first in exact.items()}
    return twins


class _Questions:
    """All shards' columns end to end, so that a question is a row."""

    def __init__(self, shards: Sequence[Asked]) -> None:
        self._shards = shards
        self._starts = [0, *accumulate(len(asked.ids) // ID_DIGITS for asked in shards)]
        self.wordings = _column(asked.wordings for asked in shards)
        self.groups = _column(asked.groups for asked in shards)
        self._parts = _column(asked.parts for asked in shards)
        self._part_starts = array(NUMBER, accumulate(_column(asked.part_counts for asked in shards), initial=0))

    def shard(self, row: int) -> int:
        return bisect_right(self._starts, row) - 1

    def id(self, row: int) -> str:
        shard = self.shard(row)
        start = (row - self._starts[shard]) * ID_DIGITS
        return self._shards[shard].ids[start : start + ID_DIGITS]

    def parts(self, row: int) -> Sequence[int]:
        return self._parts[self._part_starts[row] : self._part_starts[row + 1]]

    def words(self, rows: Iterable[int]) -> Iterator[Raw]:
        for shard, own in groupby(rows, self.shard):
            words = msgpack.decode(self._shards[shard].words, type=list[Raw])
            yield from (words[row - self._starts[shard]] for row in own)


def _column(pieces: Iterable[bytes]) -> Sequence[int]:
    return array(NUMBER, b"".join(pieces))


def _plan(shards: Sequence[Asked]) -> _Plan:
    questions = _Questions(shards)
    exact: list[dict[str, str]] = [{} for _ in shards]
    firsts: dict[int, int] = {}
    repeats = set()
    for row in _rows_with(_repeated(questions.wordings), questions.wordings):
        if (first := firsts.setdefault(questions.wordings[row], row)) != row:
            exact[questions.shard(row)][questions.id(row)] = questions.id(first)
            repeats.add(row)

    # A group is compared in one job, that of the shard in which it begins.
    homes: dict[int, int] = {}
    entries = defaultdict[int, list[tuple[str, int, Raw]]](list)
    shards_of = defaultdict[int, list[int]](list)
    compared = _to_compare(questions, repeats)
    for row, words in zip(compared, questions.words(compared), strict=True):
        group, shard = questions.groups[row], questions.shard(row)
        home = homes.setdefault(group, shard)
        entries[home].append((questions.id(row), group, words))
        shards_of[home].append(shard)
    return _Plan(exact, list(map(msgpack.encode, entries.values())), list(shards_of.values()))


def _to_compare(questions: _Questions, repeats: set[int]) -> list[int]:
    """The questions that share a part with another; and of the rest, as many as decide how a group is searched."""
    groups = questions.groups
    rows = [row for row in _rows_with(_repeated(filter(None, groups)), groups) if row not in repeats]
    shared = _repeated(chain.from_iterable(map(questions.parts, rows)))
    sharing = {row for row in rows if not shared.isdisjoint(questions.parts(row))}
    room = {groups[row]: FEW + 1 for row in sharing}
    compared = []
    for row in rows:
        if row in sharing:
            compared.append(row)
        elif room.get(groups[row]):
            room[groups[row]] -= 1
            compared.append(row)
    return compared


def _repeated(values: Iterable[int]) -> set[int]:
    """They are counted a bucket at a time, since one set of them all would take ten times their memory."""
    buckets = [array(NUMBER) for _ in range(_BUCKETS)]
    for value in values:
        buckets[value % _BUCKETS].append(value)
    return {value for bucket in buckets for value, times in Counter(bucket).items() if times > 1}


def _rows_with(wanted: set[int], column: Sequence[int]) -> Iterator[int]:
    return compress(count(), map(wanted.__contains__, column))


def _near_twins(entries: bytes, similarity: float) -> list[tuple[int, str, str]]:
    """The place and id of each entry that has an earlier twin, and that twin's id."""
    index = QuestionIndex(similarity)
    numbered = enumerate(msgpack.decode(entries))
    return [
        (place, name, twin) for place, (name, group, words) in numbered if (twin := index.near_twin(name, group, words))
    ]
