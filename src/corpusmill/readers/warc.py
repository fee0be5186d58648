"""WARC and WET archives: one document for each captured page."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from urllib.parse import unquote

from msgspec.structs import replace
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader  # type: ignore[import-untyped]

from corpusmill.core import Block
from corpusmill.readers.base import MB, Raw, ReadParams, Refusal, UnreadableError, require_size
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.formats import read_file
from corpusmill.readers.packing import open_unpacked

_OFFICE = "application/vnd.openxmlformats-officedocument"
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "text/csv": ".csv",
    "application/pdf": ".pdf",
    "application/epub+zip": ".epub",
    "application/msword": ".doc",
    f"{_OFFICE}.wordprocessingml.document": ".docx",
    f"{_OFFICE}.presentationml.presentation": ".pptx",
    f"{_OFFICE}.spreadsheetml.sheet": ".xlsx",
    **dict.fromkeys(("application/rss+xml", "application/atom+xml", "application/xml", "text/xml"), ".xml"),
}
_VAGUE_TYPES = ("", "application/octet-stream", "text/plain")
_VERSIONS = (b"WARC/1.0", b"WARC/1.1", b"WARC/0.17", b"WARC/0.18")
_CAPTURES = ("response", "resource", "conversion", "revisit")  # the other records describe the crawl


def read_warc(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    """warcio's own iterator ends in silence where a file is cut, and prints the bytes around a fault."""
    loader, number, in_step = ArcWarcRecordLoader(verify_http=False), 0, True
    with open_unpacked(path, params) as stream:
        while line := stream.readline(MB):
            if line.startswith(_VERSIONS):
                number, in_step = number + 1, True
                yield from (replace(item, line=number) for item in _record(loader, stream, line, params))
            elif line.strip() and in_step:
                if not number:
                    raise UnreadableError("mislabelled", "it is no WARC file: give it the suffix of its format")
                in_step = False
                yield Refusal("damaged", "stray bytes follow this record: copy or download it again", line=number)


def _record(loader: ArcWarcRecordLoader, stream: BinaryIO, first: bytes, params: ReadParams) -> list[Raw | Refusal]:
    record = loader.parse_record_stream(stream, first, "warc", no_record_parse=True)
    items: list[Raw | Refusal] = []
    if record.length is not None:
        if record.rec_type in _CAPTURES:
            with suppress(EOFError):
                url = record.rec_headers.get_header("WARC-Target-URI", "")
                record.http_headers = loader.load_http_headers(record.rec_type, url, record.raw_stream, record.length)
            items += _capture(record, params)
        while record.raw_stream.read(MB):
            pass
    if record.length is None or record.raw_stream.limit or not (record.length or stream.readline(2)):
        return [Refusal("truncated", "the archive ends inside this record: copy or download it again")]
    return items


def _capture(record: ArcWarcRecord, params: ReadParams) -> Iterator[Raw | Refusal]:
    url = unquote(record.rec_headers.get_header("WARC-Target-URI", ""))  # or masking would miss li%40example.com
    try:
        suffix, body = _suffix(record, url), _body(record, params)
        if record.rec_type == "conversion":  # a WET file has a paragraph on each line
            lines = filter(None, map(str.strip, body.decode(errors="replace").splitlines()))
            yield Raw([Block("paragraph", line) for line in lines], fields={"url": url}, key=url)
        elif suffix == ".html":
            yield Raw(markup=decode_text(body), syntax="html", fields={"url": url}, key=url)
        else:
            yield from _as_file(body, suffix, url, params)
    except UnreadableError as error:
        yield replace(error.refusal, member=url)


def _suffix(record: ArcWarcRecord, url: str) -> str:
    """The suffix that the capture would have as a file."""
    if record.rec_type == "revisit":
        raise UnreadableError("duplicate", "a second visit to a page that had not changed, skipped")
    if record.http_headers and (status := record.http_headers.get_statuscode()) != "200":
        raise UnreadableError("http_status", f"the server answered {status[:3]}, so there is no page")
    declared = (record.http_headers or record.rec_headers).get_header("Content-Type", "")
    media_type = declared.partition(";")[0].strip().lower()
    own = PurePosixPath(url.partition("?")[0]).suffix.lower()
    if media_type in _VAGUE_TYPES and own in _SUFFIXES.values():
        return own
    if media_type and media_type not in _SUFFIXES:
        raise UnreadableError("unsupported", f"a capture of type {media_type[:60]} is no document, skipped")
    return _SUFFIXES.get(media_type, ".html")


def _body(record: ArcWarcRecord, params: ReadParams) -> bytes:
    body: bytes = record.content_stream().read(params.max_document_mb * MB + 1)
    require_size(len(body), params.max_document_mb, "max_document_mb")
    return body


def _as_file(body: bytes, suffix: str, url: str, params: ReadParams) -> Iterator[Raw | Refusal]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"capture{suffix}")
        path.write_bytes(body)
        for item in read_file(path, params):
            if isinstance(item, Refusal):
                yield replace(item, member=url)
            else:
                key = url if item.key is None else item.key and f"{url}#{item.key}"
                yield replace(item, fields={"url": url} | item.fields, key=key, member=path.name)
