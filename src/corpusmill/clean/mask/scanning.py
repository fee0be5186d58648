"""Many texts searched for words in one pass over their bytes."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick, MatchKind

BORDER = b"\xff"  # no UTF-8 holds it


def any_of(words: Iterable[str]) -> BytesAhoCorasick:
    """Few words that need not overlap are found by vector instructions, several times as fast."""
    return BytesAhoCorasick([word.encode() for word in words], matchkind=MatchKind.LeftmostFirst)


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def joined(texts: list[str]) -> bytes:
    try:
        return BORDER.join(map(str.encode, texts))
    except UnicodeEncodeError:
        return BORDER.join(map(encoded, texts))


def located(matches: list[tuple[int, int, int]], data: bytes, border: bytes = BORDER) -> dict[int, dict[int, None]]:
    """For each stretch between borders that has a match, by its position, the numbers of its words in order."""
    found: dict[int, dict[int, None]] = {}
    position = stretch_end = 0
    for word, _, end in matches:
        if end > stretch_end:
            position += data.count(border, stretch_end, end)
            if (stretch_end := data.find(border, end)) < 0:
                stretch_end = len(data)
            words = found[position] = {}
        words[word] = None
    return found
