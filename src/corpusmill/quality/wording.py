"""The words that give a kind of junk away, learnt from its labels. Only their hashes are kept."""

from collections.abc import Mapping

import numpy as np

from corpusmill.quality.stretches import Array
from corpusmill.quality.tokens import Batch, Tokens, ramp, ratio

Wording = dict[int, int]  # by a word's hash, its log odds of junk against good text, in tenths

# The verdicts whose words are learnt, and in how many labels a word must be seen. Stuffing is not among them:
# its words are those of some trade, and the checker would turn against that trade's good text.
LEAST_SIGHTINGS = {"bad": 2, "empty": 1, "menu": 1}
_SCALE = 10
_CAP = 2 * _SCALE  # so that no one word decides


def _telling(tokens: Tokens) -> Array:
    return tokens["word"] & ~tokens["function"] & ~tokens.is_class("number")


class Sightings:
    """Which passages hold which telling words."""

    def __init__(self, tokens: Tokens) -> None:
        firsts = tokens.firsts(_telling(tokens))
        self._owners = tokens.owner.compress(firsts)
        self.keys, self._words = np.unique(tokens["key"].compress(firsts), return_inverse=True)

    def counts(self, chosen: Array) -> Array:
        """For each of `keys`, the number of chosen passages that hold it."""
        return np.bincount(self._words.compress(chosen.take(self._owners)), minlength=len(self.keys))


def learn_wording(sightings: Sightings, good: Array, junk: Mapping[str, Array]) -> dict[str, Wording]:
    """For each verdict, the words that lean to it. `good` and `junk` mark the passages to learn from."""
    in_good, goods = sightings.counts(good), int(good.sum())
    tables = {}
    for verdict, chosen in junk.items():
        in_junk, labels = sightings.counts(chosen), int(chosen.sum())
        seen = np.flatnonzero(in_junk >= LEAST_SIGHTINGS[verdict])
        lifts = in_junk[seen] * (goods + 1) / ((labels + 1) * (in_good[seen] + 1))
        odds = np.minimum(np.rint(_SCALE * np.log(lifts)).astype(int), _CAP)
        tables[verdict] = dict(zip(sightings.keys[seen][odds > 0].tolist(), odds[odds > 0].tolist(), strict=True))
    return tables


class Diction:
    """What `wording_signals` needs of a batch's passages, or of the chosen ones, whatever the tables."""

    def __init__(self, batch: Batch, chosen: Array | None = None) -> None:
        parts = (batch.prose, batch.cells, batch.code)
        prose, cells, code = parts if chosen is None else (part.select(chosen) for part in parts)
        self.prose, self.cells = prose, cells
        self.prose_weight = batch.prose_weight if chosen is None else batch.prose_weight[chosen]
        self.telling = (prose.total(_telling(prose)) + cells.total(_telling(cells)) + code.total("word") + 5) * _SCALE
        # What a passage is about: its numbers and its different terms.
        term = prose["term"] & ~prose.is_class("zh-a", "zh-idiom")
        thing = term & ~prose.is_class("zh-v")  # counts twice
        self.distinct_terms = [prose.firsts(flags) for flags in (term, thing)]


def wording_signals(diction: Diction, tables: Mapping[str, Wording]) -> dict[str, Array]:
    prose, cells, telling = diction.prose, diction.cells, diction.telling
    small_odds = prose.look_up(tables["empty"])
    # A term that small talk uses too says nothing of what a passage is about.
    distinct = sum(prose.total(firsts & (small_odds == 0)) for firsts in diction.distinct_terms)
    specifics = distinct / 2 + 2 * prose.total("literal")
    vague = ramp(ratio(specifics, prose.total("word")), 0.27, 0.07) * diction.prose_weight
    small_talk = ratio(prose.total(small_odds), telling)
    bad_odds = prose.total(prose.look_up(tables["bad"]))
    menu_odds = prose.total(prose.look_up(tables["menu"])) + cells.total(cells.look_up(tables["menu"]))
    return {
        "bad_words": ramp(ratio(bad_odds, telling), 0, 1),
        "small_talk": ramp(small_talk, 0.2, 0.8),
        # Polite words around facts are a good answer, and plain words that are not small talk are a story.
        "mere_courtesy": vague * ramp(ratio(prose.total("courtesy"), prose.total("word")), 0.04, 0.2),
        "vagueness": vague * ramp(small_talk, 0.12, 0.35) * ramp(specifics, 40, 12),
        "menu_words": ramp(ratio(menu_odds, telling), 0.2, 0.9),
    }
