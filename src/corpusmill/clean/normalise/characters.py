"""Characters that show nothing, or that only look like the ones they stand for.

There is no blanket NFKC here: it would turn `，` into `,` and `10²` into `102`.
"""

import re
import unicodedata

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85]")
_INVISIBLE = "\u00ad\u180e\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_SPACES = "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"

# Unicode gives these radicals no equivalent, or for ⼾ and ⿊ one that mainland text does not use.
_RADICALS = (
    "⺁⺇⺎⺏⺐⺒⺓⺛⺝⺞⺟⺠⺩⺫⺬⺮⺼⻁⻄⻅⻆⻈⻉⻊⻋⻐⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳⼾⿊"
)
_IDEOGRAPHS = (
    "厂几兀尣尢巳幺旡月歺母民王目示竹肉虎西见角讠贝足车钅長镸长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟户黑"
)


def _compatible(*ranges: tuple[int, int]) -> dict[str, str]:
    chars = (chr(code) for first, last in ranges for code in range(first, last + 1))
    return {char: plain for char in chars if (plain := unicodedata.normalize("NFKC", char)) != char}


_WIDE = _compatible((0xFF10, 0xFF19), (0xFF21, 0xFF3A), (0xFF41, 0xFF5A))
_PLAIN = str.maketrans(
    _compatible((0x2F00, 0x2FD5), (0xF900, 0xFAFF), (0xFB00, 0xFB06))  # Kangxi radicals, twin ideographs, ligatures
    | dict(zip(_RADICALS, _IDEOGRAPHS, strict=True))
    | _WIDE
    | dict.fromkeys(_INVISIBLE, "")
    | dict.fromkeys(_SPACES + "\u2028\u2029", " ")
)
_ACCENTS = "\u0300-\u036f"
_DECOMPOSED = re.compile(f"[A-Za-z\u00c0-\u04ff][{_ACCENTS}]+")  # as macOS stores é
ODD_CHARACTERS = f"{_ACCENTS}{''.join(map(chr, _PLAIN))}\u200c\u200d．－／＠＿＋％{_CONTROLS}"
_ODD = re.compile(f"[{ODD_CHARACTERS}]")

# Emoji, Persian and the scripts of India need their joiners. Beside Latin or Chinese they only hide words.
_JOINS_NOTHING = "\x00-\u024f\u3000-\u9fff\uff00-\uffef"
_IDLE_JOINER = re.compile(f"(?<![^{_JOINS_NOTHING}])[\u200c\u200d]+")
_WIDE_SIGN = re.compile("(?<=[0-9A-Za-z])(?:[－／＠＿＋](?=[0-9A-Za-z])|．(?=[0-9A-Za-z])|(?<=[0-9])％)")
_WIDE_TIME = re.compile("(?<=[０-９])：(?=[０-９])")


def without_controls(text: str) -> str:
    """All that code loses. Tabs and line breaks stay."""
    if not _CONTROL.search(text):
        return text
    return _CONTROL.sub("", _LINE_BREAK.sub("\n", _COLOUR_CODE.sub("", text)))


def plain_characters(text: str) -> str:
    text = _ODD.sub(lambda char: char[0].translate(_PLAIN), _WIDE_TIME.sub(":", without_controls(text)))
    text = _DECOMPOSED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
    return _WIDE_SIGN.sub(lambda sign: chr(ord(sign[0]) - 0xFEE0), _IDLE_JOINER.sub("", text))
