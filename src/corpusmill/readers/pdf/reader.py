"""Open a PDF, read each page in the way that it needs, and say which pages could not be read."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError
from corpusmill.readers.ocr import require_ocr
from corpusmill.readers.pdf.geometry import Sheet
from corpusmill.readers.pdf.layout import lay_out_sheets
from corpusmill.readers.pdf.pages import PageText, read_page, render_page
from corpusmill.readers.pdf.plumber import Plumber
from corpusmill.readers.pdf.scans import read_scan
from corpusmill.readers.signatures import encrypted

_HEAD_BYTES = 1024
_TAIL_BYTES = 4096
_TRUNCATED = "the PDF is cut off before its end: download or copy it again"
_MAX_RANGES = 10  # of pages, in one message


def read_pdf(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    sheets: list[Sheet] = []
    unread: dict[tuple[str, str, bool], list[int]] = defaultdict(list)
    removed: Counter[str] = Counter()
    with closing(_open(path)) as document, Plumber(path) as plumber:
        for number in range(1, len(document) + 1):
            text, fault = _read_text(document, number, plumber, params)
            sheets += text.sheets
            removed["watermark_chars"] += text.slanted
            if fault:
                unread[fault.reason, fault.message, fault.retry].append(number)
    blocks = lay_out_sheets(sheets, removed)
    if blocks:
        yield Raw(blocks, fields=dict(+removed))
    if _is_cut_off(path) and not (blocks and len({sheet.page for sheet in sheets}) == number):
        yield Refusal("truncated", _TRUNCATED)
        return
    for (reason, message, retry), pages in unread.items():
        yield Refusal(reason, f"{_name_pages(pages)}: {message}", retry=retry)


def _open(path: Path) -> Any:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise encrypted() from None
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if b"%PDF-" not in head:
        raise UnreadableError("mislabelled", "the file is not a PDF: give it the suffix of its real format")
    if _is_cut_off(path):
        raise UnreadableError("truncated", _TRUNCATED)
    raise UnreadableError("damaged", "the PDF is damaged: export it again from its source")


def _is_cut_off(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        return b"%%EOF" not in file.read()


def _read_text(document: Any, number: int, plumber: Plumber, params: ReadParams) -> tuple[PageText, Refusal | None]:
    try:
        with closing(document[number - 1]) as page:
            text = read_page(page, number, plumber)
            if not text.needs_ocr:
                return text, None
            try:
                require_ocr(params)
            except UnreadableError as error:
                return text, error.refusal
            seen = read_scan(render_page(page), number)
    except pdfium.PdfiumError:
        return PageText([], 0, needs_ocr=False), Refusal(
            "damaged", "damaged in the file: export the PDF again from its source"
        )
    # A slide with a picture behind its title is better read from its own text.
    length = sum(len(run.text) + sum(len(cell) for row in run.cells for cell in row) for run in seen.runs)
    return text._replace(sheets=[seen]) if length > 1.5 * text.length else text, None


def _name_pages(pages: list[int]) -> str:
    """Such as `pages 1-3, 7`."""
    stretches = [[page for _, page in group] for _, group in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    names = [f"{found[0]}-{found[-1]}" if len(found) > 1 else str(found[0]) for found in stretches]
    more = " and others" if len(names) > _MAX_RANGES else ""
    return f"page{'s' * (len(pages) > 1)} {', '.join(names[:_MAX_RANGES])}{more}"
