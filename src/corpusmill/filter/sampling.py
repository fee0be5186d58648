"""A bounded part of a text that stands for all of it."""

_SAMPLE_PIECES = 3


def spread_sample(text: str, size: int) -> list[str]:
    """Pieces from the start, the middle and the end, of `size` characters together."""
    if len(text) <= size:
        return [text]
    piece = size // _SAMPLE_PIECES
    step = (len(text) - piece) // (_SAMPLE_PIECES - 1)
    return [text[start : start + piece] for start in range(0, step * _SAMPLE_PIECES, step)]
