"""Personal data that is still unmasked, found by the rules that `clean` masks with."""

import re
from collections.abc import Iterator

from corpusmill.chunk.references import STAMP_DIGITS
from corpusmill.clean.mask import Masker, MaskParams
from corpusmill.core import Markers

_MASK_IN_A_PATH = re.compile(r"\((\w+_MASKED)\)")


def find_personal_data(rows: list[list[str]], markers: Markers, mask: MaskParams) -> Iterator[tuple[int, str]]:
    """The place in `rows` and the type of each find."""
    words = _Words(markers)
    texts = [(place, words.of(text)) for place, row in enumerate(rows) for text in row]
    for suspect in sorted(Masker(mask).suspects([text for _, text in texts])):
        place, text = texts[suspect]
        masker = Masker(mask)
        masker.text(text)
        yield from ((place, kind) for kind in sorted(masker.counts.elements()))


class _Words:
    """A text without what `chunk` added: the digits of an id can pass for a number, and a path for a label."""

    def __init__(self, markers: Markers) -> None:
        def form(marker: str, value: str) -> str:
            return value.join(map(re.escape, marker.split("{}")))

        stamps = [form(marker, f"[0-9a-f]{{{STAMP_DIGITS}}}") for marker in (markers.id, markers.ref)]
        self._wordless = re.compile("|".join([*stamps, *map(re.escape, markers.tokens())]))
        path = r"([^\n]*?)"
        self._opening = re.compile(rf"{form(markers.section, path)}(?:{form(markers.subsection, path)})?\n")

    def of(self, text: str) -> str:
        if opening := self._opening.match(text):
            # A shortened name may end in half a mask, or half an allowed value.
            names = (name for path in opening.groups("") for name in path.split(" > ") if not name.endswith("…"))
            text = "\n".join([*(_MASK_IN_A_PATH.sub(r"[\1]", name) for name in names), text[opening.end() :]])
        return self._wordless.sub("", text)
