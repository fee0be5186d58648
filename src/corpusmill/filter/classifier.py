"""Tells machine-written text from people's: a logistic model over character n-grams, learnt from labelled texts."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from corpusmill.core import make_id
from corpusmill.filter.characters import code_units
from corpusmill.filter.lists import Example
from corpusmill.filter.prose import spread_sample

_BITS = 18
_LONGEST_GRAM = 3
_SAMPLE_CHARS = 1500
_EPOCHS = 10
_RATE = 2.0
_SCALE = 1024  # weights are whole numbers, so that a verdict is the same on every processor


def train(examples: Sequence[Example]) -> bytes:
    """Weights by gradient descent, in an order that the texts decide. Both labels weigh the same."""
    ordered = sorted(examples, key=lambda example: make_id(example.text, example.label))
    rows = [(_features(example.text), example.label == "machine") for example in ordered]
    machines = sum(target for _, target in rows)
    rates = {True: _RATE * len(rows) / 2 / machines, False: _RATE * len(rows) / 2 / (len(rows) - machines)}
    weights = np.zeros(1 << _BITS, "<i4")
    for _ in range(_EPOCHS):
        for features, target in rows:
            error = target - _probability(weights, features)
            weights[features] += round(_SCALE * rates[target] * error / math.sqrt(max(len(features), 1)))
    return weights.tobytes()


def machine_probability(text: str, weights: bytes) -> float:
    return _probability(np.frombuffer(weights, "<i4"), _features(text))


def _probability(weights: NDArray[np.int32], features: NDArray[np.uint64]) -> float:
    score = int(weights[features].sum()) / _SCALE / math.sqrt(max(len(features), 1))
    return (1 + math.tanh(score / 2)) / 2


def _features(text: str) -> NDArray[np.uint64]:
    units = code_units(" ".join(" ".join(spread_sample(text, _SAMPLE_CHARS)).split())).astype(np.uint64)
    grams = [units]
    for length in range(1, _LONGEST_GRAM):
        grams.append(grams[-1][:-1] << np.uint64(16) | units[length:])
    return np.unique(np.concatenate(grams) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _BITS))
