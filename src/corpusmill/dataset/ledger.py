"""What stays out of the dataset, written as it is found: a mix may leave out most of a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from corpusmill.core import CorpusmillError, Drop, read_folder
from corpusmill.core.metrics import nest
from corpusmill.core.project import LEDGER
from corpusmill.core.shards import encode_rows
from corpusmill.core.stage import fresh_folder
from corpusmill.core.text import matches_source
from corpusmill.dataset.encode import Encoded, ledger_row
from corpusmill.dataset.mix import Numbers
from corpusmill.dataset.spool import Spool


class Ledger:
    def __init__(self, stage: str, counts: Counter[str]) -> None:
        self._folder, self._counts = fresh_folder(LEDGER / stage), counts

    def noting(self, shards: Iterable[tuple[str, Encoded]]) -> Iterator[tuple[str, Encoded]]:
        """Pass `shards` on, and note what each one left out."""
        for name, encoded in shards:
            self._append(name, encoded.drops)
            self._counts.update(encoded.counts)
            yield name, encoded

    def close(self, spool: Spool, kept: Numbers, twins: dict[int, int], method: str) -> None:
        """Note the rows that are in no file, and count up."""

        def explain(row: int) -> Drop:
            if row in twins:
                return ledger_row(spool.row(row).metadata, "in_training", twin=spool.row(twins[row]).metadata.sample)
            return ledger_row(spool.row(row).metadata, "not_in_mix", method=method)

        for name, rows in groupby(np.delete(np.arange(len(spool.index)), kept).tolist(), spool.shard_of):
            drops = list(map(explain, rows))
            self._append(name, encode_rows(drops))
            self._counts.update(f"reasons/{drop.reason}" for drop in drops)
        dropped = self._reasons().total()
        self._counts.update({"in": len(kept) + dropped, "kept": len(kept), "dropped": dropped, "escaped_end_tokens": 0})

    def unmatched(self, patterns: Iterable[str]) -> list[str]:
        """The source patterns under which nothing was left out."""
        unused = list(patterns)
        for drop in read_folder(self._folder, Drop) if unused else ():
            if drop.reason.startswith("excluded_"):
                unused = [pattern for pattern in unused if not matches_source(drop.source, pattern)]
        return unused

    def emptiness(self) -> CorpusmillError:
        """Why there is no row at all. Of earlier stages, the last that dropped anything took the last records."""
        if reasons := self._reasons():
            cause = f"every record was left out ({_commonest(reasons)}): see dataset.exclude_kinds and exclude_sources"
            return CorpusmillError(f"the dataset is empty, since {cause}")
        for stage in ("samples", "score", "dedup", "filter"):
            drops = read_folder(LEDGER / stage, Drop) if (LEDGER / stage).is_dir() else ()
            if reasons := Counter(drop.reason for drop in drops):
                cause = f"`{stage}` dropped all that reached it ({_commonest(reasons)}): see {LEDGER / stage}"
                return CorpusmillError(f"the dataset is empty, since {cause}")
        return CorpusmillError("the dataset is empty, since there are no samples and no wiki pages")

    def _reasons(self) -> Counter[str]:
        return Counter(nest(self._counts).get("reasons", {}))

    def _append(self, name: str, lines: bytes) -> None:
        if lines:
            with (self._folder / name).open("ab") as file:
                file.write(lines)


def _commonest(reasons: Counter[str]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common(3))
