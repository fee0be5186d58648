"""One quick pass that says which finders could find anything, so that most text meets no pattern at all.

Cues are looked for in a sketch of the text: lower case, every digit a 0, a colon for all that can follow a label,
and no spaces, quotes or joining marks.
"""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase, ascii_uppercase

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from corpusmill.clean.mask import accounts, addresses, commands, emails, names, numbers, secrets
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

_BORDER = b"\xff"  # no UTF-8 holds it
_OWNERS = [finder for finder, cues in _FINDERS.items() for _ in cues]
_CUES = BytesAhoCorasick(
    [cue.encode().translate(_SKETCH, _LEFT_OUT) for cues in _FINDERS.values() for cue in cues],
    implementation=Implementation.DFA,
)
# Few cues that need not overlap are found by vector instructions, several times as fast.
_EXACT_CUES = {
    finder: BytesAhoCorasick([cue.encode() for cue in cues], matchkind=MatchKind.LeftmostFirst)
    for finder, cues in _EXACT_FINDERS.items()
}


def find_cues(texts: Iterable[str]) -> dict[int, dict[Finder, None]]:
    """For each text that has a cue, by its position, the finders to run."""
    data = _BORDER.join([text.encode("utf-8", "surrogatepass") for text in texts])
    found: dict[int, dict[Finder, None]] = {}
    for finder, cues in _EXACT_CUES.items():
        if matches := cues.find_matches_as_indexes(data):
            for _, position in _positions(matches, data):
                found.setdefault(position, {})[finder] = None
    sketch = data.translate(_SKETCH, _LEFT_OUT)
    if matches := _CUES.find_matches_as_indexes(sketch, overlapping=True):
        for cue, position in _positions(matches, sketch):
            found.setdefault(position, {})[_OWNERS[cue]] = None
    return found


def _positions(matches: list[tuple[int, int, int]], data: bytes) -> Iterator[tuple[int, int]]:
    position = counted = 0
    for cue, _, end in matches:
        position, counted = position + data.count(_BORDER, counted, end), end
        yield cue, position
