"""The input files: which there are, what they are called, and how they are grouped into jobs."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from corpusmill.core import make_id
from corpusmill.core.shards import is_boundary
from corpusmill.readers import Refusal
from corpusmill.readers.formats import FORMATS, format_suffix, system_file
from corpusmill.readers.members import file_name
from corpusmill.readers.pieces import PIECE_BYTES

_NOT_DATA = {".git", ".hg", ".dvc"}  # DVC does not look inside these either
_FILE_OVERHEAD_BYTES = 1000  # opening a file costs about as much as cleaning this much text


class InputFile(Struct):
    path: Path
    name: str  # the path below the folder that was given, before masking
    id: str
    suffix: str
    size: int
    refusal: Refusal | None  # why it is not even opened


def find_files(root: Path, prefix: str = "") -> Iterator[InputFile]:
    """The files below a folder, or the file itself."""
    if not root.is_dir():
        yield _input_file(root, file_name(os.fsencode(root.name)))
        return
    with os.scandir(root) as entries:
        for entry in list(entries):
            if entry.name in _NOT_DATA:
                continue
            name = prefix + file_name(os.fsencode(entry.name))
            if entry.is_dir(follow_symlinks=False):
                yield from find_files(root / entry.name, f"{name}/")
            else:
                yield _input_file(root / entry.name, name)


def _input_file(path: Path, name: str) -> InputFile:
    try:
        status = path.stat()
        mode, size = status.st_mode, status.st_size
    except OSError:
        mode = size = 0
    refusal = system_file(name)
    if stat.S_ISDIR(mode):
        refusal = Refusal("linked_folder", "DVC does not follow links to folders: copy the folder in")
    elif not stat.S_ISREG(mode) or not os.access(path, os.R_OK):
        refusal = Refusal("unreadable", "not an ordinary file that may be read: check the link or its permissions")
    return InputFile(path, name, make_id(name), format_suffix(name), size, refusal)


def group_files(files: Iterable[InputFile]) -> Iterator[list[InputFile]]:
    """Runs of small, quickly read files, cut where their names decide. Any other file stands alone."""
    group: list[InputFile] = []
    filled = 0
    for file in files:
        shares = file.suffix in FORMATS and FORMATS[file.suffix].light and file.refusal is None
        size = file.size + _FILE_OVERHEAD_BYTES if shares else PIECE_BYTES
        if group and is_boundary(file.id, size, filled, PIECE_BYTES):
            yield group
            group, filled = [], 0
        if size >= PIECE_BYTES:
            yield [file]
        else:
            group.append(file)
            filled += size
    if group:
        yield group
