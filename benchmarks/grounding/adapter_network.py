"""The encoder of check/entailment/encoder.py in PyTorch, with an adapter that can learn.

The transformers library's own is slower on a CPU, as it gathers relative positions for each pair of pieces.
"""

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn.functional import embedding, gelu, layer_norm, linear

from corpusmill.generate.check.entailment.encoder import FIRST_ADAPTED, LAYERS, buckets

RANK, WIDTH, HEADS = 16, 768, 12
HALF = torch.bfloat16
MARK_SCALE = 4  # so that the marks learn faster


class Skew(torch.autograd.Function):
    """Cell [i, j] is the input's [i, size - i + j]: a view whose rows are one shorter."""

    @staticmethod
    def view(wide):
        size = wide.shape[-2]
        return wide.as_strided((*wide.shape[:-1], size), (*wide.stride()[:-2], 2 * size - 1, 1), size)

    @staticmethod
    def forward(_, wide):
        return Skew.view(wide)

    @staticmethod
    def backward(_, slopes):
        wide = slopes.new_zeros(*slopes.shape[:-1], 2 * slopes.shape[-1])
        Skew.view(wide).copy_(slopes)
        return wide


class Network:
    def __init__(self, file):
        saved = {name.removeprefix("deberta."): part for name, part in load_file(file).items()}
        self.words = saved.pop("embeddings.word_embeddings.weight")
        self.fixed = {name: part.to(torch.float32 if "LayerNorm" in name else HALF) for name, part in saved.items()}
        self.relative = self.normed("encoder.LayerNorm", saved["encoder.rel_embeddings.weight"].float()).to(HALF)
        self.learnt = {
            "marks": torch.zeros(4, WIDTH),
            "head.weight": 0.01 * torch.randn(3, WIDTH),
            "head.bias": torch.full([3], -5.0),
        }
        for name, part in saved.items():
            if (
                name.startswith("encoder.layer")
                and FIRST_ADAPTED <= int(name.split(".")[2]) < LAYERS
                and part.ndim == 2
            ):
                self.learnt[name.replace("weight", "down")] = torch.randn(RANK, part.shape[1]) / part.shape[1] ** 0.5
                self.learnt[name.replace("weight", "up")] = torch.zeros(part.shape[0], RANK)
        for part in self.learnt.values():
            part.requires_grad_()

    def adapter(self):
        parts = self.learnt | {"marks": self.learnt["marks"] * MARK_SCALE}
        return {name: part.detach().cpu().numpy().astype(np.float16) for name, part in parts.items()}

    def scores(self, ids, marks):
        """Of a batch that is padded with 0."""
        size = ids.shape[1]
        states = self.normed("embeddings.LayerNorm", self.words[ids].float())
        relative = self.relative[buckets(np.arange(-size, size))]
        padding = torch.where(ids > 0, 0, -1e4).to(HALF)[:, None]
        for number in range(LAYERS):
            layer = f"encoder.layer.{number}"
            if number == FIRST_ADAPTED:
                states = states + embedding(marks, self.learnt["marks"]) * MARK_SCALE
            attended = self.attend(f"{layer}.attention.self", states.to(HALF), relative, padding)
            attended = self.linear(f"{layer}.attention.output.dense", attended)
            states = self.normed(f"{layer}.attention.output.LayerNorm", states + attended)
            fed = self.linear(
                f"{layer}.output.dense", gelu(self.linear(f"{layer}.intermediate.dense", states.to(HALF)))
            )
            states = self.normed(f"{layer}.output.LayerNorm", states + fed)
        return linear(states, self.learnt["head.weight"], self.learnt["head.bias"])

    def attend(self, layer, states, relative, padding):
        def heads(part, inputs):
            return self.linear(f"{layer}.{part}_proj", inputs).unflatten(-1, (HEADS, -1)).movedim(-2, 0).contiguous()

        def by_position(content, at):
            return Skew.apply((content.flatten(1, 2) @ at.mT).view(HEADS, count, size, -1))

        count, size, _ = states.shape
        queries, keys, values = (heads(part, states) for part in ("query", "key", "value"))
        with torch.no_grad():
            query_at, key_at = heads("query", relative), heads("key", relative.flip(0).roll(1, 0))
        scale = (3 * WIDTH / HEADS) ** -0.5
        scores = (queries * scale) @ keys.mT + by_position(queries, key_at * scale)
        scores = scores.add_(by_position(keys, query_at * scale).mT.contiguous()).add_(padding)
        return (scores.softmax(-1) @ values).movedim(0, 2).flatten(2)

    def linear(self, name, inputs):
        rows = inputs.flatten(0, -2)
        outputs = linear(rows, self.fixed[f"{name}.weight"], self.fixed[f"{name}.bias"])
        if f"{name}.down" in self.learnt:
            down, up = (self.learnt[f"{name}.{part}"].to(HALF) for part in ("down", "up"))
            outputs.addmm_(linear(rows, down), up.T)
        return outputs.unflatten(0, inputs.shape[:-1])

    def normed(self, name, states):
        return layer_norm(states, [WIDTH], self.fixed[f"{name}.weight"], self.fixed[f"{name}.bias"], 1e-7)
