"""A large file as runs of lines whose content decides where they end, so that a changed row changes one run."""

from collections.abc import Iterator
from dataclasses import InitVar, dataclass
from pathlib import Path

import xxhash

from corpusmill.core.ids import digest_bytes

_PIECE_BYTES = 200_000  # small, since a shuffle scatters one document's rows over as many pieces


@dataclass
class Piece:
    """A job's key is made of its arguments' fields. The place is no field, so a piece that only moved stays cached."""

    digest: str
    place: InitVar[tuple[Path, int, int]]

    def __post_init__(self, place: tuple[Path, int, int]) -> None:
        self._place = place

    def lines(self) -> list[bytes]:
        path, start, size = self._place
        with path.open("rb") as file:
            file.seek(start)
            return file.read(size).removesuffix(b"\n").split(b"\n")


def cut_pieces(path: Path) -> Iterator[Piece]:
    run: list[bytes] = []
    start = 0
    with path.open("rb", buffering=1 << 20) as file:
        for line in file:
            run.append(line)
            if xxhash.xxh3_64_intdigest(line) % _PIECE_BYTES < len(line):
                content = b"".join(run)
                yield Piece(digest_bytes(content), (path, start, len(content)))
                start, run = start + len(content), []
    if content := b"".join(run):
        yield Piece(digest_bytes(content), (path, start, len(content)))
