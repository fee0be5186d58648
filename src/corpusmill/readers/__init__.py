"""Readers: one file for each format, all giving the same blocks."""

from corpusmill.readers.base import Parsed, Raw, ReadParams, Refusal, UnreadableError
from corpusmill.readers.formats import parse, read_file

__all__ = ["Parsed", "Raw", "ReadParams", "Refusal", "UnreadableError", "parse", "read_file"]
