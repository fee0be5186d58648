"""Faults, counted by check and by cause, with the places of the first few. A place never quotes the data."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.void]
CHECKS = (
    "bad_rows",
    "personal_data",
    "leaks",
    "near_leaks",
    "unbalanced_markers",
    "unmarked_blocks",
    "markers_in_instructions",
)


class Findings:
    def __init__(self, examples: int) -> None:
        self.totals = Counter(dict.fromkeys(CHECKS, 0))
        self._causes: dict[str, Counter[str]] = {}
        self._places: dict[str, list[str]] = {}
        self._examples = examples

    def add(self, check: str, cause: str, place: str, count: int = 1) -> None:
        self.totals[check] += count
        if cause:
            self._causes.setdefault(check, Counter())[cause] += count
        if len(places := self._places.setdefault(check, [])) < self._examples:
            places.append(f"{place} ({cause})" if cause else place)

    def add_rows(self, check: str, cause: str, name: str, lines: NDArray[Any], counts: NDArray[Any]) -> None:
        """Each of `lines` of the file `name` whose count is above zero."""
        for line, count in zip(lines[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True):
            self.add(check, cause, f"{name}.jsonl:{line}", int(count))

    def metrics(self) -> dict[str, Any]:
        details = {"causes": {check: dict(causes) for check, causes in self._causes.items()}, "examples": self._places}
        return {**self.totals, **{name: detail for name, detail in details.items() if detail}}

    def summary(self) -> str:
        found = [
            f"{check} {count:,}" + "".join(f", first at {place}" for place in self._places[check][:1])
            for check, count in self.totals.items()
            if count
        ]
        return "; ".join(found) or "no faults"
