"""One quick pass that says which finders could find anything, so that most text meets no pattern at all.

Cues are looked for in a sketch of the text: lower case, every digit a 0, a colon for all that can follow a label,
and no spaces, quotes or joining marks.
"""

from string import ascii_lowercase, ascii_uppercase

from ahocorasick_rs import BytesAhoCorasick, Implementation

from corpusmill.clean.mask import accounts, addresses, commands, emails, names, numbers, secrets
from corpusmill.clean.mask.hits import Finder
from corpusmill.clean.mask.scanning import BORDER, any_of, encoded, joined, located

_SKETCH = bytes.maketrans(f"{ascii_uppercase}123456789=|".encode(), f"{ascii_lowercase}000000000::".encode())
_LEFT_OUT = b" \t-_.()\"'`*"
_ODD_GAPS = "）－．‐‑‒–—−\u00a0\u00ad\u2009\u202f\u3000\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_DISGUISED_NUMBERS = (*"０１２３４５６７８９", *(f"0{gap}0" for gap in _ODD_GAPS))

_FINDERS: dict[Finder, tuple[str, ...]] = {
    numbers.find_numbers: (*numbers.CUES, *_DISGUISED_NUMBERS),
    emails.find_emails: (*emails.CUES, "＠"),
    secrets.find_url_passwords: ("@",),
    secrets.find_labelled_secrets: secrets.CUES,
    secrets.find_loose_passwords: secrets.LOOSE_CUES,
    accounts.find_accounts: accounts.CUES,
    names.find_names: names.CUES,
    names.find_names_beside: names.BESIDE_CUES,
    addresses.find_addresses: addresses.CUES,
}
# A key's prefix or a flag is too short to be told from ordinary words in the sketch.
_EXACT_FINDERS: dict[Finder, tuple[str, ...]] = {
    secrets.find_issued_keys: secrets.ISSUED_CUES,
    commands.find_command_passwords: commands.CUES,
}

_OWNERS = [finder for finder, cues in _FINDERS.items() for _ in cues]
_CUES = BytesAhoCorasick(
    [cue.encode().translate(_SKETCH, _LEFT_OUT) for cues in _FINDERS.values() for cue in cues],
    implementation=Implementation.DFA,
)
_EXACT_CUES = {finder: any_of(cues) for finder, cues in _EXACT_FINDERS.items()}
_ANY_EXACT_CUE = any_of(cue for cues in _EXACT_FINDERS.values() for cue in cues)


def cued_texts(texts: list[str]) -> list[int]:
    """The positions of the texts that have a cue."""
    return list(_find(joined(texts), BORDER))


def cued_lines(text: str, as_one_line: bool = False) -> dict[int, dict[Finder, None]]:
    """For each line that has a cue, by its number, the finders to run."""
    return _find(encoded(text), BORDER if as_one_line else b"\n")


def _find(data: bytes, border: bytes) -> dict[int, dict[Finder, None]]:
    found: dict[int, dict[Finder, None]] = {}
    if _ANY_EXACT_CUE.find_matches_as_indexes(data):
        for finder, cues in _EXACT_CUES.items():
            for position in located(cues.find_matches_as_indexes(data), data, border):
                found.setdefault(position, {})[finder] = None
    sketch = data.translate(_SKETCH, _LEFT_OUT)
    if matches := _CUES.find_matches_as_indexes(sketch, overlapping=True):
        for position, own in located(matches, sketch, border).items():
            finders = found.setdefault(position, {})
            for cue in own:
                finders[_OWNERS[cue]] = None
    return found
