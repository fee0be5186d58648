from corpusmill.clean.normalise.characters import plain_characters
from corpusmill.clean.normalise.script import to_simplified
from corpusmill.core import Params


class NormaliseParams(Params, frozen=True):
    pass


def normalise(text: str, traditional: bool) -> str:
    text = plain_characters(text)
    return to_simplified(text) if traditional else text
