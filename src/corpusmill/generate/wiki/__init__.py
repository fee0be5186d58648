"""Dialogues, logs and notes as articles."""

from corpusmill.generate.wiki.build import build_wiki
from corpusmill.generate.wiki.params import WikiParams

__all__ = ["WikiParams", "build_wiki"]
