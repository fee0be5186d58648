"""A text's tokens as arrays."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corpusmill.generate.check.lexicon import editorial_words
from corpusmill.generate.check.meaning import Floats, vectors
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.check.tokens import read_tokens

Places = NDArray[np.intp]


class Passage:
    """Clauses without a token are left out. It needs one that has."""

    def __init__(self, clauses: list[Clause]) -> None:
        runs = [(clause, tokens) for clause in clauses if (tokens := read_tokens(clause))]
        self.clauses = [clause for clause, _ in runs]
        self.tokens = [token for _, tokens in runs for token in tokens]
        self.words = [token.word for token in self.tokens]
        self.sizes = np.array([len(tokens) for _, tokens in runs], np.intp)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.clause_of = np.repeat(np.arange(len(runs)), self.sizes)
        sentences = [clause.sentence for clause in self.clauses]
        _, self._sentence_starts, self.sentence_of = np.unique(sentences, return_index=True, return_inverse=True)
        self._numbers = {id(clause): number for number, clause in enumerate(self.clauses)}

    @cached_property
    def vectors(self) -> Floats:
        return vectors(self.words)

    @cached_property
    def weights(self) -> Floats:
        """How much each token says."""
        editorial = editorial_words()
        unsure = (token.tag == "who" or (token.quantity and not token.quantity.certain) for token in self.tokens)
        slight = [word in editorial or bool(doubt) for word, doubt in zip(self.words, unsure, strict=True)]
        return np.where(slight, 0.3, [0.7 if len(word) == 1 else 1 for word in self.words]).astype(np.float32)

    def span(self, clause: int) -> range:
        return range(self.starts[clause], self.starts[clause] + self.sizes[clause])

    def places(self, clause: Clause | None) -> range:
        return self.span(self._numbers[id(clause)]) if id(clause) in self._numbers else range(0)

    def numbers(self, clauses: list[Clause]) -> Places:
        return np.array([self._numbers[id(clause)] for clause in clauses if id(clause) in self._numbers], np.intp)

    def clause_at(self, place: int) -> Clause:
        return self.clauses[int(self.clause_of[place])]

    def text_before(self, place: int, size: int = 6) -> str:
        start = self.tokens[place].start
        return self.clause_at(place).text[max(0, start - size) : start].lower()

    def text_after(self, place: int, size: int = 6) -> str:
        token = self.tokens[place]
        end = token.start + len(token.whole if token.word.isascii() else token.word)
        return self.clause_at(place).text[end : end + size].lower()

    def total(self, values: Floats, axis: int = 0) -> Floats:
        """By clause."""
        return np.add.reduceat(values, self.starts, axis)

    def share(self, values: Floats) -> Floats:
        """By clause, the mean over its tokens, by how much each says."""
        return self.total(values * self.weights) / self.total(self.weights)

    def over_sentences(self, values: Floats) -> Floats:
        """For each clause's row of `values`, the sum of its sentence's rows."""
        return np.add.reduceat(values, self._sentence_starts)[self.sentence_of]
