"""The words of what users label bad without naming a defect, such as advertising. Only their hashes are kept."""

import numpy as np

from corpusmill.quality.tokens import Array, Batch, Tokens, ratio

_SCALE = 10
_LEAST_SIGHTINGS = 2


def _sightings(tokens: Tokens, chosen: Array) -> dict[int, int]:
    """For each content word, the number of chosen passages that hold it."""
    used = chosen[tokens.owner] & tokens.flag("content")
    once_each = np.unique(tokens.owner[used] << 32 | tokens["key"][used])
    keys, counts = np.unique(once_each & 0xFFFFFFFF, return_counts=True)
    return dict(zip(keys.tolist(), counts.tolist(), strict=True))


def learn_wording(tokens: Tokens, good: Array, bad: Array) -> dict[int, int]:
    """Log odds of bad against good, in tenths, for the words that lean to bad."""
    in_good, goods, bads = _sightings(tokens, good), int(good.sum()), int(bad.sum())
    odds = {
        key: round(_SCALE * float(np.log(times / (bads + 1) * (goods + 1) / (in_good.get(key, 0) + 1))))
        for key, times in _sightings(tokens, bad).items()
        if times >= _LEAST_SIGHTINGS
    }
    return {key: value for key, value in odds.items() if value > 0}


def wording_signal(batch: Batch, wording: dict[int, int]) -> dict[str, Array]:
    if not wording:
        return {"wording": np.zeros(len(batch.passages))}
    keys, odds = np.array(sorted(wording.items())).T
    found = batch.prose["key"]
    places = np.minimum(np.searchsorted(keys, found), len(keys) - 1)
    total = batch.prose.total(odds[places] * (keys[places] == found))
    return {"wording": np.minimum(ratio(total, batch.total("content") + 5) / _SCALE, 1)}
