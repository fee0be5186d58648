"""Drops junk, and says what language and kind each other document is."""

from corpusmill.filter.build import filter_documents, filter_folder
from corpusmill.filter.lists import load_lists
from corpusmill.filter.params import FilterParams

__all__ = ["FilterParams", "filter_documents", "filter_folder", "load_lists"]
