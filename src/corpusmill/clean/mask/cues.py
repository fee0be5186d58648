"""One quick pass that says which finders could find anything, so that most text meets no pattern at all.

Cues are looked for in a sketch of the text: lower case, every digit a 0, a colon for all that can follow a label,
and no spaces, quotes or joining marks.
"""

from string import ascii_lowercase, ascii_uppercase

from ahocorasick_rs import BytesAhoCorasick, Implementation

from corpusmill.clean.mask import accounts, addresses, emails, names, numbers, secrets
from corpusmill.clean.mask.hits import Finder

_SKETCH = bytes.maketrans(f"{ascii_uppercase}123456789=|".encode(), f"{ascii_lowercase}000000000::".encode())
_LEFT_OUT = b" \t-_.()\"'`*"
_ODD_GAPS = "）－．‐‑‒–—−\u00a0\u00ad\u2009\u202f\u3000\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_DISGUISED_NUMBERS = (*"０１２３４５６７８９", *(f"0{gap}0" for gap in _ODD_GAPS))

_FINDERS: dict[Finder, tuple[str, ...]] = {
    numbers.find_numbers: (*numbers.CUES, *_DISGUISED_NUMBERS),
    emails.find_emails: (*emails.CUES, "＠"),
    secrets.find_url_passwords: ("@",),
    secrets.find_labelled_secrets: secrets.CUES,
    accounts.find_accounts: accounts.CUES,
    names.find_names: names.CUES,
    addresses.find_addresses: addresses.CUES,
}


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


_OWNERS = [finder for finder, cues in _FINDERS.items() for _ in cues]
_find_cues = BytesAhoCorasick(
    [_encode(cue).translate(_SKETCH, _LEFT_OUT) for cues in _FINDERS.values() for cue in cues],
    implementation=Implementation.DFA,
).find_matches_as_indexes
# A key's prefix is too short to be told from ordinary words in the sketch.
_find_prefixes = BytesAhoCorasick(list(map(_encode, secrets.ISSUED_CUES))).find_matches_as_indexes


def finders_for(text: str) -> list[Finder]:
    data = _encode(text)
    finders: list[Finder] = [secrets.find_issued_keys] if _find_prefixes(data) else []
    if matches := _find_cues(data.translate(_SKETCH, _LEFT_OUT), True):
        cued = {_OWNERS[cue] for cue, _, _ in matches}
        finders += (finder for finder in _FINDERS if finder in cued)
    return finders
