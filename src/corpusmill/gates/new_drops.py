"""How much of what a change added was dropped. A kept share can't tell: a large corpus drowns a batch of junk."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from corpusmill.core import Drop, read_folder
from corpusmill.core.metrics import flatten, share
from corpusmill.core.project import DATA_STAGES, LEDGER
from corpusmill.core.sources import top_folder
from corpusmill.gates.drift import group
from corpusmill.gates.judge import Metrics

MIN_BATCH = 3  # fewer drops are strays
_SHOWN = 3
_WHOLE_STAGE = "the corpus"
# A rule's params are under its reason's name, but for these.
_REASONS_OF_PARAM = {
    "min_chars": ("too_short",),
    "min_score": ("low_quality",),
    "classifier": ("low_quality",),
    "min_density": ("low_density",),
    "perplexity": ("low_perplexity", "high_perplexity"),
}


class Batch(NamedTuple):
    folders: tuple[str, ...]
    added: float
    dropped: float


class Comparison:
    """Two versions' counts. `params` and `base_params` are their whole params files."""

    def __init__(self, metrics: Metrics, base: Metrics, params: Mapping[str, Any], base_params: Mapping[str, Any]):
        self._metrics, self._base = metrics, base
        now, before = flatten(params), flatten(base_params)
        self._changed = [name.split(".") for name in now.keys() | before.keys() if now.get(name) != before.get(name)]

    def new_drop_metrics(self) -> dict[str, float]:
        """`new_drops.<stage>`: the dropped share of the worst batch."""
        stages = [stage for stage in DATA_STAGES if f"{stage}.dropped" in self._metrics]
        shares = {stage: [share(one.dropped, one.added) for one in self.batches(stage)] for stage in stages}
        return {f"new_drops.{stage}": round(max(found, default=0), 4) for stage, found in shares.items()}

    def batches(self, stage: str) -> list[Batch]:
        """What each top folder gained, the worst first. Strays of several folders count as one batch."""
        now, before = _by_folder(self._metrics, stage), _by_folder(self._base, stage)
        reasons = self._grown_reasons(stage)
        of_new_limits = sum(reasons[reason] for reason in self._reasons_with_new_limits(stage) if reason in reasons)
        # A moved folder brings its drops along, so no batch is larger than the stage's whole growth.
        growth = self._metrics.get(f"{stage}.dropped", 0) - self._base.get(f"{stage}.dropped", 0)
        found = []
        for folder, (total, kept) in now.items():
            old_total, old_kept = before.get(folder, (0, 0))
            added = total - old_total
            dropped = min(added, growth, added - (kept - old_kept) - min(old_kept, of_new_limits))
            if dropped > 0:
                found.append(Batch((folder,), added, dropped))
        strays = [batch for batch in found if batch.dropped < MIN_BATCH]
        folders = tuple(batch.folders[0] for batch in strays)
        pooled = Batch(folders, sum(one.added for one in strays), min(growth, sum(one.dropped for one in strays)))
        batches = (batch for batch in (*found, pooled) if batch.dropped >= MIN_BATCH)
        return sorted(batches, key=lambda batch: (-batch.dropped / batch.added, -batch.dropped))

    def explain(self, stage: str, project: Path) -> str:
        """The folders and reasons behind a stage's new drops, and files too where the ledger is at hand."""
        batches, reasons = self.batches(stage)[:_SHOWN] if self._base else [], self._grown_reasons(stage)
        parts = [f"{' + '.join(one.folders[:_SHOWN])}: {one.dropped:,} of {one.added:,} new dropped" for one in batches]
        if reasons:
            sign = "+" if self._base else ""
            parts.append(", ".join(f"{name} {count:{sign},}" for name, count in list(reasons.items())[:_SHOWN]))
        if batches and (project / LEDGER / stage).is_dir():
            folders = {folder for batch in batches for folder in batch.folders}
            rows = (row for row in read_folder(project / LEDGER / stage, Drop) if row.reason in reasons)
            sources = {row.source for row in rows if folders & {top_folder(row.source), _WHOLE_STAGE}}
            siblings = Counter(PurePosixPath(source).parent for source in sources)
            examples = sorted(sources, key=lambda source: (-siblings[PurePosixPath(source).parent], source))
            parts += [f"its ledger has {', '.join(examples[:_SHOWN])}"] if examples else []
        return f" ({'; '.join(parts)})" if parts else ""

    def _grown_reasons(self, stage: str) -> dict[str, float]:
        now, before = (group(side, f"{stage}.reasons.") for side in (self._metrics, self._base))
        grown = [(name, count - before.get(name, 0)) for name, count in now.items() if count > before.get(name, 0)]
        return dict(sorted(grown, key=lambda pair: -pair[1]))

    def _reasons_with_new_limits(self, stage: str) -> set[str]:
        """What such a rule drops in a folder that had records may be old ones, which is no news of junk."""
        names = (name for path in self._changed if path[0] == stage for name in path[1:])
        return {reason for name in names for reason in _REASONS_OF_PARAM.get(name, (name,))}


def _by_folder(metrics: Metrics, stage: str) -> dict[str, tuple[float, float]]:
    """Records in and kept."""
    for suffix in ("by_folder", "by_source"):
        if totals := group(metrics, f"{stage}.in_{suffix}."):
            kept = group(metrics, f"{stage}.kept_{suffix}.")
            return {folder: (total, kept.get(folder, 0)) for folder, total in totals.items()}
    total = metrics.get(f"{stage}.in", 0)
    return {_WHOLE_STAGE: (total, total - metrics.get(f"{stage}.dropped", 0))}
