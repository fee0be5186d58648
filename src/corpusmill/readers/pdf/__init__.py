"""PDF: from glyphs to lines, then to blocks in reading order."""

from corpusmill.readers.pdf.reader import read_pdf

__all__ = ["read_pdf"]
