"""The samples stage: extract from each chunk, let a model add to that, then sieve."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import msgpack
from zstandard import decompress

from corpusmill.core import Made, Markers, Record, Stage, UsageError, fresh_folder, list_shards, load_params, read_rows
from corpusmill.core.cache import pack
from corpusmill.core.metrics import share, summarise
from corpusmill.core.project import LEDGER
from corpusmill.generate.llm import LlmParams, open_writer
from corpusmill.generate.review.verdicts import UNREVIEWED, Verdicts
from corpusmill.generate.samples.asked import Asked, index_questions
from corpusmill.generate.samples.params import SamplesParams
from corpusmill.generate.samples.sieve import Offer, Screen, ShardPaths, Sieve
from corpusmill.generate.samples.twins import find_twins

_KINDS = ("text", "qa", "continuation", "dialogue")


def build_samples(stage: Stage[SamplesParams], source: str, target: str) -> None:
    params, counts, llm = stage.params, stage.counts, load_params("llm", LlmParams)
    if llm.backend == "none" and (params.augment or params.min_model_grade):
        raise UsageError("samples.augment and samples.min_model_grade need a model: set llm.backend, or unset them")
    markers, verdicts = load_params("markers", Markers), Verdicts()
    folders = fresh_folder(target), fresh_folder(LEDGER / stage.name), fresh_folder(UNREVIEWED)
    paths = {
        shard.name: ShardPaths(*(f"{f.as_posix()}/{shard.name}" for f in folders)) for shard in list_shards(source)
    }
    counts.update(dict.fromkeys(("in", "kept", "dropped", "samples", *(f"kinds/{kind}" for kind in _KINDS)), 0))
    with open_writer(llm, stage, source) as writer:
        if writer:
            from corpusmill.generate.samples.with_model import write_samples

            shard_counts = write_samples(stage, source, paths, writer, markers, verdicts)
        else:
            shard_counts = _quote_samples(stage, source, paths, markers, verdicts)
        for own in shard_counts:
            counts.update(own)
    stage.metrics["failed_share"] = share(counts["failed"], counts["failed"] + counts["accepted"])
    stage.summary = f"{summarise(counts)}; " + ", ".join(f"{counts[f'kinds/{kind}']:,} {kind}" for kind in _KINDS)


def _quote_samples(
    stage: Stage[SamplesParams], source: str, paths: dict[str, ShardPaths], markers: Markers, verdicts: Verdicts
) -> Iterator[dict[str, int]]:
    """With no model, all is done in jobs: screen each shard, find the twins among all, and sift each shard."""
    jobs = [(Path(source, name), stage.params, markers, verdicts.file) for name in paths]
    screened = list(stage.draft(_screen_shard, jobs))
    twins = find_twins(stage.executor, [asked for _, asked in screened], stage.params.question_similarity)
    return stage.write(_sift_shard, zip((drafts[0] for drafts, _ in screened), paths.values(), twins, strict=True))


def _screen_shard(shard: Path, params: SamplesParams, markers: Markers, verdicts: Path | None) -> Made[Asked]:
    from corpusmill.generate.samples.extract import extract_by_document  # its regexes take long to compile

    screen = Screen(params, markers, Verdicts.from_file(verdicts))
    offers = [screen.offer(one.chunk, one.samples) for one in extract_by_document(read_rows(shard, Record), params)]
    questions = ((one.id, one.question) for offer in offers for one in offer.candidates if one.question is not None)
    return Made({}, index_questions(questions, params.question_similarity), drafts=[pack(msgpack.encode(offers))])


def _sift_shard(unsifted: Path, paths: ShardPaths, twins: dict[str, str]) -> Made[dict[str, int]]:
    offers = msgpack.decode(decompress(unsifted.read_bytes()), type=list[Offer])
    sieve = Sieve(lambda sample_id, _: twins.get(sample_id))
    for offer in offers:
        sieve.sift(offer)
    return sieve.finish(offers, paths)
