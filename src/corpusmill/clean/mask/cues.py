"""One quick pass that says which finders could find anything, so that most text meets no pattern at all.

Cues are looked for in a sketch of the text: lower case, every digit a 0, and no spaces, quotes or joining marks.
"""

from string import ascii_lowercase, ascii_uppercase

from ahocorasick_rs import BytesAhoCorasick, Implementation

from corpusmill.clean.mask import emails, numbers
from corpusmill.clean.mask.hits import Finder

_SKETCH = bytes.maketrans(f"{ascii_uppercase}123456789".encode(), f"{ascii_lowercase}000000000".encode())
_LEFT_OUT = b" \t-_.()\"'`*\\"
_ODD_GAPS = "）－．‐‑‒–—−\u00a0\u00ad\u2009\u202f\u3000\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_DISGUISED_NUMBERS = (*"０１２３４５６７８９", *(f"0{gap}0" for gap in _ODD_GAPS), "0转0")

_FINDERS: dict[Finder, tuple[str, ...]] = {
    numbers.find_numbers: (*numbers.CUES, *_DISGUISED_NUMBERS),
    emails.find_emails: (*emails.CUES, "＠"),
}


def _sketch(text: str) -> bytes:
    return text.encode(errors="surrogatepass").translate(_SKETCH, _LEFT_OUT)


_OWNERS = [finder for finder, cues in _FINDERS.items() for _ in cues]
_CUES = BytesAhoCorasick(
    [_sketch(cue) for cues in _FINDERS.values() for cue in cues], implementation=Implementation.DFA
)


def finders_for(text: str) -> list[Finder]:
    matches = _CUES.find_matches_as_indexes(_sketch(text), overlapping=True)
    if not matches:
        return []
    cued = {_OWNERS[cue] for cue, _, _ in matches}
    return [finder for finder in _FINDERS if finder in cued]
