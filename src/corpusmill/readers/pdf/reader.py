"""Open a PDF and read its pages."""

from collections.abc import Iterator
from pathlib import Path

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from corpusmill.core import Block
from corpusmill.core.text import join_wrapped
from corpusmill.readers.base import Raw, ReadParams, Refusal


def read_pdf(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    with pdfium.PdfDocument(path) as document:
        texts = [page.get_textpage().get_text_range().replace("\ufffe", "") for page in document]
    blocks = [Block("paragraph", join_wrapped(text.splitlines()), page=n) for n, text in enumerate(texts, 1) if text]
    if blocks:
        yield Raw(blocks)
