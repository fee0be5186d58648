"""Writing a JSONL file of the dataset. What the last run's file holds is copied from there, in long stretches."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from msgspec import Struct, msgpack

from corpusmill.core import Executor, make_id
from corpusmill.dataset.mix import Lines, Numbers
from corpusmill.dataset.spool import Spool

_ID_START = len(b'{"id":"')
_BLOCK_BYTES = 1_000_000
_NOWHERE = -1


class _Layout(Struct):
    """Which line of which draft each line of a file is."""

    drafts: list[str]  # each is named by its content
    firsts: list[int]
    rows: bytes
    copies: bytes
    sizes: bytes


class _Places(NamedTuple):
    """Where each line is read from."""

    descriptors: Numbers
    starts: Numbers
    sizes: Numbers


def export_lines(executor: Executor, path: Path, lines: Lines, spool: Spool) -> None:
    drafts = [draft.name for draft in spool.paths]
    layout = _Layout(drafts, spool.firsts.tolist(), lines.rows.tobytes(), lines.copies.tobytes(), b"")
    note = executor.take_output(export_lines, path)
    earlier = msgpack.decode(note, type=_Layout) if note else _Layout([], [0], b"", b"", b"")
    if note and (earlier.drafts, earlier.rows, earlier.copies) == (drafts, layout.rows, layout.copies):
        return
    with open(path if note else os.devnull, "rb") as old:
        path.unlink(missing_ok=True)
        starts = _starts_in(earlier, layout)[lines.rows]
        is_new = starts == _NOWHERE
        starts[is_new] = spool.unpack(lines.rows[is_new])
        descriptors = np.where(is_new, spool.scratch.fileno(), old.fileno())
        places = _Places(descriptors, starts, spool.index["bytes"][lines.rows].astype(np.int64))
        with path.open("wb") as file:
            layout.sizes = b"".join(sizes.tobytes() for sizes in _copy(places, lines.copies, file))
    executor.leave_output(export_lines, path, msgpack.encode(layout))


def _starts_in(earlier: _Layout, now: _Layout) -> Numbers:
    """For each row of the spool, where its line starts in the earlier file."""
    rows, copies, sizes = (np.frombuffer(part, np.int64) for part in (earlier.rows, earlier.copies, earlier.sizes))
    by_earlier_row, starts = np.full(earlier.firsts[-1], _NOWHERE), np.full(now.firsts[-1], _NOWHERE)
    by_earlier_row[rows[copies == 0]] = (np.cumsum(sizes) - sizes)[copies == 0]
    spans = dict(zip(earlier.drafts, pairwise(earlier.firsts), strict=True))
    for draft, span in zip(now.drafts, pairwise(now.firsts), strict=True):
        if draft in spans:
            starts[slice(*span)] = by_earlier_row[slice(*spans[draft])]
    return starts


def _copy(places: _Places, copies: Numbers, file: IO[bytes]) -> Iterator[Numbers]:
    """Write a block at a time, and yield the sizes that its lines came to."""
    cuts = np.flatnonzero(np.diff(np.cumsum(places.sizes) // _BLOCK_BYTES, prepend=-1)).tolist()
    for start, end in pairwise([*cuts, len(copies)]):
        descriptors, starts, sizes, numbers = (part[start:end] for part in (*places, copies))
        follows = (np.diff(starts) == sizes[:-1]) & (np.diff(descriptors) == 0) & (numbers[1:] + numbers[:-1] == 0)
        heads = np.flatnonzero(np.append(True, ~follows))
        lengths = np.add.reduceat(sizes, heads)
        stretches = list(map(os.pread, descriptors[heads].tolist(), lengths.tolist(), starts[heads].tolist()))
        for place in np.flatnonzero(numbers[heads]).tolist():
            stretches[place] = _renamed(stretches[place], numbers.item(heads[place]))
            sizes[heads[place]] = len(stretches[place])
        file.write(b"".join(stretches))
        yield sizes


def _renamed(line: bytes, copy: int) -> bytes:
    end = line.index(b'"', _ID_START)
    return line[:_ID_START] + make_id(line[_ID_START:end].decode(), "copy", copy).encode() + line[end:]
