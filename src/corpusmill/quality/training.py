"""Trains the checker on labels and on corruptions of them, and tests it on labels that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from corpusmill.core import CorpusmillError, id_fraction, make_id
from corpusmill.core.text import split_words
from corpusmill.quality.checker import BAD, DEFECTS, LANGUAGES, Checker, Judge, overall
from corpusmill.quality.corrupt import CORRUPTIONS, excerpt
from corpusmill.quality.labels import GOOD, Label
from corpusmill.quality.lexicon import CLASSES
from corpusmill.quality.order import Sentences, count_pairs, learn_affinities
from corpusmill.quality.params import CheckerParams
from corpusmill.quality.signals import Signals, measure_signals, order_signals
from corpusmill.quality.stretches import Array
from corpusmill.quality.tokens import Batch, Passage
from corpusmill.quality.wording import LEAST_SIGHTINGS, Wording, learn_wording, wording_signals

_LEAST_GOOD = 20
_SHORTEST_PROSE = 30  # words that are worth corrupting
_PASS_MARK = 0.7
_PENALTY = 0.0005  # keeps the weights finite, though corruptions are easy to tell
_JUNK_WEIGHT = 0.2  # losing good text is the worse mistake
_ENOUGH_JUNK = 40  # examples; fewer weigh less, so that one odd verdict cannot drop a corpus
_DIGITS = 2


class _Example(NamedTuple):
    label: Label
    fold: int  # that of the text that it was made from
    original: bool
    written: bool  # a label or a part of one, and no corruption


def train_checker(labels: Sequence[Label], params: CheckerParams) -> tuple[Checker, dict[str, Any]]:
    """The checker, and its metrics by cross-validation."""
    if (good := sum(label.verdict == GOOD for label in labels)) < _LEAST_GOOD:
        raise CorpusmillError(f"data/labels has {good} good passages and needs {_LEAST_GOOD}: add some to good/")
    trainer = _Trainer([example for label in labels for example in _examples(label, params)], params.folds)
    scores = np.zeros(len(trainer.folds))
    for fold in range(params.folds):
        held_out = trainer.folds == fold
        checker = trainer.train(~held_out)
        signals = trainer.signals | trainer.learnt_signals(~held_out)
        scores[held_out] = overall(checker.defects(signals, trainer.batch.languages))[held_out]
    right = (scores >= _PASS_MARK) == (trainer.verdicts == GOOD)
    by_verdict = {verdict: float(right[trainer.verdicts == verdict].mean()) for verdict in np.unique(trainer.verdicts)}
    return trainer.train(trainer.folds >= 0), {
        "accuracy": float(right.mean()),
        "accuracy_by_label": {str(verdict): share for verdict, share in by_verdict.items()},
        "examples": len(right),
        "labels": dict(Counter(label.verdict for label in labels)),
    }


def _examples(label: Label, params: CheckerParams) -> list[_Example]:
    passage = label.passage
    random = Random(make_id(passage.text, params.seed))
    made = [label._replace(passage=excerpt(passage, random)) for _ in range(params.corruptions) if passage.prose]
    if label.verdict == GOOD and len(split_words(passage.prose)) >= _SHORTEST_PROSE:
        for defect, corrupt in CORRUPTIONS.items():
            for _ in range(params.corruptions):
                junk = Passage.from_parts(corrupt(passage, random))
                made.append(Label(junk, defect, 1.0))
    fold = int(id_fraction(passage.text, params.seed, "fold") * params.folds)
    return [
        _Example(label, fold, True, True),
        *(_Example(each, fold, False, each.verdict == label.verdict) for each in made),
    ]


class _Trainer:
    """Holds every example's tokens and signals, so that each fold only counts and fits."""

    def __init__(self, examples: list[_Example], fold_count: int) -> None:
        self.batch = Batch([example.label.passage for example in examples])
        self.signals = measure_signals(self.batch)
        self.folds = np.array([example.fold for example in examples])
        self.verdicts = np.array([example.label.verdict for example in examples])
        self._sentences = Sentences(self.batch)
        self._badness = np.array([example.label.badness for example in examples])
        self._originals = np.array([example.original for example in examples])
        self._written = np.array([example.written for example in examples])
        self._fold_count = fold_count
        self._learnt: dict[bytes, Signals] = {}

    def _tables(self, chosen: Array) -> tuple[Array, dict[str, Wording]]:
        junk = {verdict: chosen & self._originals & (self.verdicts == verdict) for verdict in (GOOD, *LEAST_SIGHTINGS)}
        good = junk.pop(GOOD)
        affinities = np.array(list(map(learn_affinities, count_pairs(self._sentences, good))))
        return affinities, learn_wording(self.batch.prose, good, junk)

    def learnt_signals(self, chosen: Array) -> Signals:
        """Every example's signals by tables learnt from the chosen ones."""
        if (key := chosen.tobytes()) not in self._learnt:
            affinities, wording = self._tables(chosen)
            self._learnt[key] = order_signals(self.batch, self._sentences, affinities)
            self._learnt[key] |= wording_signals(self.batch, wording)
        return self._learnt[key]

    def train(self, chosen: Array) -> Checker:
        # Text looks too orderly to tables that were learnt from it, so judges see each fold by the others' tables.
        signals = dict(self.signals)
        for fold in range(self._fold_count):
            inside = self.folds == fold
            for name, values in self.learnt_signals(chosen & ~inside).items():
                signals[name] = np.where(inside, values, signals.get(name, 0))
        languages = self.batch.languages
        judges = {language: self._judges(signals, chosen, languages == language) for language in LANGUAGES}
        affinities, wording = self._tables(chosen)
        return Checker({name: found for name, found in judges.items() if found}, CLASSES, affinities.tolist(), wording)

    def _judges(self, signals: Signals, chosen: Array, in_language: Array) -> dict[str, Judge]:
        judges = {}
        for defect, names in (DEFECTS | {BAD: tuple(signals)}).items():
            # Garbling can turn one script into the other, so its judge learns from both.
            usable = chosen if defect == "garbled" else chosen & in_language
            junk, good = usable & (self.verdicts == defect), usable & (self.verdicts == GOOD)
            if junk.any() and (good & in_language).any():
                rows = junk | good
                # What is only "bad" may look like any other text, and its share then comes off every score.
                junk_weight = _JUNK_WEIGHT / (2 if defect == BAD else 1) / max(junk.sum(), _ENOUGH_JUNK)
                weights = (junk_weight * junk + good / good.sum())[rows]
                if (written := junk & self._written).any() and (made := junk & ~written).any():
                    # Corruptions are many and alike; the few real examples weigh as much as all of them.
                    weights[written[rows]] *= max(made.sum() / max(written.sum(), _ENOUGH_JUNK), 1)
                targets = self._badness[rows] if defect == BAD else junk[rows]
                judges[defect] = fit_judge({name: signals[name][rows] for name in names}, targets, weights)
        return judges


def fit_judge(signals: Signals, targets: Array, weights: Array) -> Judge:
    """Logistic regression by Newton's method. A signal that comes out as a virtue is left out."""
    inputs = np.column_stack([np.ones(len(targets)), *signals.values()])
    penalty = np.diag([1e-9] + [_PENALTY] * len(signals))
    found = np.zeros(inputs.shape[1])
    for _ in range(50):
        chances = 1 / (1 + np.exp(-inputs @ found))
        slope = inputs.T @ (weights * (chances - targets)) + penalty @ found
        step = np.linalg.solve((inputs.T * (weights * chances * (1 - chances))) @ inputs + penalty, slope)
        found -= step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-10:
            break
    # The optimum is unique and rounding is far coarser than processors' differences, so all write the same bytes.
    bias, *rounded = (round(float(value), _DIGITS) + 0.0 for value in found)
    by_name = dict(zip(signals, rounded, strict=True))
    if min(rounded, default=0) < 0:
        worst = min(by_name, key=by_name.__getitem__)
        return fit_judge({name: values for name, values in signals.items() if name != worst}, targets, weights)
    return Judge(bias, {name: weight for name, weight in by_name.items() if weight})
