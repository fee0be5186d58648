"""Fit generate/check/weights.npz to the files in tuning/. Needs the `train` extra.

    python benchmarks/grounding/fit.py [--folds 5]

No clause of a faithful rewrite is a fault. Of those that an invention changes, at least one is.
With --folds it saves nothing, and prints how the check does on rows that the weights were not fitted to.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import faults
import numpy as np
import torch
from measure import inventions, joined, padded, read_rows, rewordings
from pairs import align, read
from scipy.optimize import minimize
from scipy.special import expit

from corpusmill.generate.check.invented import doubtful_facts, invented_facts
from corpusmill.generate.check.judges import REASONS, WEIGHTS, Judge, doubt, find_suspects
from corpusmill.generate.check.meaning import BITS, vectors
from corpusmill.generate.check.opposites import opposites
from corpusmill.generate.check.renaming import altered_names
from corpusmill.generate.check.support import Habits
from corpusmill.generate.check.suspects import Suspects, gather

TUNING = Path(__file__).with_name("tuning")
WORDS, POLARITY, FIGURES = range(3)
NETWORKS, WIDTH, STEPS, BATCHES = 6, 16, 520, 13
DECAY = (4e-3, 4e-3, 3e-3)
THRESHOLDS = (0.6, 1.8, 0.5)  # chosen on calibration/
NOISE = 0.25  # on each feature, so that no judge leans on one alone
PARTS = 10
KIND_WEIGHTS = {"term": 0.4, "relation": 0.2}  # far more terms were written, and a relation seldom shows in words


class Example(NamedTuple):
    row: int
    kind: str  # "faithful", a written invention's kind, or how it was made
    weight: float
    suspects: list[Suspects]  # of an invention, only those in the clauses that it changed
    judge: int | None  # the one that should find it
    by_rule: bool  # whether the check finds a fault without its judges
    clauses: int


def word_uses(row, aligned):
    """Each word of a faithful pair, and whether it was brought in (0), taken over (1) or dropped (2)."""
    ours, theirs = ({token.word for token in side.tokens if token.whole} for side in (aligned.written, aligned.source))
    in_source, in_rewrite = row["source"].lower(), row["rewrite"].lower()
    return [
        (word, 0 if word not in theirs and word not in in_source else 1 if word in ours or word in in_rewrite else 2)
        for word in sorted(ours | theirs)
    ]


def fit_direction(meanings, yes, no):
    """A logistic regression, in which a common word counts for little more than a rare one."""
    shares, weights = yes / (yes + no).clip(1), np.sqrt(yes + no)

    def loss(direction):
        scores = meanings @ direction
        cost = weights @ (np.logaddexp(0, scores) - shares * scores) + 0.5 * direction @ direction
        return cost, weights * (expit(scores) - shares) @ meanings + direction

    return minimize(loss, np.zeros(BITS + 1), jac=True, method="L-BFGS-B", tol=1e-5).x[:BITS]


def fit_habits(uses):
    counts = defaultdict(lambda: [0, 0, 0])
    for word, use in (use for row in uses for use in row):
        counts[word][use] += 1
    brought_in, taken_over, dropped = np.array(list(counts.values())).T
    meanings = np.column_stack([vectors(list(counts)), np.ones(len(counts))])
    directions = [fit_direction(meanings, count, taken_over) for count in (brought_in, dropped)]
    return Habits(dict(counts), np.array(directions, np.float32))


def judge_of(kind, text, faithful):
    if kind == "negation":
        return POLARITY
    figures = [[quantity.value for quantity in read(one)[0].quantities] for one in (text, faithful)]
    return FIGURES if kind in ("swap", "number", "date", "cell") and figures[0] != figures[1] else WORDS


def examples(rows, place, aligned, habits, cells):
    row, draw = rows[place], random.Random(place)

    def example(kind, weight, judge, text, source, fault=None, faithful=row["rewrite"]):
        written, evidence = read(text)[0], read(source)[0]
        before = {(*clause.labels, clause.text) for clause in read(faithful)[0].clauses if judge is not None}

        def is_changed(clause):
            return (*clause.labels, clause.text) not in before or clause.text == fault

        changed = list(filter(is_changed, written.clauses))
        by_rule = any(any(rule(one, evidence)) for one in changed for rule in (invented_facts, doubtful_facts))
        by_rule = by_rule or any(opposites(changed, written, evidence)) or any(altered_names(text, source))
        if by_rule and judge is not None:
            return Example(place, kind, weight, [gather([], [])] * len(REASONS), judge, True, len(written.clauses))
        pair = align(text, source)
        kept = np.array(list(map(is_changed, pair.written.clauses)))
        suspects = [Suspects(*(part[kept[one.clauses]] for part in one)) for one in find_suspects(pair, habits)]
        return Example(place, kind, weight, suspects, judge, by_rule, len(kept))

    def some(pairs, count):
        pairs = list(pairs)
        return draw.sample(pairs, min(count, len(pairs)))

    yield example("faithful", 1, None, row["rewrite"], row["source"])
    yield from (example("reworded faithful", 0.15, None, text, row["source"]) for text in rewordings(row))
    written = [(kind, judge_of(kind, text, row["rewrite"]), text) for kind, text in inventions(row)]
    for number, (kind, judge, text) in enumerate(written):
        yield example(kind if number == 0 else f"more {kind}", KIND_WEIGHTS.get(kind, 1), judge, text, row["source"])
    made = [
        *(("made cell", 0.15, WORDS, pair) for pair in some(faults.refilled(row, aligned, cells, draw), 2)),
        *(("made clause", 0.05, WORDS, pair) for pair in some(faults.unsourced(row, aligned), 1)),
        *(("made negation", 0.25, POLARITY, pair) for pair in some(faults.flipped(row), 2)),
        *(("made swap", 0.5, FIGURES, pair) for pair in some(faults.swapped(row, aligned), 2)),
        *(("made repeat", 0.2, FIGURES, pair) for pair in some(faults.repeated(row, aligned), 1)),
    ]
    yield from (example(kind, weight, judge, *pair) for kind, weight, judge, pair in made)
    if place % 5 == 1:  # an answer to a question uses one line's worth of its source
        for _, judge, text in written[-2:]:
            lines = zip(text.splitlines(), row["rewrite"].splitlines(), strict=False)
            line, true = next((pair for pair in lines if pair[0] != pair[1]), "||")
            if true[:1] not in "|#" and line[:1] not in "|#":
                yield example("line faithful", 0.4, None, true, row["source"])
                yield example("line invention", 0.12, judge, line, row["source"])
    if place % 5 == 0:
        longer = joined(rows, place, 5) if place % 2 else row | {"source": padded(rows, place, 1000)}
        rest, more = longer["rewrite"].removeprefix(row["rewrite"]), longer["source"].removeprefix(row["source"])
        yield example("long faithful", 0.9, None, longer["rewrite"], longer["source"])
        chosen = [(judge, (text, row["source"])) for _, judge, text in written] + [one[2:] for one in some(made, 1)]
        for judge, (text, source, *fault) in chosen[-2:]:
            yield example("long invention", 0.2, judge, text + rest, source + more, *fault, faithful=longer["rewrite"])


def read_examples(rows):
    alignments = [align(row["rewrite"], row["source"]) for row in rows]
    uses = list(map(word_uses, rows, alignments))
    cells = [cell for aligned in alignments for cell in faults.wordy_cells(aligned)]
    # A row must not vouch for its own words, so its habits come from the other parts.
    habits = [fit_habits(use for n, use in enumerate(uses) if n % PARTS != part) for part in range(PARTS)]
    found = [one for n, pair in enumerate(alignments) for one in examples(rows, n, pair, habits[n % PARTS], cells)]
    return found, fit_habits(uses)


def batch(found, judge, mean, spread):
    suspects = [one.suspects[judge] for one in found]
    text_of = np.repeat(np.arange(len(found)), [len(one.clauses) for one in suspects])
    clauses = np.column_stack([text_of, np.concatenate([one.clauses for one in suspects])])
    inputs = (np.concatenate([one.features for one in suspects]) - mean) / spread
    labels = [[one.judge is not None] for one in found], [one.weight for one in found]
    return list(map(torch.tensor, (inputs, np.unique(clauses, axis=0, return_inverse=True)[1], text_of, *labels)))


def cost(layers, biases, inputs, clause_of, text_of, invented, weights):
    """As Judge.scores, with each of the networks judged alone."""
    inputs = inputs + NOISE * torch.randn_like(inputs)
    alone = (inputs @ layers[0].transpose(0, 1).flatten(1) + biases[0].flatten()).relu()
    together = torch.zeros(clause_of.max() + 1, NETWORKS * WIDTH).index_add(0, clause_of, alone).log1p()
    own, shared = (torch.block_diag(*half) for half in layers[1].split(WIDTH, 1))
    hidden = (alone @ own + (together @ shared).index_select(0, clause_of) + biases[1].flatten()).relu()
    scores = hidden @ torch.block_diag(*layers[2]) + biases[2].flatten()
    # The odds of a text gather those of its suspects, and the worst counts most.
    odds = torch.zeros(len(weights), NETWORKS).index_add(0, text_of, (2 * scores).clamp(-40, 40).exp()).sqrt()
    # Some inventions leave no trace in the features. The 0.02 keeps those from bending the fit.
    costs = torch.where(invented, -(odds / (1 + odds) + 0.02).log(), odds.log1p())
    return (weights @ costs).sum() / weights.sum()


def fit_judge(found, judge):
    found = [one for one in found if len(one.suspects[judge].clauses) and one.judge in (None, judge)]
    features = np.concatenate([one.suspects[judge].features for one in found])
    mean, spread = features.mean(0), features.std(0) + 0.1
    batches = [batch(found[start::BATCHES], judge, mean, spread) for start in range(BATCHES)]
    torch.manual_seed(0)
    shapes = (len(mean), WIDTH), (2 * WIDTH, WIDTH), (WIDTH, 1)
    layers = [(torch.randn(NETWORKS, *shape) / shape[0] ** 0.5 / 2).requires_grad_() for shape in shapes]
    starts = (WIDTH, 0.0), (WIDTH, 0.1), (1, -3.0)
    biases = [torch.full((NETWORKS, 1, size), start, requires_grad=True) for size, start in starts]
    optimiser = torch.optim.Adam([{"params": layers, "weight_decay": DECAY[judge]}, {"params": biases}], 0.02)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for step in range(STEPS):
        optimiser.zero_grad()
        cost(layers, biases, *batches[step % BATCHES]).backward()
        optimiser.step()
        schedule.step()
    (first, second, last), biases = ([part.detach().numpy() for part in parts] for parts in (layers, biases))
    first = first / spread[:, None]
    return Judge(first, biases[0] - (mean @ first)[:, None], second, biases[1], last, biases[2] - THRESHOLDS[judge])


def worst(example, judges):
    scores = (
        judge.scores(one).max() if len(one.clauses) else -99
        for judge, one in zip(judges, example.suspects, strict=True)
    )
    return [score - doubt(example.clauses) for score in scores]


def cross_validate(found, folds):
    """Each example's worst score from each judge, by weights that never saw its row."""
    judges = [
        [fit_judge([one for one in found if one.row % folds != fold], judge) for judge in range(len(REASONS))]
        for fold in range(folds)
    ]
    return np.array([worst(one, judges[one.row % folds]) for one in found])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folds", type=int, choices=(2, 5, 10))
    folds = parser.parse_args().folds
    torch.set_flush_denormal(True)  # decayed weights would slow every step
    files = {file.stem: read_rows([file]) for file in sorted(TUNING.glob("*.jsonl"))}
    found, habits = read_examples([row for rows in files.values() for row in rows])
    if folds:
        names, refused = [name for name, rows in files.items() for _ in rows], defaultdict(Counter)
        for one, scores in zip(found, cross_validate(found, folds), strict=True):
            refused[names[one.row], one.kind][bool(one.by_rule or scores.max() > 0)] += 1
        for (name, kind), counts in sorted(refused.items()):
            print(f"{name}, {kind}: refused {counts[True]} of {counts.total()}")
        return
    judges = {reason: fit_judge(found, judge) for judge, reason in enumerate(REASONS)}
    parts = {f"{reason}.{name}": part for reason, judge in judges.items() for name, part in judge._asdict().items()}
    counts = np.array(list(habits.counts.values()), np.uint16)
    np.savez_compressed(WEIGHTS, words=list(habits.counts), counts=counts, directions=habits.directions, **parts)


if __name__ == "__main__":
    main()
