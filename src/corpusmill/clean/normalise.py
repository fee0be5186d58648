"""One spelling for text that means the same."""

import re

from corpusmill.core import Params

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]")


class NormaliseParams(Params, frozen=True):
    pass


def normalise(text: str) -> str:
    return _CONTROL.sub("", text)
