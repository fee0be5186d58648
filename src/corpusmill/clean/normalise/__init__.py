"""One spelling for text that means the same."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from corpusmill.clean.normalise.params import Glossary, NormaliseParams

if TYPE_CHECKING:
    from corpusmill.clean.normalise.characters import without_controls
    from corpusmill.clean.normalise.glossary import read_glossary
    from corpusmill.clean.normalise.prose import normaliser

__all__ = ["Glossary", "NormaliseParams", "normaliser", "read_glossary", "without_controls"]

_MODULES = {"normaliser": "prose", "read_glossary": "glossary", "without_controls": "characters"}


def __getattr__(name: str) -> Any:
    """These compile many patterns, which a run with every job cached never needs."""
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
