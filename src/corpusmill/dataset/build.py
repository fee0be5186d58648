"""The `dataset` stage: encode each shard, decide side and order on a small index, then copy the lines out."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from corpusmill.chunk import ChunkParams
from corpusmill.core import Made, Markers, Stage, fresh_folder, list_shards, load_params
from corpusmill.core.metrics import first_few, summarise
from corpusmill.core.progress import say
from corpusmill.core.shards import list_inner_shards
from corpusmill.core.sources import Sources
from corpusmill.dataset.encode import encode_pages, encode_samples
from corpusmill.dataset.export import dataset_info, export_files
from corpusmill.dataset.ledger import Ledger
from corpusmill.dataset.messages import Encoded, Plan, Shard
from corpusmill.dataset.pages import rejected_documents
from corpusmill.dataset.params import Coverage, DatasetParams, Mix, Split
from corpusmill.dataset.rows import FILES, INFO_FILE


def build_dataset(stage: Stage[DatasetParams], samples: str, pages: str, scored: str, target: str) -> None:
    params, sources, ledger = stage.params, load_params("sources", Sources), Ledger(stage.name)
    shards, rows = [], 0
    for shard, (drafts, encoded) in _encode(stage, samples, pages, scored, sources):
        shards.append(Shard(shard.name, *drafts))
        ledger.append(shard.name, encoded.drops)
        stage.counts.update(encoded.counts)
        rows += encoded.rows
    if not rows:
        raise ledger.emptiness(stage.counts)
    (((sizes, *layouts), plan),) = stage.draft(_plan, [(shards, stage.counts, params, sources)])
    stage.counts, stage.metrics = Counter(plan.counts), stage.metrics | plan.metrics
    ledger.explain(stage.executor, shards, plan.left_out, params.mix.method)
    for warning in plan.warnings:
        say(f"dataset: warning: {warning}")
    for pattern in ledger.unmatched(params.exclude_sources):
        say(f"dataset: warning: {pattern!r} in dataset.exclude_sources matches no record, so it keeps nothing out")
    folder = fresh_folder(target)
    files = {folder / f"{name}.jsonl": layout for name, layout in zip(FILES, layouts, strict=True)}
    export_files(stage.executor, files, [shard.lines for shard in shards], sizes, params)
    info = dataset_info((name for name in FILES if plan.metrics["rows"][name]), params)
    (folder / INFO_FILE).write_bytes(f"{json.dumps(info, indent=2)}\n".encode())
    (folder / "README.md").write_bytes(plan.card.encode())
    stage.summary = _summary(stage)


def _encode(
    stage: Stage[DatasetParams], samples: str, pages: str, scored: str, sources: Sources
) -> Iterator[tuple[Path, tuple[list[Path], Encoded]]]:
    # Without the params that only the index answers to, so that a new mix encodes nothing again.
    split = Split(seed=stage.params.split.seed)
    params = replace(stage.params, parquet=False, wiki=True, split=split, mix=Mix(), coverage=Coverage())
    shared = params, sources, load_params("markers", Markers)
    shards = list_shards(samples)
    yield from zip(shards, stage.draft(encode_samples, [(shard, *shared) for shard in shards]), strict=True)
    shards, chunking = list_inner_shards(pages) if stage.params.wiki else [], load_params("chunk", ChunkParams)
    slices = zip(shards, rejected_documents(stage.executor, shards, scored), strict=True)
    jobs = [(shard, *shared, chunking, rejected) for shard, rejected in slices]
    yield from zip(shards, stage.draft(encode_pages, jobs), strict=True)


def _plan(shards: list[Shard], counts: Counter[str], params: DatasetParams, sources: Sources) -> Made[Plan]:
    from corpusmill.dataset.plan import make_plan  # NumPy takes as long to load as all else in an idle run

    return make_plan(shards, counts, params, sources)


def _summary(stage: Stage[DatasetParams]) -> str:
    parts = [summarise(stage.counts), ", ".join(f"{count:,} {name}" for name, count in stage.metrics["rows"].items())]
    limit = stage.params.coverage.min_samples
    if thin := [f"{name} {count:,}" for name, count in stage.metrics["coverage"].items() if count < limit]:
        parts.append(f"scenarios with under {limit:,} good samples: {first_few(thin)}")
    return "; ".join(parts)
