"""The `validate` stage: check each piece of each file, then compare the sides, and the rows with their chunks."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpusmill.clean.mask import MaskParams
from corpusmill.core import Markers, Stage, load_params
from corpusmill.core.params import convert_params, read_params_file
from corpusmill.dataset import DatasetParams
from corpusmill.dataset.rows import FILES, form_of
from corpusmill.validate.loading import count_loaded
from corpusmill.validate.params import ValidateParams
from corpusmill.validate.pieces import cut_pieces
from corpusmill.validate.rows import FACTS, check_rows

Table = NDArray[np.void]


def check_export(stage: Stage[ValidateParams], dataset: str) -> None:
    markers, export = load_params("markers", Markers), load_params("dataset", DatasetParams)
    mask = convert_params("clean.mask", (read_params_file().get("clean") or {}).get("mask") or {}, MaskParams)
    counts, facts = stage.counts, {}
    counts.update(dict.fromkeys(("bad_rows", "personal_data", "leaks", "unbalanced_markers"), 0))
    for name in FILES:
        path = Path(dataset, f"{name}.jsonl")
        jobs = [(piece, form_of(name, export.format), export.end_tokens, markers, mask) for piece in cut_pieces(path)]
        tables, lines = [np.empty(0, FACTS)], 0
        for checked in stage.executor.run(check_rows, jobs):
            tables.append(np.frombuffer(checked.facts, FACTS))
            lines += checked.lines
            for _, fault in checked.faults:
                counts.update([fault, "bad_rows" if fault.startswith("faults/") else "personal_data"])
        facts[name] = np.concatenate(tables)
        counts[f"rows/{name}"] = lines
        if lines and next(stage.executor.run(count_loaded, [(path, "json")])) != lines:
            counts.update(["faults/unloadable_file", "bad_rows"])
    train, val = (np.concatenate([facts[f"pt_{side}"], facts[f"sft_{side}"]]) for side in ("train", "val"))
    counts["leaks"] = int(
        (np.isin(val["document"], train["document"]) | np.isin(val["content"], train["content"])).sum()
    )
    counts["unbalanced_markers"] = int(train["unbalanced"].sum() + val["unbalanced"].sum())
    stage.summary = ", ".join(f"{counts[name]:,} {name}" for name in ("bad_rows", "leaks", "personal_data"))
