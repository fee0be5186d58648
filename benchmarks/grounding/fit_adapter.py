"""Fit check/entailment/adapter.npz to the files in tuning/. Needs the `train` extra, and a CPU with bfloat16.

python benchmarks/grounding/fit_adapter.py
"""

import random
from pathlib import Path

import numpy as np
import torch
from adapter_examples import FAITHFUL, FOUND_BY_RULE, examples
from adapter_network import Network
from measure import read_rows
from torch.nn.functional import cross_entropy, pad, softplus

from corpusmill.generate.check.entailment.model import ADAPTER, download
from corpusmill.generate.check.entailment.pieces import load_tokenizer

TURNS, RATE, WARM_UP = 3, 8e-4, 25
PIECES, BATCHES = 900, 2  # in a batch, which should fit the CPU's cache; and batches in a step


def scores_of(network, pieces):
    size = -(-max(len(one.ids) for one in pieces) // 16) * 16  # each new shape costs the CPU a new kernel
    ids, marks = (
        torch.stack([pad(torch.tensor(part), (0, size - len(part))) for part in parts])
        for parts in ([one.ids for one in pieces], [one.marks for one in pieces])
    )
    return [scores[: len(one.ids)] for one, scores in zip(pieces, network.scores(ids, marks), strict=True)]


def cost(example, scores):
    """No piece of a faithful clause is a fault. Some piece of a changed one is, and most of those that were edited."""
    groups, reasons, edited = map(torch.tensor, example[1:])
    by_reason = torch.where(groups[..., None], scores, -99).logsumexp(1)
    faults = softplus(torch.where(reasons == FAITHFUL, 1, -1) * by_reason.logsumexp(1)).sum()
    named = cross_entropy(by_reason, reasons, ignore_index=FAITHFUL, reduction="sum")
    within = groups & edited
    placed = (within * softplus(-scores.logsumexp(1))).sum(1) / within.sum(1).clamp(1)
    return faults + 0.15 * named + 0.3 * placed.sum()


def batches(found, draw):
    """Of like lengths, so that little is padding."""
    made = [[]]
    for example in sorted(found, key=lambda one: (-(-len(one.pieces.ids) // 16), draw.random())):
        if made[-1] and (len(made[-1]) + 1) * len(example.pieces.ids) > PIECES:
            made.append([])
        made[-1].append(example)
    return draw.sample(made, len(made))


def main():
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    folder, draw = download(), random.Random(0)
    network, tokenizer = Network(folder / "model.safetensors"), load_tokenizer(folder)
    optimiser, step = torch.optim.AdamW(network.learnt.values(), betas=(0.9, 0.99), fused=True), 0
    for turn in range(TURNS):
        rows = read_rows(sorted(Path(__file__).with_name("tuning").glob("*.jsonl")))
        # A row with one invention teaches little for its length, so it is used in every other turn.
        places = [
            place
            for place, row in enumerate(rows)
            if "more" in row or ((place + turn) % 2 == 0 and row["kind"] not in FOUND_BY_RULE)
        ]
        ahead, costs = batches([one for place in places for one in examples(rows, place, turn, tokenizer)], draw), []
        for done, batch in enumerate(ahead, 1):
            total = sum(map(cost, batch, scores_of(network, [one.pieces for one in batch])))
            total.backward()
            costs.append(total.item() / len(batch))
            if done % BATCHES == 0:
                step += 1
                optimiser.param_groups[0]["lr"] = RATE * min(step / WARM_UP, 1 - (turn + done / len(ahead)) / TURNS)
                torch.nn.utils.clip_grad_norm_(network.learnt.values(), 1.0)
                optimiser.step()
                optimiser.zero_grad()
            if done % 50 == 0:
                print(f"turn {turn + 1}, batch {done} of {len(ahead)}: cost {np.mean(costs[-50:]):.2f}", flush=True)
        np.savez_compressed(ADAPTER, **network.adapter())


if __name__ == "__main__":
    main()
