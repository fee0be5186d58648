"""The main distributions as CSV files for `dvc plots`."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path

from corpusmill.report import bins
from corpusmill.report.facts import Facts
from corpusmill.report.sampling import largest

_NAMED = 30
_FORMULA_STARTS = tuple("=+-@\t\r")


def write_plots(facts: Facts, folder: Path) -> int:
    """Returns how many there are."""
    reasons = {f"{reason.stage}: {reason.name}": reason.folders.total() for reason in facts.reasons}
    # These bins widen, so they are bars and not a line. DVC sorts bars by name, which the padding keeps in order.
    lengths = [(f"from {start:>7,}", count) for start, count in bins.document_length(facts)]
    plots: dict[str, tuple[str, Iterable[tuple[object, int]]]] = {
        "document_length": ("chars", lengths),
        "chunk_length": ("chars", bins.chunk_length(facts)),
        "quality": ("score", bins.quality(facts)),
        "grades": ("grade", bins.grades(facts)),
        "languages": ("language", _largest(facts.profile["corpus"]["languages"])),
        "sources": ("folder", _largest(facts.totals["dedup"].folders)),
        "drops": ("reason", _largest(reasons)),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (column, rows) in plots.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([(column, "count"), *rows])
    return len(plots)


def _largest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Never empty, since DVC can't plot a file with no rows. A spreadsheet must not take a name for a formula."""
    rows = [("'" * name.startswith(_FORMULA_STARTS) + name, counts[name]) for name in largest(counts, _NAMED)]
    rest = sum(counts.values()) - sum(count for _, count in rows)
    return [*rows, ("_other", rest)] if rest or not rows else rows
