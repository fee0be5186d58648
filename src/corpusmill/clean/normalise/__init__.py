"""One spelling for text that means the same."""

from corpusmill.clean.normalise.characters import without_controls
from corpusmill.clean.normalise.glossary import Glossary, read_glossary
from corpusmill.clean.normalise.prose import NormaliseParams, normaliser

__all__ = ["Glossary", "NormaliseParams", "normaliser", "read_glossary", "without_controls"]
