"""Files whose first bytes belie their suffix."""

import re
from pathlib import Path

from corpusmill.readers.base import UnreadableError
from corpusmill.readers.packing import OPENERS

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # old Office files, and new ones that have a password
_HEAD_BYTES = 8192
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|meta|body|table)\b", re.IGNORECASE)
_IMAGES = {"png", "jpg", "jpeg", "tif", "tiff", "bmp", "webp"}
_OLD_OFFICE = {"doc", "ppt", "pps", "wps", "dps", "rtf", "odt", "odp", "ods"}  # LibreOffice goes by the content
_NEW_OFFICE = {"docx", "docm", "dotx", "pptx", "pptm", "ppsx", "xlsx", "xlsm"}
_ZIPPED = _NEW_OFFICE | _OLD_OFFICE | {"zip", "epub", "xls", "et"}
# The suffixes under which each kind is read. Kinds whose signature could open a sentence, such as BM, are left out.
_READ_AS = {
    **dict.fromkeys(("png", "jpg", "tif", "webp", "gif"), _IMAGES),
    **dict.fromkeys(("zip", "docx", "xlsx", "pptx", "epub", "odt", "odp", "ods"), _ZIPPED),
    **dict.fromkeys(("doc", "ppt", "xls"), _NEW_OFFICE | _OLD_OFFICE | {"xls", "et"}),
    **{kind: {kind} for kind in ("pdf", "gz", "bz2", "xz", "zst", "rar", "7z", "sqlite")},
    "rtf": _OLD_OFFICE,
}
_RECORDS = {"csv", "tsv", "json", "jsonl", "ndjson", "parquet"}
_NEVER_MARKUP = _IMAGES | _ZIPPED | _RECORDS | {"pdf", "gz", "bz2", "xz", "zst"}


def require_true_suffix(path: Path, suffix: str) -> None:
    import filetype  # type: ignore[import-untyped]  # slow to load

    claimed = suffix.rpartition(".")[2]
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if claimed in _ZIPPED and head.startswith(COMPOUND_FILE) and _has_password(path):
        raise encrypted()
    kind = filetype.guess_extension(head)
    inner = suffix.removesuffix(f".{claimed}") if f".{claimed}" in OPENERS else suffix
    if kind in _READ_AS and claimed not in _READ_AS[kind]:
        raise _mislabelled(suffix, kind.upper(), f"{inner}.{kind}" if f".{kind}" in OPENERS else f".{kind}")
    if claimed in _NEVER_MARKUP and _WEB_PAGE.match(head):
        raise _mislabelled(suffix, "HTML", ".html")
    if inner != suffix and kind is None:
        raise _mislabelled(suffix, "uncompressed", inner)


def _has_password(path: Path) -> bool:
    return "EncryptedPackage".encode("utf-16-le") in path.read_bytes()


def encrypted() -> UnreadableError:
    return UnreadableError("encrypted", "it is protected by a password: save a copy without one")


def _mislabelled(suffix: str, kind: str, true_suffix: str) -> UnreadableError:
    return UnreadableError("mislabelled", f"it is named {suffix} but holds {kind} data: rename it to {true_suffix}")
