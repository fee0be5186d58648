"""The `dataset` stage: encode each shard, decide side and order on a small index, then copy the lines out."""

import json
from collections import Counter
from collections.abc import Iterator
from tempfile import TemporaryFile

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from corpusmill.chunk import ChunkParams
from corpusmill.core import CorpusmillError, Drop, Markers, Stage, UsageError, list_shards, load_params, read_folder
from corpusmill.core.metrics import nest, summarise
from corpusmill.core.project import LEDGER, cache_root
from corpusmill.core.shards import encode_rows
from corpusmill.core.sources import Sources
from corpusmill.core.stage import fresh_folder
from corpusmill.dataset.card import dataset_card
from corpusmill.dataset.encode import Encoded, encode_pages, encode_samples, ledger_row
from corpusmill.dataset.export import dataset_info, history_first, write_lines, write_parquet
from corpusmill.dataset.mix import Lines, Numbers, group_of, mix_rows, shuffle
from corpusmill.dataset.params import Coverage, DatasetParams, Mix, Split
from corpusmill.dataset.rows import INFO_FILE, form_of
from corpusmill.dataset.split import held_out, training_twins
from corpusmill.dataset.spool import Spool
from corpusmill.dataset.tally import measure_coverage, measure_files

_GROUPS_NAMED = 10


def build_dataset(stage: Stage[DatasetParams], samples: str, pages: str, target: str) -> None:
    params, sources = stage.params, load_params("sources", Sources)
    with TemporaryFile(dir=cache_root()) as scratch:
        spool = Spool(scratch, _encode(stage, samples, pages, sources))
        _require_rows(spool)
        _require_groups(spool, params.mix)
        validation, lent = held_out(spool.index["draw"], params.split.val_share)
        twins = training_twins(spool.index["content"], validation)
        files = _arrange(spool, validation, np.array(list(twins), np.int64), params)
        kept = np.unique(np.concatenate([lines.rows for lines in files.values()]))
        _write_ledger(stage, spool, kept, twins)
        stage.metrics |= measure_files(files, spool) | measure_coverage(kept, spool, sources, params.coverage)
        stage.metrics["lent_documents"] = int(lent)
        if not stage.metrics["documents"]["train"]:
            raise CorpusmillError(f"the {params.mix.method} mix leaves no row to train on: change dataset.mix")
        folder = fresh_folder(target)
        for name, lines in files.items():
            write_lines(folder / f"{name}.jsonl", lines, spool)
            if params.parquet and len(lines.rows):
                write_parquet(folder / f"{name}.jsonl", form_of(name, params.format))
        info = dataset_info((name for name, lines in files.items() if len(lines.rows)), params)
        (folder / INFO_FILE).write_bytes(f"{json.dumps(info, indent=2)}\n".encode())
        (folder / "README.md").write_bytes(dataset_card(files, spool, stage.all_metrics(), params).encode())
    rows = ", ".join(f"{count:,} {name}" for name, count in stage.metrics["rows"].items())
    stage.summary = f"{summarise(stage.counts)}; {rows}"


def _encode(stage: Stage[DatasetParams], samples: str, pages: str, sources: Sources) -> Iterator[tuple[str, Encoded]]:
    # Without the params that only the index answers to, so that a new mix encodes nothing again.
    split = Split(seed=stage.params.split.seed)
    params = replace(stage.params, parquet=False, wiki=True, split=split, mix=Mix(), coverage=Coverage())
    shared = params, sources, load_params("markers", Markers)
    shards = list_shards(samples)
    encoded = stage.executor.run(encode_samples, [(shard, *shared) for shard in shards])
    yield from zip((shard.name for shard in shards), encoded, strict=True)
    shards, chunking = list_shards(pages) if stage.params.wiki else [], load_params("chunk", ChunkParams)
    encoded = stage.executor.run(encode_pages, [(shard, *shared, chunking) for shard in shards])
    yield from zip((shard.name for shard in shards), encoded, strict=True)


def _require_rows(spool: Spool) -> None:
    if len(spool.index):
        return
    reasons = Counter(drop.reason for drops in spool.drops.values() for drop in drops)
    if reasons:
        causes = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common())
        raise CorpusmillError(
            f"the dataset is empty, since every record was left out ({causes}): "
            "see dataset.exclude_kinds and dataset.exclude_sources"
        )
    raise CorpusmillError(f"the dataset is empty, since {_where_it_ran_dry()}")


def _where_it_ran_dry() -> str:
    """The last stage that dropped anything is the one that took the last records."""
    for stage in ("samples", "score", "dedup", "filter"):
        drops = read_folder(LEDGER / stage, Drop) if (LEDGER / stage).is_dir() else ()
        if counts := Counter(drop.reason for drop in drops):
            causes = ", ".join(f"{reason} {count:,}" for reason, count in counts.most_common(3))
            return f"`{stage}` dropped all that reached it ({causes}): see {LEDGER / stage}"
    return "there are no samples and no wiki pages"


def _require_groups(spool: Spool, mix: Mix) -> None:
    groups = sorted({group_of(label, mix) for label in spool.labels})
    for name, share in mix.proportions.items() if mix.method == "proportions" else ():
        if share and name not in groups:
            known = ", ".join(groups[:_GROUPS_NAMED]) + (", …" if len(groups) > _GROUPS_NAMED else "")
            raise UsageError(f"dataset.mix.proportions names {name!r}, but the {'/'.join(mix.by)} groups are: {known}")


def _arrange(spool: Spool, validation: NDArray[np.bool_], leaked: Numbers, params: DatasetParams) -> dict[str, Lines]:
    """Validation is never mixed, so that losses compare from one mix to the next."""
    files = {}
    for stage, own in (("pt", spool.index["turns"] == 0), ("sft", spool.index["turns"] > 0)):
        rows = np.flatnonzero(own & ~validation)
        mixed = mix_rows(spool.index[rows], spool.labels, params.mix)
        files[f"{stage}_train"] = Lines(rows[mixed.rows], mixed.copies)
        once = (own & validation).astype(np.int64)
        once[leaked] = 0
        files[f"{stage}_val"] = shuffle(spool.index, once, params.split.seed)
    if params.format == "alpaca":
        return {name: history_first(lines, spool) for name, lines in files.items()}
    return files


def _write_ledger(stage: Stage[DatasetParams], spool: Spool, kept: Numbers, twins: dict[int, int]) -> None:
    folder, counts = fresh_folder(LEDGER / stage.name), stage.counts
    left_out = np.setdiff1d(np.arange(len(spool.index)), kept).tolist()
    for row in left_out:
        metadata = spool.row(row).metadata
        if row in twins:
            drop = ledger_row(metadata, "in_training", twin=spool.row(twins[row]).metadata.sample)
        else:
            drop = ledger_row(metadata, "not_in_mix", method=stage.params.mix.method)
        spool.drops[spool.shard_of(row)].append(drop)
    for name, drops in spool.drops.items():
        if drops:
            (folder / name).write_bytes(encode_rows(drops))
        counts.update(f"reasons/{drop.reason}" for drop in drops)
    dropped = sum(nest(counts).get("reasons", {}).values())
    counts.update({"in": len(kept) + dropped, "kept": len(kept), "dropped": dropped, "escaped_end_tokens": 0})
    counts.update(spool.counts)
