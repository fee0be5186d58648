"""What is kept of one shard. Arrays are stored as bytes, so this module loads without NumPy."""

from itertools import pairwise

from msgspec import Struct

from corpusmill.core import Record

DOCUMENT_CHARS = (0, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)  # where each bin starts
SENTENCE_WORDS = (1, 5, 10, 15, 31, 50)

Packed = tuple[str, bytes]  # an array's type and its content


class Counted(Struct, array_like=True):
    """Different names, each with its key and its count."""

    names: bytes  # in UTF-8, one to a line
    lengths: Packed  # of those lines, measured by the workers so that the join need not
    keys: Packed
    counts: Packed


class Tally(Struct):
    """Counts of one folder."""

    figures: dict[str, dict[str, int]]  # by group, such as `totals` or `languages`
    characters: Counted
    words: Counted


class ShardTally(Struct):
    folders: dict[str, Tally]
    candidates: Counted
    neighbours: Packed  # each candidate's sample in turn, as pairs of the characters before and after it


def bin_names(starts: tuple[int, ...]) -> list[str]:
    return [*(f"{start}-{end - 1}" for start, end in pairwise(starts)), f"{starts[-1]}-up"]


def tally_shard(records: list[Record], own_words: tuple[str, ...]) -> ShardTally:
    from corpusmill.profile.counting import count_shard

    return count_shard(records, own_words)
