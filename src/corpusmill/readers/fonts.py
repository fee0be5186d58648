"""What a font's name says about its text."""

import re
from functools import lru_cache
from string import ascii_letters
from typing import Literal, NamedTuple

Face = Literal["text", "mono", "math"]

_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|^(?:cm|sf)(?:ss)?bx|[.-]b$|[-,]bd|xbs|biaosong|标宋|粗", re.I)
_HEI = re.compile(r"hei|fzht|黑", re.I)
_MONO = re.compile(r"courier|mono(?!type)|consol|menlo|monaco|nimbusmon|code|typewriter|^(?:cm|sf|tx)tt", re.I)
_MATH = re.compile(r"^(?:cm(?:mi|sy|ex)|ms[ab]m|mt(?:mi|sy|ex))|math|mt-?extra|^symbol", re.I)

# Symbol fonts keep their signs in the private area, at U+F000 plus a code, or under the bare code.
_SYMBOL = dict(zip(ascii_letters, "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
_SYMBOL |= {sign: sign for sign in " !%()+,-./0123456789:;<=>?[]{|}"}
_SYMBOL |= dict(zip("£¥®°±³´¶·¸¹º»ÎÕÖåò", "≤∞→°±≥×∂•÷≠≡≈∈∏√∑∫", strict=True))
_WINGDINGS = dict(zip("üûþýo¨à", "✓✗☑☒□□→", strict=True))
_WINGDINGS_2 = dict(zip("POQRST£", "✓✗☒☑☒☒□", strict=True))


class Font(NamedTuple):
    weight: int
    face: Face
    signs: dict[int, str]  # for str.translate; empty unless this is a symbol font


@lru_cache(maxsize=1024)
def describe_font(raw_name: bytes) -> Font:
    name = _decode_name(raw_name).rpartition("+")[2]
    weight = 2 if _BOLD.search(name) else 1 if _HEI.search(name) else 0
    face: Face = "mono" if _MONO.search(name.lower().replace("unicode", "")) else "text"
    return Font(weight, "math" if _MATH.search(name) else face, _signs(name.lower()))


def _decode_name(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("gb18030", "ignore")


def _signs(name: str) -> dict[int, str]:
    if name.startswith("symbol"):
        return {base + ord(code): sign for code, sign in _SYMBOL.items() for base in (0, 0xF000)}
    if name.startswith("wingdings"):
        known = _WINGDINGS_2 if "2" in name else _WINGDINGS
        return {base + code: known.get(chr(code), "•") for code in range(33, 256) for base in (0, 0xF000)}
    return {}
