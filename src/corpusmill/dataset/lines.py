"""Writing a JSONL file of the dataset. What the last run's file holds is copied from there, in long stretches."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from msgspec import msgpack

from corpusmill.core import make_id
from corpusmill.dataset.messages import Layout
from corpusmill.dataset.mix import Numbers
from corpusmill.dataset.spool import Spool

_ID_START = len(b'{"id":"')
_BLOCK_BYTES = 1_000_000
_NOWHERE = -1


class _Places(NamedTuple):
    """Where each line is read from."""

    descriptors: Numbers
    starts: Numbers
    sizes: Numbers


def write_lines(path: Path, layout: bytes, earlier_layout: bytes, earlier_sizes: bytes, spool: Spool) -> bytes:
    """Gives each line's size. If there is an earlier layout, `path` holds the file that had it."""
    now = msgpack.decode(layout, type=Layout)
    earlier = msgpack.decode(earlier_layout, type=Layout) if earlier_layout else Layout([], [0], b"", b"")
    rows, copies = np.frombuffer(now.rows, np.int64), np.frombuffer(now.copies, np.int64)
    with open(path if earlier_layout else os.devnull, "rb") as old:
        path.unlink(missing_ok=True)
        starts = _starts_in(earlier, earlier_sizes, now)[rows]
        is_new = starts == _NOWHERE
        starts[is_new] = spool.unpack(rows[is_new], now.firsts)
        descriptors = np.where(is_new, spool.scratch.fileno(), old.fileno())
        places = _Places(descriptors, starts, spool.sizes[rows].astype(np.int64))
        with path.open("wb") as file:
            return b"".join(sizes.tobytes() for sizes in _copy(places, copies, file))


def _starts_in(earlier: Layout, earlier_sizes: bytes, now: Layout) -> Numbers:
    """For each row of the spool, where its line starts in the earlier file."""
    rows, copies, sizes = (np.frombuffer(part, np.int64) for part in (earlier.rows, earlier.copies, earlier_sizes))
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
