"""Files inside other files."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, NamedTuple

from msgspec.structs import replace

from corpusmill.readers.base import Nest, Raw, ReadParams, Refusal, UnreadableError, require_unpackable
from corpusmill.readers.formats import read_file, require_format, system_file


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]


def file_name(name: bytes) -> str:
    """Names carry no encoding. Chinese Windows writes them in GBK, in archives and so in what is unpacked from them."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("gb18030", "backslashreplace")


def read_members(members: list[Member], params: ReadParams, nest: Nest) -> Iterator[Raw | Refusal]:
    """The limits are judged before anything is unpacked. After that a fault costs one member."""
    if members and nest.depth >= params.max_nesting:
        message = f"archives and mails are nested over {params.max_nesting} deep: unpack it, or raise clean.read."
        raise UnreadableError("too_deep", f"{message}max_nesting")
    size = sum(member.size for member in members)
    require_unpackable(nest.unpacked + size, nest.packed, params)
    nest.unpacked += size
    nest.depth += 1
    try:
        for member in members:
            for item in read_member(member, params, nest):
                yield replace(item, member=f"{member.name}/{item.member}" if item.member else member.name)
    finally:
        nest.depth -= 1


def read_member(member: Member, params: ReadParams, nest: Nest | None = None) -> Iterator[Raw | Refusal]:
    if skipped := system_file(member.name):
        yield skipped
        return
    import tempfile  # slow to load, and the stage's own process only needs `file_name`

    with tempfile.TemporaryDirectory() as folder:
        try:
            # Its own name never reaches the disk, where ../ would lead out of the folder.
            path = Path(folder, f"member{require_format(member.name, member.size, params)}")
            with member.open() as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
        except UnreadableError as error:
            yield error.refusal
        else:
            yield from read_file(path, params, nest)
