"""A file of the export as an endless or repeated stream of lines."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from corpusmill.core import CorpusmillError, id_fraction
from corpusmill.dataset.pieces import cut_pieces


def stream_lines(path: Path, epochs: int, seed: int) -> Iterator[bytes]:
    """The first epoch is the file as it is. Later ones shuffle runs of lines, which keeps the mix within each run."""
    if not path.is_file():
        raise CorpusmillError(f"data/dataset/{path.name} is missing: run `dvc repro dataset` or `dvc pull`")
    if not path.stat().st_size:
        raise CorpusmillError(f"data/dataset/{path.name} has no rows")
    with path.open("rb") as file:
        yield from file
    pieces = list(cut_pieces(path)) if epochs != 1 else []
    for epoch in range(1, epochs) if epochs else count(1):
        for piece in sorted(pieces, key=lambda piece: id_fraction(piece.digest, seed, epoch)):
            yield from (line + b"\n" for line in piece.lines())
