"""Mail: the message is one document, and each attachment is read as if it were a file."""

import codecs
import io
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import getaddresses, parsedate_to_datetime
from functools import partial
from pathlib import Path
from typing import Any, cast

from corpusmill.core import Block
from corpusmill.readers.base import Nest, Raw, ReadParams, Refusal, UnreadableError, cut_short
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.members import Member, file_name, read_members

_MAIL_HEADERS = ("from", "to", "subject", "date", "received", "mime-version")
_BODIES = {"text/html": "html_fragment", "text/plain": "text"}
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "iso8859-1": "cp1252"}  # what mailers mean
_TYPES = mimetypes.MimeTypes()  # Python's own table, which is the same on every machine
_FOLD = re.compile(r"\r?\n(?=[ \t])")
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)


class _Lenient(Compat32):
    """The modern policy holds mailers to their charsets, and so loses the GBK in headers that say gb2312 or nothing."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return file_name(_FOLD.sub("", value).encode("ascii", "surrogateescape"))


def read_mail(path: Path, params: ReadParams, nest: Nest) -> Iterator[Raw | Refusal]:
    message = _message(path)
    leaves = list(_leaves(message))
    bodies = [part for part in leaves if _is_body(part)]
    files = [part for part in leaves if not _is_body(part)]
    subject = " ".join(_header(message.get("subject", "")).split())
    texts = [(_BODIES[part.get_content_type()], _text(part)) for part in bodies]
    if texts := [(syntax, text) for syntax, text in texts if text.strip()]:
        heading = [Block("heading", subject, 1)] if subject else []
        yield Raw(heading, *_joined(texts), title=subject, fields=_fields(message))
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for part in message.walk() for defect in part.defects):
        yield cut_short("mail").refusal
    yield from read_members([_member(part, number) for number, part in enumerate(files, 1)], params, nest)


def read_saved_page(path: Path, params: ReadParams) -> Iterator[Raw]:
    """MHTML, as browsers and Word save a page with its pictures."""
    if page := next((part for part in _message(path).walk() if part.get_content_type() == "text/html"), None):
        yield Raw(markup=_text(page), syntax="html")


def _message(path: Path) -> Message:
    message = message_from_bytes(path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip(), policy=_Lenient())
    if not any(header in message for header in _MAIL_HEADERS):
        raise UnreadableError("mislabelled", "it has no mail headers: give it its true suffix, or export it as .eml")
    if message.get_content_type() in _ENCRYPTED:
        raise UnreadableError("encrypted", "the mail is encrypted or sealed: save a decrypted copy")
    return message


def _leaves(part: Message) -> Iterator[Message]:
    """Bodies and attachments, without the body's other renderings, its own pictures and its signature."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = cast("list[Message]", part.get_payload())
    match part.get_content_subtype():
        case "alternative":  # the richest comes last
            renderings = [list(_leaves(child)) for child in children]
            filled = [
                leaves for leaves in renderings if any(_is_body(leaf) and _bytes(leaf).strip() for leaf in leaves)
            ]
            yield from filled[-1] if filled else ()
            return
        case "related":
            children = [child for child in children if not _is_decoration(child)]
        case "signed":
            children = children[:1]
    for child in children:
        yield from _leaves(child)


def _is_decoration(part: Message) -> bool:
    return part.get_content_maintype() == "image" and "content-id" in part


def _is_body(part: Message) -> bool:
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_type() in _BODIES and not is_attached


def _joined(texts: list[tuple[str, str]]) -> tuple[str, str]:
    """The markup and its syntax. Some mailers cut the body in two around an attachment."""
    if all(syntax == "text" for syntax, _ in texts):
        return _QUOTE_MARKS.sub("", "\n\n".join(text for _, text in texts)), "text"
    as_html = str.maketrans({"&": "&amp;", "<": "&lt;", "\n": "<br>"})
    parts = (f"<div>{text.translate(as_html) if syntax == 'text' else text}</div>" for syntax, text in texts)
    return "".join(parts), "html_fragment"


def _bytes(part: Message) -> bytes:
    if part.get_content_maintype() == "message" and part.is_multipart():
        return b"".join(inner.as_bytes() for inner in cast("list[Message]", part.get_payload()))
    return cast("bytes", part.get_payload(decode=True) or b"")


def _text(part: Message) -> str:
    text = _decoded(_bytes(part), part.get_content_charset()).replace("\r\n", "\n")
    if part.get_param("format") == "flowed":  # a space at a line's end says that the line goes on
        return re.sub(r"(?<!^--) \n", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.MULTILINE)
    return text


def _decoded(data: bytes, charset: str | None) -> str:
    with suppress(LookupError):
        if (name := codecs.lookup(charset or "ascii").name) != "ascii":
            return data.decode(_SUPERSETS.get(name, name), "replace")
    return decode_text(data)


def _header(value: str) -> str:
    return "".join(
        part if isinstance(part, str) else _decoded(part, charset or "raw-unicode-escape")
        for part, charset in decode_header(value)
    )


def _fields(message: Message) -> dict[str, Any]:
    """Labelled as names, so that masking also finds these people in the text."""
    fields: dict[str, Any] = {}
    for field, headers in (("sender_name", ("from",)), ("recipient_name", ("to", "cc"))):
        people = getaddresses([value for header in headers for value in message.get_all(header, [])])
        if names := [_header(name).strip("'\" ") for name, _ in people if name]:
            fields[field] = names
    with suppress(ValueError):
        fields["date"] = parsedate_to_datetime(message.get("date", "")).isoformat()
    return fields


def _member(part: Message, number: int) -> Member:
    name = _header(part.get_filename("")).strip() or f"attachment-{number}"
    if part.get_content_type() == "message/rfc822" and not name.lower().endswith(".eml"):
        name += ".eml"
    elif "." not in name:
        name += _TYPES.guess_extension(part.get_content_type()) or ""
    data = _bytes(part)
    return Member(name, len(data), partial(io.BytesIO, data))
