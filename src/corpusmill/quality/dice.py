"""The draws that corruptions make by the thousand: the same as `Random`'s, without its checks and detours."""

from collections.abc import Iterable
from math import floor
from random import Random


class Dice(Random):
    def below(self, limit: int) -> int:
        """`randrange(limit)`, for a limit of 1 or more."""
        bits = limit.bit_length()
        while (drawn := self.getrandbits(bits)) >= limit:
            pass
        return drawn

    def picks(self, words: list[str], count: int) -> list[str]:
        """`choices(words, k=count)`."""
        picked: list[str] = []
        while len(picked) < count:  # for so few, a comprehension takes longer to start than to run
            picked.append(words[floor(self.random() * len(words))])
        return picked

    def shuffled(self, words: Iterable[str]) -> list[str]:
        """`sample(words, len(words))`."""
        pool, mixed = list(words), []
        for left in range(len(pool), 0, -1):
            place = self.below(left)
            mixed.append(pool[place])
            pool[place] = pool[left - 1]
        return mixed
