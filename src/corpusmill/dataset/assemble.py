"""Encode each shard, decide side and order on a small index, then copy the lines out."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from corpusmill.chunk import ChunkParams
from corpusmill.core import CorpusmillError, Markers, Stage, UsageError, fresh_folder, list_shards, load_params
from corpusmill.core.metrics import summarise
from corpusmill.core.progress import say
from corpusmill.core.project import cache_root
from corpusmill.core.sources import Sources
from corpusmill.dataset.card import dataset_card
from corpusmill.dataset.encode import Encoded, encode_pages, encode_samples
from corpusmill.dataset.export import dataset_info, export_file, history_first
from corpusmill.dataset.ledger import Ledger
from corpusmill.dataset.mix import Lines, Numbers, group_of, mix_rows, shuffle
from corpusmill.dataset.pages import rejected_documents
from corpusmill.dataset.params import Coverage, DatasetParams, Mix, Split
from corpusmill.dataset.rows import INFO_FILE
from corpusmill.dataset.split import held_out, training_twins
from corpusmill.dataset.spool import Shard, Spool
from corpusmill.dataset.tally import measure_coverage, measure_files

_NAMED = 10


def assemble(stage: Stage[DatasetParams], samples: str, pages: str, scored: str, target: str) -> None:
    sources, ledger = load_params("sources", Sources), Ledger(stage.name, stage.counts)
    with tempfile.TemporaryFile(dir=cache_root()) as scratch:
        spool = Spool(ledger.noting(_encode(stage, samples, pages, scored, sources)), scratch)
        _export(stage, spool, ledger, sources, target)


def _export(stage: Stage[DatasetParams], spool: Spool, ledger: Ledger, sources: Sources, target: str) -> None:
    params = stage.params
    if not len(spool.index):
        raise ledger.emptiness()
    _require_groups(spool, params.mix)
    validation, lent = held_out(spool.index["draw"], params.split.val_share)
    twins = training_twins(spool.index["content"], validation)
    files = _arrange(spool, validation, np.array(list(twins), np.int64), params)
    kept = np.flatnonzero(np.bincount(np.concatenate([lines.rows for lines in files.values()])))
    ledger.close(stage.executor, spool, kept, twins, params.mix.method)
    stage.metrics |= measure_files(files, spool) | measure_coverage(kept, spool, sources, params.coverage)
    stage.metrics["lent_documents"] = int(lent)
    if not stage.metrics["documents"]["train"]:
        raise CorpusmillError(f"the {params.mix.method} mix leaves no row to train on: change dataset.mix")
    _warn_of_gaps(files, spool, params.mix)
    for pattern in ledger.unmatched(params.exclude_sources):
        say(f"dataset: warning: {pattern!r} in dataset.exclude_sources matches no record, so it keeps nothing out")
    folder = fresh_folder(target)
    for name, lines in files.items():
        export_file(stage.executor, folder / f"{name}.jsonl", lines, spool, params)
    info = dataset_info((name for name, lines in files.items() if len(lines.rows)), params)
    (folder / INFO_FILE).write_bytes(f"{json.dumps(info, indent=2)}\n".encode())
    (folder / "README.md").write_bytes(dataset_card(files, spool, stage.all_metrics(), params).encode())
    stage.summary = _summary(stage)


def _encode(stage: Stage[DatasetParams], samples: str, pages: str, scored: str, sources: Sources) -> Iterator[Shard]:
    # Without the params that only the index answers to, so that a new mix encodes nothing again.
    split = Split(seed=stage.params.split.seed)
    params = replace(stage.params, parquet=False, wiki=True, split=split, mix=Mix(), coverage=Coverage())
    shared = params, sources, load_params("markers", Markers)
    shards = list_shards(samples)
    yield from _named(shards, stage.draft(encode_samples, [(shard, *shared) for shard in shards]))
    shards, chunking = list_shards(pages) if stage.params.wiki else [], load_params("chunk", ChunkParams)
    slices = zip(shards, rejected_documents(stage.executor, shards, scored), strict=True)
    jobs = [(shard, *shared, chunking, rejected) for shard, rejected in slices]
    yield from _named(shards, stage.draft(encode_pages, jobs))


def _named(shards: list[Path], results: Iterator[tuple[list[Path], Encoded]]) -> Iterator[Shard]:
    return (Shard(shard.name, lines, encoded) for shard, ((lines,), encoded) in zip(shards, results, strict=True))


def _require_groups(spool: Spool, mix: Mix) -> None:
    groups = sorted({group_of(label, mix) for label in spool.labels})
    for name, share in mix.proportions.items() if mix.method == "proportions" else ():
        if share and name not in groups:
            known = _first_few(groups)
            raise UsageError(f"dataset.mix.proportions names {name!r}, but the {'/'.join(mix.by)} groups are: {known}")


def _arrange(spool: Spool, validation: NDArray[np.bool_], leaked: Numbers, params: DatasetParams) -> dict[str, Lines]:
    """Validation is never mixed, so that losses compare from one mix to the next."""
    files = {}
    for stage, own in (("pt", spool.index["turns"] == 0), ("sft", spool.index["turns"] > 0)):
        rows = np.flatnonzero(own & ~validation)
        mixed = mix_rows(spool.index.take(rows), spool.labels, params.mix)
        files[f"{stage}_train"] = Lines(rows[mixed.rows], mixed.copies)
        once = (own & validation).astype(np.int64)
        once[leaked] = 0
        files[f"{stage}_val"] = shuffle(spool.index, once, params.split.seed)
    if params.format == "alpaca":
        return {name: history_first(lines, spool) for name, lines in files.items()}
    return files


def _warn_of_gaps(files: dict[str, Lines], spool: Spool, mix: Mix) -> None:
    """A share can't be given to a group that has only validation rows, nor a file be made of groups that it lacks."""
    if mix.method != "proportions":
        return
    trained = np.unique(spool.row_labels[np.concatenate([files["pt_train"].rows, files["sft_train"].rows])])
    groups = {group_of(spool.labels[number], mix) for number in trained.tolist()}
    for name, share in mix.proportions.items():
        if share and name not in groups:
            say(f"dataset: warning: all of {name!r} is held out for validation, so the others take its share")
    for stage in ("pt", "sft"):
        if len(files[f"{stage}_val"].rows) and not len(files[f"{stage}_train"].rows):
            say(f"dataset: warning: {stage}_train is empty, since it has no group of dataset.mix.proportions")


def _summary(stage: Stage[DatasetParams]) -> str:
    parts = [summarise(stage.counts), ", ".join(f"{count:,} {name}" for name, count in stage.metrics["rows"].items())]
    limit = stage.params.coverage.min_samples
    if thin := [f"{name} {count:,}" for name, count in stage.metrics["coverage"].items() if count < limit]:
        parts.append(f"scenarios with under {limit:,} good samples: {_first_few(thin)}")
    return "; ".join(parts)


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (", …" if len(names) > _NAMED else "")
