"""ZIP files: archives, and the packages that Office documents and e-books are."""

import lzma
import os
import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile, ZipInfo

from corpusmill.readers.base import ReadParams, UnreadableError, cut_short, require_size, require_unpackable
from corpusmill.readers.signatures import COMPOUND_FILE, encrypted

_ENCRYPTED_FLAG = 0x1
_TELLING_PARTS = {
    "word/": ".docx",
    "ppt/": ".pptx",
    "xl/": ".xlsx",
    "meta-inf/container.xml": ".epub",
    "meta-inf/manifest.xml": ".odt, .odp or .ods",
}


def open_zip(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except BadZipFile:
        with path.open("rb") as file:
            head = file.read(4)
    if head.startswith(b"PK"):
        raise cut_short("file")
    if head == COMPOUND_FILE:
        raise UnreadableError("mislabelled", "it is in Office's old format: rename it to .doc, .ppt or .xls")
    raise UnreadableError(
        "mislabelled",
        "its content is not what its suffix says: give it its true suffix or, if security software has encrypted it, "
        "export a plain copy",
    )


@contextmanager
def open_entry(archive: ZipFile, entry: ZipInfo) -> Iterator[IO[bytes]]:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise encrypted()
    try:
        with archive.open(entry) as stream:
            yield stream
    except NotImplementedError:
        raise UnreadableError("unsupported", "it is packed by a rare method: pack it again with Deflate") from None
    except (BadZipFile, EOFError, zlib.error, lzma.LZMAError):
        raise UnreadableError("damaged", "its packed data is damaged: copy or download it again") from None


class Package:
    """The parts of a document. Only those that are read count towards the limits."""

    def __init__(self, archive: ZipFile, params: ReadParams) -> None:
        self._archive, self._params, self._unpacked = archive, params, 0
        self._packed = os.path.getsize(archive.filename or "")
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in archive.infolist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    def read(self, part: str) -> bytes:
        if part not in self:
            raise UnreadableError("damaged", f"its part {part[:80]} is missing: open it and save it again")
        entry = self._entries[part.lower()]
        self._unpacked += entry.file_size
        require_unpackable(self._unpacked, self._packed, self._params)
        require_size(self._unpacked, self._params.max_file_mb, "max_file_mb")
        with open_entry(self._archive, entry) as stream:
            return stream.read(entry.file_size)

    def xml(self, part: str) -> Element:
        """Names lose their namespaces, in which editions of one format differ. A relation's id keeps an `r:`."""
        try:
            root = fromstring(self.read(part))
        except ParseError:
            raise UnreadableError("damaged", f"its part {part[:80]} is broken: open it and save it again") from None
        for element in root.iter():
            element.tag = _local(element.tag)
            if element.keys():
                element.attrib = {_local(name): value for name, value in element.items()}
        return root

    def true_suffix(self) -> str:
        found = (suffix for part, suffix in _TELLING_PARTS.items() if any(n.startswith(part) for n in self._entries))
        return next(found, ".zip")

    def mislabelled(self) -> UnreadableError:
        return UnreadableError("mislabelled", f"it holds another format: rename it to {self.true_suffix()}")


@cache
def _local(name: str) -> str:
    namespace, _, local = name.rpartition("}")
    return f"r:{local}" if namespace.endswith("/relationships") and local.islower() else local


def resolve(part: str, target: str) -> str:
    """The part that an address in another part leads to."""
    path = unquote(target.partition("#")[0]).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), path)).lstrip("/")
