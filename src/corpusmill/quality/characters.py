"""Characters that text read in the wrong encoding is full of, and good text nearly free of."""

import re
from functools import cache

import numpy as np

from corpusmill.quality.stretches import Array
from corpusmill.quality.tokens import Batch, ratio

_PLANE = 0x10000
_PLAIN, _LATIN, _RARE_HAN, _ACCENTED, _BROKEN, _ALIEN = range(6)
_CONTINUATIONS = bytes(range(0x80, 0xC0)).decode("cp1252", "ignore")  # UTF-8's later bytes, read as Western text
_MISREAD_MARK = ord("Ђ")  # the middle byte of a dash or a quotation mark, read as Cyrillic
# What is left in English of a curly quote or a dash, once the control characters of its three bytes are removed.
_STUMP = re.compile(r"[âÂÃ](?:s|t|d|m|ll|re|ve)?(?![^\W\d])")
_STUMP_CHARS = 4


def _everyday_han() -> Array:
    """The first levels of GB 2312 and of Big5, which are those standards' lists of characters in daily use."""
    text = ""
    for encoding, first, last, lowest in (("gb2312", 0xB0A1, 0xD7F9, 0xA1), ("big5", 0xA440, 0xC67E, 0x40)):
        codes = np.arange(first, last + 1)
        valid = np.isin(codes & 0xFF, np.r_[lowest:0x7F, 0xA1:0xFF])  # by the second byte
        text += codes[valid].astype(">u2").tobytes().decode(encoding)
    return np.frombuffer(text.encode("utf-16-le"), "<u2")


@cache
def _kinds() -> Array:
    kinds = np.full(_PLANE, _PLAIN, np.int8)
    kinds[0x3400:0x4DC0] = kinds[0x4E00:0xA000] = _RARE_HAN
    kinds[_everyday_han()] = _PLAIN
    kinds[0xA1:0x250] = kinds[list(map(ord, _CONTINUATIONS))] = _ACCENTED
    kinds[ord("A") : ord("Z") + 1] = kinds[ord("a") : ord("z") + 1] = _LATIN
    kinds[0x400:0x500] = kinds[0x2550:0x2594] = kinds[0xFF61:0xFFA0] = _ALIEN  # Cyrillic, DOS frames, narrow kana
    kinds[0xE000:0xF900] = kinds[0xFFFD] = kinds[0x80:0xA0] = _BROKEN
    kinds[[code for code in range(0x20) if not chr(code).isspace()]] = _BROKEN
    return kinds


def garbled_shares(batch: Batch) -> tuple[Array, Array]:
    """For each passage, the shares of characters that are debris, and that are rare Han characters."""
    codes, lengths = batch.codes, batch.characters.lengths
    kinds = _kinds().take(codes, mode="clip")
    odd = np.flatnonzero((kinds > _RARE_HAN) | (codes == ord("?")))  # so few that the rest looks at these alone
    code, code_before, code_second_before, code_after = (codes.take(odd + step, mode="wrap") for step in (0, -1, -2, 1))
    kind, before, after = (kinds.take(odd + step, mode="wrap") for step in (0, -1, 1))
    # One accent is spelling, and two quotation marks are punctuation. A letter with a second oddity after it is not.
    doubled = (kind == _ACCENTED) & (code >= 0xC0) & (code < 0x250) & (after == _ACCENTED)
    doubled &= ~((code >= 0xDF) & (code_after >= 0xDF) & (code_after < 0x250))  # as in "ação" and "créé"
    lost = (code == ord("?")) & (code_before == code) & (code_second_before == code)
    spliced = (kind == _ALIEN) & ((before == _LATIN) | (after == _LATIN))
    spliced |= (code == _MISREAD_MARK) & (before == _ALIEN)
    debris = odd.compress((kind == _BROKEN) | spliced | doubled | np.roll(doubled, 1) | lost)
    debris_count = np.diff(np.searchsorted(debris, batch.characters.bounds))
    rare_count = batch.characters.total(kinds == _RARE_HAN)
    # English has few characters that can be garbled, so each trace counts for more.
    stumps = [
        len(_STUMP.findall(p.prose)) if p.language == "en" and not p.prose.isascii() else 0 for p in batch.passages
    ]
    debris_count += (batch.languages == "en") * (2 * rare_count + _STUMP_CHARS * np.array(stumps))
    return ratio(debris_count, lengths), ratio(rare_count, lengths)
