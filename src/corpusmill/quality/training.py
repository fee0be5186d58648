"""Trains the checker on labels and on corruptions of them, and tests it on labels that it has not seen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from corpusmill.core import CorpusmillError, id_fraction, make_id
from corpusmill.core.text import split_words
from corpusmill.quality.checker import BAD, DEFECTS, LANGUAGES, Checker, Judge, overall
from corpusmill.quality.corrupt import CORRUPTIONS, Original, excerpt
from corpusmill.quality.labels import GOOD, Label
from corpusmill.quality.lexicon import CLASSES
from corpusmill.quality.order import Sentences, count_pairs, learn_affinities
from corpusmill.quality.params import CheckerParams
from corpusmill.quality.signals import Signals, measure_signals, order_signals
from corpusmill.quality.stretches import Array
from corpusmill.quality.tokens import Batch, Passage
from corpusmill.quality.vocabulary import VOCABULARY
from corpusmill.quality.wording import LEAST_SIGHTINGS, Diction, Sightings, Wording, learn_wording, wording_signals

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
    trainer = _Trainer(_all_examples(labels, params), params.folds)
    scores = np.zeros(len(trainer.folds))
    for fold in range(params.folds):
        scores[trainer.folds == fold] = trainer.test(fold)
    right = (scores >= _PASS_MARK) == (trainer.verdicts == GOOD)
    verdicts = sorted(set(trainer.verdicts.tolist()))
    return trainer.train(), {
        "accuracy": float(right.mean()),
        "accuracy_by_label": {verdict: float(right[trainer.verdicts == verdict].mean()) for verdict in verdicts},
        "examples": len(right),
        "labels": dict(Counter(label.verdict for label in labels)),
    }


def _all_examples(labels: Sequence[Label], params: CheckerParams) -> list[_Example]:
    split = [split_words(label.passage.prose) if label.verdict == GOOD else [] for label in labels]
    content_words = VOCABULARY.with_flag([word for words in split for word in words if len(word) > 1], "content")
    return [
        example
        for label, words in zip(labels, split, strict=True)
        for example in _examples(label, Original(label.passage, words, content_words), params)
    ]


def _examples(label: Label, original: Original, params: CheckerParams) -> list[_Example]:
    passage = label.passage
    random = Random(make_id(passage.text, params.seed))
    made = [label._replace(passage=excerpt(original, random)) for _ in range(params.corruptions) if passage.prose]
    if label.verdict == GOOD and len(original.words) >= _SHORTEST_PROSE:
        for defect, corrupt in CORRUPTIONS.items():
            for _ in range(params.corruptions):
                junk = Passage.from_parts(corrupt(original, random))
                made.append(Label(junk, defect, 1.0))
    fold = int(id_fraction(passage.text, params.seed, "fold") * params.folds)
    return [
        _Example(label, fold, True, True),
        *(_Example(each, fold, False, each.verdict == label.verdict) for each in made),
    ]


class _Trainer:
    """Holds every example's tokens and signals, so that each fold only counts and fits."""

    def __init__(self, examples: list[_Example], fold_count: int) -> None:
        batch = Batch([example.label.passage for example in examples])
        self.folds = np.array([example.fold for example in examples])
        self.verdicts = np.array([example.label.verdict for example in examples])
        self._languages, self._signals = batch.languages, measure_signals(batch)
        self._badness = np.array([example.label.badness for example in examples])
        self._written = np.array([example.written for example in examples])
        self._originals = np.array([example.original for example in examples])
        sentences, self._members = Sentences.of(batch), [self.folds == fold for fold in range(fold_count)]
        self._by_fold = [(sentences.select(inside), Diction(batch, inside)) for inside in self._members]
        self._original_sentences = sentences.select(self._originals)
        self._sightings = Sightings(batch.prose.select(self._originals))
        self._learnt: dict[frozenset[int], dict[int, Signals]] = {}

    def train(self) -> Checker:
        affinities, wording = self._tables(frozenset())
        return Checker(self._all_judges(frozenset()), CLASSES, affinities.tolist(), wording)

    def test(self, fold: int) -> Array:
        """The scores of a fold's examples, by all that is learnt from the other folds."""
        held_out, inside = frozenset([fold]), self._members[fold]
        signals = {name: values[inside] for name, values in self._signals.items()} | self._unseen(held_out)[fold]
        return overall(Checker(self._all_judges(held_out), CLASSES, [], {}).defects(signals, self._languages[inside]))

    def _outside(self, held_out: frozenset[int]) -> Array:
        return ~np.isin(self.folds, list(held_out))

    def _tables(self, held_out: frozenset[int]) -> tuple[Array, dict[str, Wording]]:
        chosen, verdicts = self._outside(held_out)[self._originals], self.verdicts[self._originals]
        good, junk = chosen & (verdicts == GOOD), {name: chosen & (verdicts == name) for name in LEAST_SIGHTINGS}
        affinities = np.array(list(map(learn_affinities, count_pairs(self._original_sentences, good))))
        return affinities, learn_wording(self._sightings, good, junk)

    def _unseen(self, held_out: frozenset[int]) -> dict[int, Signals]:
        """For each of these folds, its examples' signals by tables that are learnt without any of them."""
        if held_out not in self._learnt:
            affinities, wording = self._tables(held_out)
            self._learnt[held_out] = {
                fold: order_signals(sentences, affinities) | wording_signals(diction, wording)
                for fold, (sentences, diction) in enumerate(self._by_fold)
                if fold in held_out
            }
        return self._learnt[held_out]

    def _all_judges(self, held_out: frozenset[int]) -> dict[str, dict[str, Judge]]:
        # Text looks too orderly to tables that were learnt from it, so judges see each fold by the others' tables.
        learnt: Signals = defaultdict(lambda: np.zeros(len(self.folds)))
        for fold, inside in enumerate(self._members):
            if fold not in held_out:
                for name, values in self._unseen(held_out | {fold})[fold].items():
                    learnt[name][inside] = values
        signals, chosen = self._signals | learnt, self._outside(held_out)
        judges = {language: self._judges(signals, chosen, self._languages == language) for language in LANGUAGES}
        return {language: found for language, found in judges.items() if found}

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
        chances = 1 / (1 + np.exp(-(inputs @ found)))
        slope = inputs.T @ (weights * (chances - targets)) + penalty @ found
        step = np.linalg.solve((inputs.T * (weights * chances * (1 - chances))) @ inputs + penalty, slope)
        found -= step / max(1, (largest := np.abs(step).max()) / 2)
        if largest < 1e-10:
            break
    # The optimum is unique and rounding is far coarser than processors' differences, so all write the same bytes.
    bias, *rounded = (round(float(value), _DIGITS) + 0.0 for value in found)
    by_name = dict(zip(signals, rounded, strict=True))
    if min(rounded, default=0) < 0:
        worst = min(by_name, key=by_name.__getitem__)
        return fit_judge({name: values for name, values in signals.items() if name != worst}, targets, weights)
    return Judge(bias, {name: weight for name, weight in by_name.items() if weight})
