"""The main distributions, for the page and for `dvc plots`."""

from math import ceil

from corpusmill.report.facts import Facts
from corpusmill.report.figures import bin_start
from corpusmill.report.shards import RATING_STEPS

Bins = list[tuple[float, int]]  # where each starts, and its count

_CHUNK_STEP = 200
_TOP_RATING = 5


def document_length(facts: Facts) -> Bins:
    return [(bin_start(name), count) for name, count in facts.profile["corpus"]["document_chars"]]


def chunk_length(facts: Facts) -> Bins:
    """The metric leaves out empty bins."""
    counts = {bin_start(name): count for name, count in facts.counts("chunk.lengths").items()}
    return [
        (start, counts.get(start, 0)) for start in sorted({*counts, *range(0, max(counts, default=1), _CHUNK_STEP)})
    ]


def merged(bins: Bins, most: int) -> Bins:
    """Neighbours joined, until there are no more than `most`."""
    size = ceil(len(bins) / most) or 1
    return [(bins[at][0], sum(count for _, count in bins[at : at + size])) for at in range(0, len(bins), size)]


def quality(facts: Facts) -> Bins:
    return sorted((bin_start(name) / 100, count) for name, count in facts.counts("score.quality_histogram").items())


def rating(facts: Facts) -> Bins:
    counts, last = facts.totals["score"].ratings, _TOP_RATING * RATING_STEPS - 1
    return [(step / RATING_STEPS, counts[step] + (step == last) * counts[last + 1]) for step in range(last + 1)]


def grades(facts: Facts) -> list[tuple[str, int]]:
    return [(grade, facts.metric(f"score.grades.{grade}")) for grade in "ABC"]


def difficulty(facts: Facts) -> list[tuple[str, int]]:
    return [(band, facts.metric(f"score.difficulty.{band}")) for band in ("easy", "medium", "hard")]
