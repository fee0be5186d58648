"""A file of the export as an endless or repeated stream of lines."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from corpusmill.core import CorpusmillError, id_fraction

_RUN_LINES = 32


def stream_lines(path: Path, epochs: int, seed: int) -> Iterator[bytes]:
    """The first epoch is the file as it is. Later ones shuffle runs of lines, which keeps the mix within each run."""
    if not path.is_file():
        raise CorpusmillError(f"data/dataset/{path.name} is missing: run `dvc repro dataset` or `dvc pull`")
    if not path.stat().st_size:
        raise CorpusmillError(f"data/dataset/{path.name} has no rows")
    with path.open("rb") as file:  # held open, so that a rebuild meanwhile changes nothing for this reader
        starts = [0]
        while run := list(islice(file, _RUN_LINES)):
            starts.append(file.tell())
            yield from run
        for epoch in range(1, epochs) if epochs else count(1):
            for number in sorted(range(len(starts) - 1), key=lambda number: id_fraction(number, seed, epoch)):
                file.seek(starts[number])
                yield from islice(file, _RUN_LINES)
