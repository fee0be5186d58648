"""Model replies that failed the check against their source."""

from collections import Counter
from pathlib import Path

import msgspec
from msgspec import Struct

from corpusmill.core import CorpusmillError, id_fraction
from corpusmill.report.markup import clip
from corpusmill.report.sampling import Samples
from corpusmill.report.shards import Quote

_EXAMPLES = 3
_QUOTE_CHARS = 160


class _Problem(Struct):
    reason: str
    detail: str


class _Failed(Struct):
    id: str
    source: str
    problems: list[_Problem]


class Failures(Struct):
    """By reason."""

    counts: dict[str, int]
    examples: Samples[Quote]


def read_failures(path: Path, seed: int) -> Failures:
    failures = Failures(Counter(), Samples(_EXAMPLES))
    with path.open("rb") as lines:
        for line in lines:
            try:
                row = msgspec.json.decode(line, type=_Failed)
            except msgspec.DecodeError as error:
                raise CorpusmillError(f"{path} is damaged ({error}): run `dvc checkout --force`") from None
            for reason, detail in {problem.reason: problem.detail for problem in row.problems}.items():
                failures.counts[reason] += 1
                quote = Quote(row.source, clip(detail, _QUOTE_CHARS))
                failures.examples.offer(reason, id_fraction(row.id, seed, "report"), quote)
    return failures
