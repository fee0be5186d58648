"""The trained checker: for each language, one small logistic judge for each kind of defect."""

from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np

from corpusmill.core import CorpusmillError
from corpusmill.quality.lexicon import CLASSES
from corpusmill.quality.order import Sentences
from corpusmill.quality.signals import Signals, measure_signals, order_signals
from corpusmill.quality.stretches import Array
from corpusmill.quality.tokens import Batch
from corpusmill.quality.wording import Diction, Wording, wording_signals

LANGUAGES = ("zh", "en")

# Each judge sees only the signals that are evidence of its defect, so it cannot learn the labels' accidents.
DEFECTS: dict[str, tuple[str, ...]] = {
    "garbled": ("debris", "some_debris", "rare_han", "lone_han"),
    "stuffed": ("overused_words", "pushed_word", "sales_words", "keyword_list", "few_function_words", "word_heaps"),
    "looped": ("repeated_phrases", "looped_phrases", "overused_words", "stutter", "repeated_lines"),
    "shuffled": ("disorder", "no_order", "stray_capitals"),
    "menu": ("fragments", "navigation", "menu_words", "bars", "keyword_list", "few_stops"),
    "empty": ("mere_courtesy", "small_talk", "vagueness"),
}
BAD = "bad"  # a user's verdict that names no defect: its judge sees every signal, and the wording too
NOISE = ("garbled", "stuffed", "looped")
_ANY_LANGUAGE = ("debris", "some_debris", "repeated_phrases", "looped_phrases", "overused_words", "repeated_lines")


class Judge(msgspec.Struct):
    bias: float
    weights: dict[str, float]

    def chance(self, signals: Signals) -> Array:
        evidence = sum((weight * signals[name] for name, weight in self.weights.items()), 0 * signals["debris"])
        chances: Array = 1 / (1 + np.exp(-self.bias - evidence))
        return chances


class Checker(msgspec.Struct, dict=True):
    judges: dict[str, dict[str, Judge]]  # by language, then by defect
    classes: tuple[str, ...]
    affinities: list[list[list[int]]]  # in English and in Chinese, of each class for the next
    wording: dict[str, Wording]  # by verdict

    @staticmethod
    def load(path: Path) -> "Checker":
        try:
            checker = _decode(path.read_bytes())
        except msgspec.DecodeError as error:
            raise CorpusmillError(f"{path} is damaged ({error}): run `dvc repro --force checker`") from None
        if checker.classes != CLASSES:
            raise CorpusmillError(f"{path} was trained by another version: run `dvc repro checker`")
        return checker

    def encode(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"

    @cached_property
    def _affinity_array(self) -> Array:
        return np.array(self.affinities, np.int16)

    def signals(self, batch: Batch) -> Signals:
        order = order_signals(Sentences.of(batch), self._affinity_array)
        return measure_signals(batch) | order | wording_signals(Diction(batch), self.wording)

    def defects(self, signals: Signals, languages: Array) -> dict[str, Array]:
        """Each defect's chance. A language whose grammar is unknown is judged on garbling and repetition alone."""
        known = np.isin(languages, LANGUAGES)
        signals = {name: values if name in _ANY_LANGUAGE else values * known for name, values in signals.items()}
        chances = {defect: np.zeros(len(languages)) for defect in (*DEFECTS, BAD)}
        fallback = max(self.judges, key="en".__eq__)
        for language, judges in self.judges.items():
            chosen = ~np.isin(languages, list(self.judges)) & (language == fallback) | (languages == language)
            for defect, judge in judges.items():
                chances[defect][chosen] = judge.chance(signals)[chosen]
        return chances


@lru_cache(1)
def _decode(content: bytes) -> Checker:
    """Once for all the shards of a worker."""
    return msgspec.json.decode(content, type=Checker)


def overall(defects: dict[str, Array]) -> Array:
    """The score: a passage is as good as its worst defect leaves it."""
    scores: Array = 1 - np.max(list(defects.values()), axis=0)
    return scores
