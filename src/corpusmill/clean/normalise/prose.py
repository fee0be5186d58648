"""The steps that a document's prose goes through, around its inline code and formulas."""

import re
from collections.abc import Callable

from corpusmill.clean.normalise import characters, ruby, spellings
from corpusmill.clean.normalise.glossary import term_unifier
from corpusmill.clean.normalise.params import Glossary, NormaliseParams
from corpusmill.clean.normalise.script import is_traditional, to_simplified

Step = Callable[[str], str]

_VERBATIM = re.compile(
    r"(?<!`)(`{1,8}+)(?!`).{1,2000}?(?<!`)\1(?!`)"
    r"|\$(?![\s\d])(?:[^$\n\u4e00-\u9fff{]|\{[^$\n{}]{0,80}+\}|\{){1,500}+(?<!\s)\$(?!\d)"
)
_ODD_OR_RUBY = re.compile(f"[{characters.ODD_CHARACTERS}{ruby.TELLING_CHARACTERS}]")


def _character_step(params: NormaliseParams) -> Step:
    def step(text: str) -> str:
        if not _ODD_OR_RUBY.search(text):
            return text
        text = characters.plain_characters(text) if params.characters else characters.without_controls(text)
        return ruby.without_ruby(text) if params.ruby else text

    return step


def normaliser(document: str, params: NormaliseParams, glossary: Glossary = ()) -> Step:
    """The function for each piece of prose in `document`. The whole of it decides which steps are needed."""
    is_odd = _ODD_OR_RUBY.search(document) is not None
    candidates: list[tuple[bool, Step]] = [
        (is_odd, _character_step(params)),
        (params.simplify and is_traditional(document), to_simplified),
        (bool(glossary), term_unifier(glossary)),
        (params.urls, spellings.replace_urls),
        (params.dates, spellings.unify_dates),
        (params.money, spellings.unify_money),
        (params.units, spellings.unify_units),
    ]
    steps = [step for is_needed, step in candidates if is_needed]

    def through_steps(text: str) -> str:
        for step in steps:
            text = step(text)
        return text

    def normalise(text: str) -> str:
        changed = through_steps(text)
        if changed == text or ("`" not in text and "$" not in text):
            return changed
        parts: list[str] = []
        position = 0
        for code in _VERBATIM.finditer(text):
            parts += (through_steps(text[position : code.start()]), characters.without_controls(code[0]))
            position = code.end()
        return "".join(parts) + through_steps(text[position:])

    return normalise if steps else str
