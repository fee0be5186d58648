"""Which steps prose goes through."""

from corpusmill.core import Params

Glossary = tuple[tuple[str, str], ...]  # each spelling with its term; a term stands for itself


class NormaliseParams(Params, frozen=True):
    characters: bool = True
    ruby: bool = True
    simplify: bool = True
    dates: bool = False
    money: bool = False
    units: bool = False
    urls: bool = False
