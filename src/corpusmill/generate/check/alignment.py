"""Which token of the source each written token stands for.

Two tokens are linked if they are alike and stand among tokens that are alike. Each matrix has a row for each written
token and a column for each of the source's.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

import numpy as np

from corpusmill.generate.check.lexicon import character_senses, kinds, senses
from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.passage import Passage
from corpusmill.generate.check.tokens import Token

_OPENINGS = 3, 4, 5  # letters: they do for an English word what characters do for a Chinese one


class Alignment:
    def __init__(self, written: Passage, source: Passage) -> None:
        self.written, self.source = written, source
        self.same = np.maximum(self._sharing(lambda token: [token.word] * (not token.quantity)), self._same_figures())
        one_thing = self._sharing(lambda token: kinds().get(token.word, ()))
        self.synonyms = (self._sharing(lambda token: senses().get(token.word, ())) + one_thing).clip(0, 1)
        of_a_kind = self._sharing(lambda token: [kind for kind, _ in kinds().get(token.word, ())]).clip(0, 1)
        self.siblings = of_a_kind * (1 - self.synonyms)
        self.nearness = written.vectors @ source.vectors.T
        ours, theirs = (np.array([len(characters(t)) for t in side.tokens], np.float32) for side in (written, source))
        spelt = self._sharing(characters)
        self.spelling = 2 * spelt / np.add.outer(ours, theirs).clip(1)
        self.extends = spelt == theirs.clip(1)  # 电源线 for 线
        self.kindred = self._sharing(_loose_senses).clip(0, 1) * (1 - self.siblings)
        alike = 1 - (1 - 0.3 * self.kindred) * (1 - 0.75 * self.spelling) * (
            1 - 0.8 * ((self.nearness - 0.25) / 0.5).clip(0, 1)
        )
        self.likeness = np.maximum(np.maximum(self.same, 0.85 * self.synonyms), alike * (1 - 0.7 * self.siblings))

        # The first links go by likeness alone. The second also go by the company that the first found.
        self._place(self._links(self.likeness**3))
        self._place(self._links(self.likeness**3 * (0.1 + self.local)))
        self.links = self.likeness * (0.3 + 0.7 * self.local)
        self.supported, self.used = self.links.max(1), (self.likeness * (0.3 + 0.7 * self.local_back)).max(0)

    def _sharing(self, keys: Callable[[Token], Iterable[Hashable]]) -> Floats:
        """How many keys each pair of tokens has in common."""
        holders = defaultdict(list)
        for column, token in enumerate(self.source.tokens):
            for key in keys(token):
                holders[key].append(column)
        shape = len(self.written.tokens), len(self.source.tokens)
        cells = [
            row * shape[1] + column
            for row, token in enumerate(self.written.tokens)
            for key in keys(token)
            for column in holders.get(key, ())
        ]
        return np.bincount(np.array(cells, np.intp), minlength=shape[0] * shape[1]).reshape(shape).astype(np.float32)

    def _same_figures(self) -> Floats:
        same = self._sharing(lambda token: {token.word, f"={token.quantity.number}"} if token.quantity else ())
        for row, column in np.argwhere(same).tolist():
            ours, theirs = self.written.tokens[row].quantity, self.source.tokens[column].quantity
            same[row, column] = bool(ours and theirs and ours.agrees_with(theirs))
        return same

    def _links(self, strength: Floats) -> Floats:
        """A token that fits many places says little about any one of them."""
        rivals = np.sqrt((0.1 + strength.sum(1, keepdims=True)) * (0.1 + strength.sum(0)))
        weights = np.sqrt(np.outer(self.written.weights, self.source.weights))
        links: Floats = strength / rivals * self.likeness * weights
        return links

    def _place(self, links: Floats) -> None:
        written, source = self.written, self.source
        self.before, self.after = _beside(links, 1), _beside(links, -1)
        self.clauses = written.total(source.total(links, 1))
        sentences = written.over_sentences(source.over_sentences(self.clauses.T).T)
        following = _shifted(self.clauses, 1, 1) + _shifted(self.clauses, -1, -1)
        beside = sum(_shifted(self.clauses, *step) for step in ((0, 1), (0, -1), (1, 0), (-1, 0)))
        further = sum(
            _shifted(self.clauses, a * side, b * side) for a, b in ((1, 2), (2, 1), (2, 2)) for side in (1, -1)
        )
        self.around = self.clauses + 0.15 * sentences + 0.2 * following + 0.1 * beside + 0.05 * further
        self.company = (self.around[written.clause_of][:, source.clause_of] - links).clip(0) + self.before + self.after
        self.local = self.company / (0.2 + self.company.max(1, keepdims=True))
        self.local_back = self.company / (0.2 + self.company.max(0))


def characters(token: Token) -> set[str]:
    if token.tag in ("id", "="):
        return set()
    return {token.word[:size] for size in _OPENINGS} if token.word.isascii() else set(token.word)


def _loose_senses(token: Token) -> set[int]:
    """储水 has something of the sense of 存, though no list holds that word."""
    by_character = (character_senses().get(character, ()) for character in token.word)
    return set(senses().get(token.word, ())).union(*by_character)


def _beside(links: Floats, side: int) -> Floats:
    """How well the tokens on one side of each pair are linked."""
    skipping = np.maximum.reduce([_shifted(links, side * a, side * b) for a, b in ((1, 2), (2, 1), (2, 2))])
    best: Floats = np.maximum(_shifted(links, side, side), 0.6 * skipping)
    return best


def _shifted(matrix: Floats, down: int, right: int) -> Floats:
    height, width = matrix.shape
    padded = np.zeros((height + 4, width + 4), np.float32)
    padded[2 + down : 2 + down + height, 2 + right : 2 + right + width] = matrix
    return padded[2:-2, 2:-2]
