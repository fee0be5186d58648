"""Speakers lose their names, and stay apart by a letter."""

import re
from collections.abc import Iterator
from itertools import count, product
from string import ascii_uppercase

from corpusmill.clean.mask.hits import MASK, Hit
from corpusmill.clean.mask.person import Evidence, is_name
from corpusmill.core import Block
from corpusmill.core.blocks import Role
from corpusmill.core.text import is_chinese

_SPEAKER = re.compile(r"(?<![\u4e00-\u9fff])(?:客服|客户|用户|坐席)?+([\u4e00-\u9fff]{2,4})(?![\u4e00-\u9fff])")
_LATIN_SPEAKER = re.compile(r"([A-Z][a-z]+ [A-Z][a-z]+)")
_CHINESE_TITLES = {"user": "用户", "assistant": "客服", "system": "系统", "": "发言人"}
_ENGLISH_TITLES = {"user": "User", "assistant": "Agent", "system": "System", "": "Speaker"}
_WORD = re.compile(r"[^\W_]+")
_AGENT = r"(?:客服|坐席|座席|[Aa]gent)[ :：-]?"


def find_speaker_names(speaker: str) -> Iterator[Hit]:
    for word in (*_SPEAKER.finditer(speaker), _LATIN_SPEAKER.fullmatch(speaker)):
        if word and (is_name(word[1], Evidence.WEAK) or (len(word[1]) == 3 and is_name(word[1], Evidence.ROLE))):
            yield Hit(*word.span(1), "name")


def letter_speakers(turns: list[Block], unmasked: list[tuple[str, str]]) -> None:
    """Turn each masked speaker into a title and a letter. `unmasked` has each turn's speaker and text as they were."""
    masked = [(turn, name) for turn, (name, _) in zip(turns, unmasked, strict=True) if MASK.search(turn.label)]
    if not masked:
        return
    chinese = is_chinese(" ".join(text[:200] for _, text in unmasked[:20]))
    notices = "\n".join(text for turn, (_, text) in zip(turns, unmasked, strict=True) if turn.role == "system")
    taken, letters = {turn.label for turn in turns}, _letters()
    aliases: dict[str, tuple[str, Role]] = {}
    for turn, name in masked:
        if name not in aliases:
            role = turn.role or ("assistant" if re.search(_AGENT + re.escape(name), notices) else "")
            title = " ".join(_WORD.findall(MASK.sub(" ", turn.label)))
            title = title or (_CHINESE_TITLES if chinese else _ENGLISH_TITLES)[role]
            title += " " if title[-1].isascii() else ""
            aliases[name] = next(title + letter for letter in letters if title + letter not in taken), role
        turn.label, role = aliases[name]
        turn.role = turn.role or role


def _letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
