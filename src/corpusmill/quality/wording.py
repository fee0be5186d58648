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


def _sightings(tokens: Tokens, chosen: Array) -> dict[int, int]:
    """For each word, the number of chosen passages that hold it."""
    used = tokens.spread(chosen) & _telling(tokens)
    keys, counts = np.unique(tokens["key"].compress(tokens.firsts(used)), return_counts=True)
    return dict(zip(keys.tolist(), counts.tolist(), strict=True))


def learn_wording(tokens: Tokens, good: Array, junk: Mapping[str, Array]) -> dict[str, Wording]:
    """For each verdict, the words that lean to it. `good` and `junk` mark the passages to learn from."""
    in_good, goods = _sightings(tokens, good), int(good.sum())
    tables = {}
    for verdict, chosen in junk.items():
        sightings, labels = _sightings(tokens, chosen), int(chosen.sum())
        keys = [key for key, times in sightings.items() if times >= LEAST_SIGHTINGS[verdict]]
        lifts = [sightings[key] * (goods + 1) / ((labels + 1) * (in_good.get(key, 0) + 1)) for key in keys]
        odds = np.rint(_SCALE * np.log(lifts)).astype(int).tolist()
        tables[verdict] = {key: min(value, _CAP) for key, value in zip(keys, odds, strict=True) if value > 0}
    return tables


def wording_signals(batch: Batch, tables: Mapping[str, Wording]) -> dict[str, Array]:
    prose, cells = batch.prose, batch.cells
    odds = {verdict: prose.look_up(table) for verdict, table in tables.items()}
    telling = (prose.total(_telling(prose)) + cells.total(_telling(cells)) + batch.code.total("word") + 5) * _SCALE
    # What a passage is about: its numbers and its different terms, less those that small talk uses too.
    term = prose["term"] & (odds["empty"] == 0)
    term &= ~prose.is_class("zh-a", "zh-idiom")
    thing = term & ~prose.is_class("zh-v")  # counts twice
    distinct = sum(prose.total(prose.firsts(flags)) for flags in (term, thing))
    specifics = distinct / 2 + 2 * prose.total("literal")
    vague = ramp(ratio(specifics, prose.total("word")), 0.27, 0.07) * batch.prose_weight
    small_talk = ratio(prose.total(odds["empty"]), telling)
    return {
        "bad_words": ramp(ratio(prose.total(odds["bad"]), telling), 0, 1),
        "small_talk": ramp(small_talk, 0.2, 0.8),
        # Polite words around facts are a good answer, and plain words that are not small talk are a story.
        "mere_courtesy": vague * ramp(ratio(prose.total("courtesy"), prose.total("word")), 0.04, 0.2),
        "vagueness": vague * ramp(small_talk, 0.12, 0.35) * ramp(specifics, 40, 12),
        "menu_words": ramp(
            ratio(prose.total(odds["menu"]) + cells.total(cells.look_up(tables["menu"])), telling), 0.2, 0.9
        ),
    }
