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
    training = np.flatnonzero(~validation)
    keys, first = np.unique(contents[training], return_index=True)
    leaked = np.flatnonzero(validation & np.isin(contents, keys))
    twins = training[first[np.searchsorted(keys, contents[leaked])]]
    return dict(zip(leaked.tolist(), twins.tolist(), strict=True))
