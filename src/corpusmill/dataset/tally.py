"""What the export holds, for its metrics and its card."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusmill.core.sources import Sources
from corpusmill.dataset.catalogue import Catalogue
from corpusmill.dataset.mix import Lines, Numbers
from corpusmill.dataset.params import Coverage


def count_by(facet: str, rows: Numbers, catalogue: Catalogue) -> Counter[str]:
    totals: Counter[str] = Counter()
    for number, count in enumerate(np.bincount(catalogue.row_labels[rows]).tolist()):
        totals[getattr(catalogue.labels[number], facet)] += count
    return +totals


def measure_files(files: dict[str, Lines], catalogue: Catalogue) -> dict[str, Any]:
    index, every = catalogue.index, np.concatenate([lines.rows for lines in files.values()])
    sides = {side: np.concatenate([files[f"{s}_{side}"].rows for s in ("pt", "sft")]) for side in ("train", "val")}
    return {
        "rows": {name: len(lines.rows) for name, lines in files.items()},
        "chars": {name: int(index["chars"][lines.rows].sum()) for name, lines in files.items()},
        "documents": {side: _count_distinct(index["draw"][rows]) for side, rows in sides.items()},
        "repeated_rows": sum(int(np.count_nonzero(lines.copies)) for lines in files.values()),
        "kinds": dict(count_by("kind", every, catalogue)),
        "domains": dict(count_by("domain", every, catalogue)),
    }


def _count_distinct(values: NDArray[np.float64]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(values), prepend=np.nan)))


def measure_coverage(kept: Numbers, catalogue: Catalogue, sources: Sources, params: Coverage) -> dict[str, Any]:
    """A scenario that a rule names and no document fills is the thinnest of all, so it is listed too."""
    good = np.array([label.grade in params.grades for label in catalogue.labels])
    counts = count_by("scenario", kept[good[catalogue.row_labels[kept]]], catalogue)
    named = {name for rule in sources.rules if (name := rule.scenario or rule.domain)}
    coverage = {name: counts[name] for name in sorted(named | {label.scenario for label in catalogue.labels})}
    return {"coverage": coverage, "thin_scenarios": sum(count < params.min_samples for count in coverage.values())}
