"""The params and word lists that cleaning follows."""

from pathlib import Path

from msgspec import Struct, field

from corpusmill.clean.mask import MaskParams
from corpusmill.clean.normalise import NormaliseParams
from corpusmill.core import Params
from corpusmill.readers import ReadParams


class CleanParams(Params, frozen=True):
    read: ReadParams = field(default_factory=ReadParams)
    normalise: NormaliseParams = field(default_factory=NormaliseParams)
    mask: MaskParams = field(default_factory=MaskParams)


class Rules(Struct, frozen=True):
    """Everything that decides what becomes of a document once it is read. It is part of each job's key."""

    normalise: NormaliseParams
    mask: MaskParams


def load_rules(params: CleanParams, project: Path | None) -> Rules:
    """Outside a project there are no word lists."""
    return Rules(params.normalise, params.mask)
