"""Pinyin and zhuyin that spell out the characters before them."""

import re
import unicodedata

from corpusmill.core.text import HAN

_TONED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
TELLING_CHARACTERS = _TONED + "ㄅ-ㄯ"

_TELLING = re.compile(f"[{TELLING_CHARACTERS}]")
_SYLLABLE = (
    "(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?"
    "(?:iang|iong|uang|ang|eng|ing|ong|iao|ian|uai|uan|ai|ao|an|ei|en|er|ia|ie|in|iu|ou|ua|ue|ui|un|uo|[aeiou])r?"
)
_PINYIN_WORD = re.compile(f"(?:{_SYLLABLE}){{1,4}}")
_LETTERS = f"A-Za-z{_TONED}{_TONED.upper()}üɑɡ"
_ZHUYIN = "[ㄅ-ㄯ˙ˊˇˋ]"
_BRACKETED = re.compile(rf"(?<=[{HAN})）]) ?[(（\[【〔]([{_LETTERS}ㄅ-ㄯ˙ˊˇˋ' ]{{1,60}})[)）\]】〕]")
_INTERLEAVED = re.compile(rf"(?:[{HAN}](?:{_ZHUYIN}{{1,5}}+|[{_LETTERS}]{{1,6}}+(?![{_LETTERS}]))){{2,}}")
_READING = re.compile(f"[^{HAN}]+")
_ZHUYIN_READING = re.compile(f"(?:{_ZHUYIN}| )+")
_TONE = re.compile(f"[{_TONED}]", re.IGNORECASE)
_FRENCH = re.compile("[fm]é$")  # café, résumé
_MARKS = re.compile("[\u0300-\u036f]")


def without_ruby(text: str) -> str:
    if not _TELLING.search(text):
        return text
    text = _BRACKETED.sub(lambda note: "" if _is_reading(note[1]) else note[0], text)
    return _INTERLEAVED.sub(_bare_characters, text)


def _bare_characters(run: re.Match[str]) -> str:
    return _READING.sub("", run[0]) if _is_reading(" ".join(_READING.findall(run[0]))) else run[0]


def _is_reading(note: str) -> bool:
    """Pinyin needs a tone mark, or 模式(mode) would lose its English."""
    if _ZHUYIN_READING.fullmatch(note):
        return not note.isspace()
    plain = _MARKS.sub("", unicodedata.normalize("NFD", note.lower())).translate(str.maketrans("ɑɡ'", "ag "))
    return bool(_TONE.search(note)) and not _FRENCH.search(note) and all(map(_PINYIN_WORD.fullmatch, plain.split()))
