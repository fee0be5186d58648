"""Seeded samples of bounded size, which come out the same however the records are cut into shards."""

from bisect import insort
from collections.abc import Iterable, Mapping
from itertools import chain, islice, zip_longest
from typing import Generic, TypeVar

from msgspec import Struct, field

Item = TypeVar("Item")


class Samples(Struct, Generic[Item]):
    """For each group, the `size` items with the lowest draws."""

    size: int
    groups: dict[str, list[tuple[float, Item]]] = field(default_factory=dict)

    def wants(self, group: str, draw: float) -> bool:
        """Ask first where an item is costly to make."""
        kept = self.groups.get(group, [])
        return len(kept) < self.size or (self.size > 0 and draw < kept[-1][0])

    def offer(self, group: str, draw: float, item: Item) -> None:
        if self.wants(group, draw):
            kept = self.groups.setdefault(group, [])
            insort(kept, (draw, item), key=lambda pair: pair[0])
            del kept[self.size :]

    def merge(self, other: "Samples[Item]") -> None:
        for group, kept in other.groups.items():
            for draw, item in kept:
                self.offer(group, draw, item)

    def of(self, group: str) -> list[Item]:
        return [item for _, item in self.groups.get(group, [])]


def in_turn(groups: Iterable[list[Item]], limit: int) -> list[Item]:
    """The first of each group, then the second of each, and so on: a rare group is never crowded out."""
    return list(islice((item for item in chain.from_iterable(zip_longest(*groups)) if item is not None), limit))


def largest(counts: Mapping[str, float], limit: int) -> list[str]:
    """The names with the highest counts. Ties are in the order of the names."""
    return sorted(counts, key=lambda name: (-counts[name], name))[:limit]
