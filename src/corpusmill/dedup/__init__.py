"""Remove duplicate documents and paragraphs, and what overlaps other corpora."""

from corpusmill.dedup.build import deduplicate
from corpusmill.dedup.params import DedupParams

__all__ = ["DedupParams", "deduplicate"]
