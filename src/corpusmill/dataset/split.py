"""Which side each row is on. Only its document's id decides, so no edit and no newcomer moves it."""

import numpy as np
from numpy.typing import NDArray


def held_out(draws: NDArray[np.float64], val_share: float) -> tuple[NDArray[np.bool_], bool]:
    """Whether each row is validation, given its document's draw; and whether a document had to be lent.

    The lent document is the one nearest to the other side. Size would be a fairer choice, but an edit changes it.
    """
    validation = draws < val_share
    if not val_share or draws.min() == draws.max():  # a lone document is trained on
        return np.zeros_like(validation), False
    if not validation.any():
        return draws == draws.min(), True
    if validation.all():
        return draws < draws.max(), True
    return validation, False


def training_twins(contents: NDArray[np.uint64], validation: NDArray[np.bool_]) -> dict[int, int]:
    """Each validation row that says just what a training row says, with that row."""
    held = np.flatnonzero(validation)
    if not len(held):
        return {}
    keys = np.sort(contents[held])  # the smaller side
    is_repeat = ~validation & (keys.take(keys.searchsorted(contents), mode="clip") == contents)
    repeats = np.flatnonzero(is_repeat)[::-1]
    firsts = dict(zip(contents[repeats].tolist(), repeats.tolist(), strict=True))
    return {row: firsts[key] for row, key in zip(held.tolist(), contents[held].tolist(), strict=True) if key in firsts}
