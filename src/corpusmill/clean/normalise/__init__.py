"""One spelling for text that means the same."""

from corpusmill.clean.normalise.characters import without_controls
from corpusmill.clean.normalise.prose import NormaliseParams, normalise
from corpusmill.clean.normalise.script import is_traditional

__all__ = ["NormaliseParams", "is_traditional", "normalise", "without_controls"]
