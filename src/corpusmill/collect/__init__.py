"""Fetch a list of URLs, politely and only from allowed domains."""

from corpusmill.collect.build import collect_pages
from corpusmill.collect.params import CollectParams

__all__ = ["CollectParams", "collect_pages"]
