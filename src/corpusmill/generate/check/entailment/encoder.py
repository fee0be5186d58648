"""DeBERTa's encoder in NumPy, with the adapter merged in, so that a check needs no PyTorch."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import safe_open

from corpusmill.generate.check.entailment.pieces import MOST_PIECES, Pieces
from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.passage import Places

LAYERS = 11  # the twelfth only gathers a verdict on the whole pair
FIRST_ADAPTED = 3  # the layers below it stay as they are
_HEAD_SIZE = 64
_SPAN, _FARTHEST = 256, 511  # position buckets on each side, and the distance that the last one stands for
_WORDS = "embeddings.word_embeddings.weight"


class Encoder:
    def __init__(self, file: Path, adapter: Mapping[str, Floats]) -> None:
        with safe_open(file, "numpy") as saved:
            names = {name.removeprefix("deberta."): name for name in saved.keys() if name.startswith("deberta.")}  # noqa: SIM118
            self._words = saved.get_tensor(names.pop(_WORDS))  # two thirds of the model, so left in half precision
            self._weights = {short: saved.get_tensor(name).astype(np.float32) for short, name in names.items()}
        self._weights |= {name: adapter[name].astype(np.float32) for name in ("marks", "head.weight", "head.bias")}
        for name in (name.removesuffix(".down") for name in adapter if name.endswith(".down")):
            up, down = (adapter[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            self._weights[f"{name}.weight"] += up @ down
        relative = self._normed("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])
        self._positions = {
            layer: [self._heads(layer, part, relative) for part in ("query", "key")]
            for layer in (f"encoder.layer.{number}" for number in range(LAYERS))
        }
        self._buckets = buckets(np.subtract.outer(np.arange(MOST_PIECES), np.arange(MOST_PIECES)))

    def scores(self, pieces: Pieces) -> Floats:
        """A row for each piece, and a column for each reason."""
        states = self._normed("embeddings.LayerNorm", self._words[pieces.ids].astype(np.float32))
        for number, layer in enumerate(self._positions):
            if number == FIRST_ADAPTED:
                states += self._weights["marks"][pieces.marks]
            attended = self._linear(f"{layer}.attention.output.dense", self._attend(layer, states))
            states = self._normed(f"{layer}.attention.output.LayerNorm", states + attended)
            fed = self._linear(f"{layer}.output.dense", _gelu(self._linear(f"{layer}.intermediate.dense", states)))
            states = self._normed(f"{layer}.output.LayerNorm", states + fed)
        return self._linear("head", states)

    def _attend(self, layer: str, states: Floats) -> Floats:
        """Content is scored against content, against the other's relative position, and the other way round."""
        size = len(states)
        queries, keys, values = (self._heads(layer, part, states) for part in ("query", "key", "value"))
        pairs = self._buckets[:size, :size]
        first, last = pairs[0, -1], pairs[-1, 0] + 1
        rows, mixed = np.arange(size) * (last - first), np.empty_like(values)
        by_query, by_key = rows[:, None] + pairs - first, rows + pairs - first
        for head, (query_at, key_at) in enumerate(zip(*self._positions[layer], strict=True)):  # one fits the cache
            scores = queries[head] @ keys[head].T
            scores += (queries[head] @ key_at[first:last].T).take(by_query)
            scores += (keys[head] @ query_at[first:last].T).take(by_key)
            scores -= scores.max(1, keepdims=True)
            odds = np.exp(
                (scores / math.sqrt(3 * _HEAD_SIZE)).clip(-40)
            )  # smaller ones are slow, and count for nothing
            mixed[head] = odds @ values[head] / odds.sum(1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(size, -1)

    def _heads(self, layer: str, part: str, states: Floats) -> Floats:
        projected = self._linear(f"{layer}.attention.self.{part}_proj", states)
        return projected.reshape(len(states), -1, _HEAD_SIZE).swapaxes(0, 1)

    def _linear(self, name: str, states: Floats) -> Floats:
        result: Floats = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normed(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(1, keepdims=True)
        centred /= np.sqrt(np.square(centred).mean(1, keepdims=True) + 1e-7)
        normed: Floats = centred * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return normed


def _gelu(values: Floats) -> Floats:
    return np.asarray(values * (0.5 + 0.5 * np.tanh(values * (0.7978846 + 0.0356774 * values * values))), np.float32)


def buckets(distances: Places) -> Places:
    """Near distances have a bucket each, and far ones share theirs."""
    near = _SPAN // 2
    far = near + np.ceil(np.log(np.abs(distances).clip(near) / near) / math.log(_FARTHEST / near) * (near - 1))
    signed = np.where(np.abs(distances) <= near, distances, np.sign(distances) * far)
    return (signed + _SPAN).clip(0, 2 * _SPAN - 1).astype(np.intp)
