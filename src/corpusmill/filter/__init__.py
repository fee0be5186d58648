"""Drops junk, and says what language and kind each other document is."""

from corpusmill.filter.documents import FilterParams, filter_documents

__all__ = ["FilterParams", "filter_documents"]
