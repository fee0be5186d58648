"""Drops junk, and says what language and kind each other document is."""

from corpusmill.filter.lists import load_lists
from corpusmill.filter.params import FilterParams
from corpusmill.filter.rules import filter_documents

__all__ = ["FilterParams", "filter_documents", "load_lists"]
