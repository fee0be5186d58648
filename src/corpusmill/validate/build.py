"""The `validate` stage: check each piece of each file, then compare the sides, and the rows with their sources."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusmill.clean import CleanParams
from corpusmill.core import CorpusmillError, Markers, Stage, list_shards, load_params
from corpusmill.core.metrics import share
from corpusmill.dataset import DatasetParams
from corpusmill.dataset.export import dataset_info
from corpusmill.dataset.pieces import cut_pieces
from corpusmill.dataset.rows import FILES, INFO_FILE, form_of
from corpusmill.validate.findings import Findings, Table
from corpusmill.validate.leaks import SharedSentences, check_leaks
from corpusmill.validate.loading import count_loaded
from corpusmill.validate.params import ValidateParams
from corpusmill.validate.rows import FACTS, SENTENCES, check_rows
from corpusmill.validate.structure import EXPECTED, check_markers, compare_with_source

_PERCENTILES = {"min": 0, "p5": 5, "median": 50, "p95": 95, "max": 100}


def check_export(stage: Stage[ValidateParams], dataset: str, documents: str, chunks: str) -> None:
    export = _Export(stage, Path(dataset))
    facts, findings = export.facts, export.findings
    sentences = SharedSentences(
        {name: np.concatenate([np.empty(0, SENTENCES), *export.read(name)]) for name in ("pt_val", "sft_val")}
    )
    for name in ("pt_train", "sft_train"):
        for own in export.read(name):
            sentences.meet(own)
    export.load()
    check_leaks(facts, sentences, stage.params.near_leak_share, findings)
    expected = _expected_markers(stage, documents, chunks, export.markers, findings)
    for name in FILES:
        check_markers(name, facts[name], expected, findings)
    stage.metrics |= findings.metrics() | {"rows": export.lines}
    stage.metrics["lengths"] = {name: _lengths(own["chars"], stage.params) for name, own in facts.items() if len(own)}
    stage.summary = f"{sum(export.lines.values()):,} rows, {findings.summary()}"


class _Export:
    def __init__(self, stage: Stage[ValidateParams], folder: Path) -> None:
        self.findings, self.markers = Findings(stage.params.examples), load_params("markers", Markers)
        self.facts: dict[str, Table] = {}
        self.lines: dict[str, int] = {}
        self._executor, self._folder, self._params = stage.executor, folder, load_params("dataset", DatasetParams)
        self._mask = load_params("clean", CleanParams).mask

    def read(self, name: str) -> Iterator[Table]:
        """Check a file, and give the sentences of each piece. Its `facts` and `lines` are there at the end."""
        if not (path := self._folder / f"{name}.jsonl").is_file():
            raise CorpusmillError(f"{path} is missing: run `dvc repro` or `dvc pull`")
        shared = form_of(name, self._params.format), self._params.end_tokens, self.markers, self._mask
        tables, before = [np.empty(0, FACTS)], 0
        for checked in self._executor.run(check_rows, [(piece, *shared) for piece in cut_pieces(path)]):
            for line, check, cause in checked.faults:
                self.findings.add(check, cause, f"{path.name}:{before + line}")
            tables.append(_numbered(checked.facts, FACTS, before))
            yield _numbered(checked.sentences, SENTENCES, before)
            before += checked.lines
        self.facts[name], self.lines[name] = np.concatenate(tables), before
        repeated = np.ones(len(self.facts[name]), np.bool_)
        repeated[np.unique(self.facts[name]["id"], return_index=True)[1]] = False
        self.findings.add_rows("bad_rows", "repeated_id", name, self.facts[name]["line"], repeated)

    def load(self) -> None:
        info = dataset_info([name for name in FILES if self.lines[name]], self._params)
        try:
            written = json.loads((self._folder / INFO_FILE).read_bytes())
        except (ValueError, FileNotFoundError):
            written = None
        if written != info:
            self.findings.add("bad_rows", "wrong_info", INFO_FILE)
        for entry in info.values():
            path = self._folder / entry["file_name"]
            if len(self.facts[path.stem]) < self.lines[path.stem]:
                continue  # a line that is no row has been counted, and Arrow's reader can crash on one
            job = path, "json" if path.suffix == ".jsonl" else "parquet"
            if not path.is_file() or next(self._executor.run(count_loaded, [job])) != self.lines[path.stem]:
                self.findings.add("bad_rows", "not_loaded", path.name)


def _numbered(packed: bytes, columns: np.dtype[np.void], before: int) -> Table:
    table = np.frombuffer(packed, columns).copy()
    table["line"] += before
    return table


def _expected_markers(
    stage: Stage[ValidateParams], documents: str, chunks: str, markers: Markers, findings: Findings
) -> Table:
    chunk_shards = {shard.name: shard for shard in list_shards(chunks)}
    jobs = [(shard, chunk_shards.get(shard.name), markers) for shard in list_shards(documents)]
    tables = [np.empty(0, EXPECTED)]
    for structure in stage.executor.run(compare_with_source, jobs):
        tables.append(np.frombuffer(structure.expected, EXPECTED))
        stage.counts.update(structure.counts)
        for document, missing in structure.lacking:
            findings.add("unmarked_blocks", "in_chunks", f"document {document}", missing)
    expected = np.concatenate(tables)
    return np.concatenate([expected[np.argsort(expected["origin"])], np.zeros(1, EXPECTED)])


def _lengths(chars: NDArray[Any], params: ValidateParams) -> dict[str, float]:
    percentiles = np.percentile(chars, list(_PERCENTILES.values()), method="nearest")
    return dict(zip(_PERCENTILES, percentiles.tolist(), strict=True)) | {
        "mean": share(int(chars.sum()), len(chars)),
        "short_share": share(int((chars < params.short_chars).sum()), len(chars)),
        "long_share": share(int((chars > params.long_chars).sum()), len(chars)),
    }
