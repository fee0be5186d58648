"""The `dedup` stage: sketch each shard, join the sketches, then apply each shard's slice of the result."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

import msgspec

from corpusmill.core import Stage, fresh_folder, list_shards, load_params
from corpusmill.core.metrics import share, summarise
from corpusmill.core.progress import say
from corpusmill.core.project import LEDGER, cache_root
from corpusmill.core.sources import Sources
from corpusmill.dedup import jobs
from corpusmill.dedup.messages import SHARD_LIST, Batch, Matches, Slice, Tables, Verdict, places_file
from corpusmill.dedup.params import DedupParams

_COUNTS = ("in", "kept", "dropped")


def deduplicate(stage: Stage[DedupParams], source: str, target: str, reference: str, evaluation: str) -> None:
    """`reference` and `evaluation` are folders of raw files, in any format that `clean` reads."""
    shards = list_shards(source)
    with _scratch(stage.name) as scratch:
        references = list_shards(_cleaned(stage, Path(reference), scratch / "reference"))
        tables = _sketch(stage, references, shards, scratch)
        evaluation_shards = list_shards(_cleaned(stage, Path(evaluation), scratch / "evaluation"))
        firsts = list(accumulate(tables.counts, initial=0))[len(references) :]
        leaks = _leaks(stage, source, firsts, evaluation_shards, scratch) if evaluation_shards else {}
        slices = _join(stage, tables, leaks, scratch)[len(references) :]

    folders = fresh_folder(target), fresh_folder(LEDGER / stage.name)
    rewrites = [
        (shard, own, stage.params.paragraphs, *((folder / shard.name).as_posix() for folder in folders))
        for shard, own in zip(shards, slices, strict=True)
    ]
    stage.counts.update(dict.fromkeys(_COUNTS, 0))
    for counts in stage.write(jobs.apply, rewrites):
        stage.counts.update(counts)
    copies = stage.counts["reasons/duplicate"] + stage.counts["reasons/near_duplicate"]
    stage.metrics["duplicate_share"] = share(copies, stage.counts["in"])
    if differing := stage.counts["numbers_differ"]:
        warning = f"numbers differ from the kept twin's in {differing:,}: see {LEDGER / stage.name}"
        stage.summary = f"{summarise(stage.counts)}; {warning}"


@contextmanager
def _scratch(name: str) -> Iterator[Path]:
    """Always in one place, so that the next run clears what a killed one left."""
    folder = cache_root() / "scratch" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _cleaned(stage: Stage[DedupParams], raw: Path, target: Path) -> Path:
    """Shards of another corpus, normalised and masked as ours is, so that the two compare."""
    target.mkdir()
    if any(not path.name.startswith(".") for path in raw.glob("*")):
        from corpusmill.clean.build import clean_other_corpus

        drops = clean_other_corpus(stage.executor, raw, target)
        stage.metrics[f"{target.name}_unreadable"] = len(drops)
        if drops:
            say(f"dedup: {len(drops):,} unreadable in {raw}, such as {drops[0].source}: {drops[0].detail['message']}")
    return target


def _sketch(stage: Stage[DedupParams], references: list[Path], ours: list[Path], scratch: Path) -> Tables:
    shards, sources = [*references, *ours], load_params("sources", Sources)
    (scratch / SHARD_LIST).write_bytes(msgspec.json.encode(list(map(str, shards))))
    work = [(shard, stage.params, sources) for shard in shards]
    files, counts = dict[str, BinaryIO](), []
    with ExitStack() as opened:
        for sketch in stage.executor.run(jobs.sketch, work, first_here=True):
            counts.append(sketch.count)
            for name, rows in sketch.tables.items():
                if name not in files:
                    files[name] = opened.enter_context((scratch / name).open("wb"))
                files[name].write(rows)
                files[name].flush()  # or a worker would inherit rows that are not yet written
    return Tables({name: scratch / name for name in files}, counts, sum(counts[: len(references)]))


def _leaks(
    stage: Stage[DedupParams], source: str, firsts: list[int], evaluation: list[Path], scratch: Path
) -> dict[int, Verdict]:
    """The verdict on each document that holds an evaluation item. `firsts` numbers each shard's first document."""
    params, index = stage.params.evaluation, scratch / "index.npy"
    ((content, items),) = stage.executor.run(jobs.index_evaluation, [(evaluation, params)])
    index.write_bytes(content)
    stage.metrics["evaluation_too_short"] = too_short = sum(not indexed for _, _, indexed in items)
    if too_short:
        say(f"dedup: {too_short:,} evaluation items are shorter than dedup.evaluation.ngram and can't be looked for")
    verdicts: dict[int, Verdict] = {}
    for first, (_, overlaps) in zip(firsts, stage.measure(jobs.overlaps, source, index, params), strict=False):
        for row, (item, overlap) in overlaps.items():
            twin, twin_source, _ = items[item]
            detail = {"value": overlap, "limit": params.overlap, "param": "dedup.evaluation.overlap"}
            verdicts[first + row] = "in_evaluation", {"twin": twin, "twin_source": twin_source, **detail}
    return verdicts


def _join(stage: Stage[DedupParams], tables: Tables, leaks: dict[int, Verdict], scratch: Path) -> list[bytes]:
    """Each shard's encoded `Slice`. Paragraphs come second, since one that is dropped with its document keeps none."""
    if not any(tables.counts):
        return [msgspec.msgpack.encode(Slice())] * len(tables.counts)
    params, run = stage.params, stage.executor.run

    def match(function: Callable[..., Matches], batches: list[Batch], limits: object) -> Matches:
        files = [scratch / f"{function.__name__}-{number}" for number in range(len(batches))]
        for file, batch in zip(files, batches, strict=True):
            file.write_bytes(batch.candidates)
            places_file(file).write_bytes(batch.places)
        results = run(function, [(file, limits) for file in files], first_here=True)
        return {
            batch.numbers[item]: (batch.numbers[keeper], evidence)
            for batch, matches in zip(batches, results, strict=True)
            for item, (keeper, evidence) in matches.items()
        }

    (batches,) = run(jobs.document_candidates, [(tables, list(leaks))])
    documents, paragraphs = match(jobs.match_documents, batches, params), {}
    if params.paragraphs.similarity < 1:
        (batches,) = run(jobs.paragraph_candidates, [(tables, list(leaks), list(documents))])
        paragraphs = match(jobs.match_paragraphs, batches, params.paragraphs.similarity)
    (slices,) = run(jobs.slices, [(tables, leaks, documents, list(paragraphs))])
    return slices
