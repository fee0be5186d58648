"""ZIP archives: each member is read as if it were a file."""

import stat
import struct
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from zipfile import ZipInfo

from corpusmill.readers.base import Nest, Raw, ReadParams, Refusal
from corpusmill.readers.members import Member, file_name, read_members
from corpusmill.readers.zips import Package, open_entry, open_zip

_UTF8_FLAG = 0x800
_UNICODE_PATH = 0x7075  # the extra field in which WinRAR and others repeat a name


def read_zip(path: Path, params: ReadParams, nest: Nest) -> Iterator[Raw | Refusal]:
    with open_zip(path) as archive:
        package = Package(archive, params)
        if ("[Content_Types].xml" in package or "mimetype" in package) and package.true_suffix() != ".zip":
            raise package.mislabelled()
        members = []
        for name, entry in sorted(((_name(entry), entry) for entry in archive.infolist()), key=lambda pair: pair[0]):
            if stat.S_ISLNK(entry.external_attr >> 16):
                yield Refusal("unreadable", "it is a link, not a file: pack the file itself", name)
            elif not name.endswith("/"):
                members.append(Member(name, entry.file_size, partial(open_entry, archive, entry)))
        yield from read_members(members, params, nest)


def _name(entry: ZipInfo) -> str:
    name = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_FLAG else "cp437")
    extra = entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH:
            name = extra[9 : 4 + size] or name  # after a version and a checksum
        extra = extra[4 + size :]
    return file_name(name).replace("\\", "/")
