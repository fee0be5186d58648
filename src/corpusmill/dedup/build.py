"""The `dedup` stage: sketch each shard, join the sketches, then apply each shard's slice of the result."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from corpusmill.core import Record, Stage, list_shards, load_params, read_folder
from corpusmill.core.metrics import share, summarise
from corpusmill.core.progress import say
from corpusmill.core.project import LEDGER, cache_root
from corpusmill.core.sources import Sources
from corpusmill.dedup.corpus import Corpus
from corpusmill.dedup.decide import Slice, Verdict, apply_slice, duplicate_documents, repeated_paragraphs
from corpusmill.dedup.overlap import find_overlaps, write_index
from corpusmill.dedup.params import DedupParams
from corpusmill.dedup.sketch import Sketch, sketch_shard


def deduplicate(stage: Stage[DedupParams], source: str, target: str, reference: str, evaluation: str) -> None:
    """`reference` and `evaluation` are folders of raw files, in any format that `clean` reads."""
    sources = load_params("sources", Sources)

    def sketches(*folders: Path) -> Iterator[tuple[Path, Sketch]]:
        for folder in folders:
            for name, sketch in stage.measure(sketch_shard, folder, stage.params, sources):
                yield folder / name, sketch

    with TemporaryDirectory(dir=cache_root()) as scratch:
        references = _cleaned(stage, Path(reference), Path(scratch, "reference"))
        corpus = Corpus(sketches(references, Path(source)), len(list_shards(references)))
        verdicts = _overlaps(stage, corpus, source, _cleaned(stage, Path(evaluation), Path(scratch, "evaluation")))
        ranks = corpus.ranks()
        verdicts |= duplicate_documents(corpus, ranks, list(verdicts), stage.params)
        repeats = repeated_paragraphs(corpus, ranks, list(verdicts), stage.params.paragraphs)

    slices = [Slice() for _ in corpus.shards]
    for document in sorted(verdicts):
        shard, row = corpus.locate(document)
        slices[shard].drops[row] = verdicts[document]
    for document, block, exact in repeats:
        shard, row = corpus.locate(document)
        slices[shard].repeats.setdefault(row, {})[block] = exact
    by_name = {shard.name: own for shard, own in zip(corpus.shards, slices, strict=True)}
    stage.map(apply_slice, source, target, arguments=(stage.params.paragraphs,), slices=by_name)
    copies = stage.counts["reasons/duplicate"] + stage.counts["reasons/near_duplicate"]
    stage.metrics["duplicate_share"] = share(copies, stage.counts["in"])
    if differing := stage.counts["numbers_differ"]:
        warning = f"numbers differ from the kept twin's in {differing:,}: see {LEDGER / stage.name}"
        stage.summary = f"{summarise(stage.counts)}; {warning}"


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


def _overlaps(stage: Stage[DedupParams], corpus: Corpus, source: str, evaluation: Path) -> dict[int, Verdict]:
    if not list_shards(evaluation):
        return {}
    params, index = stage.params.evaluation, evaluation / "index.npy"
    items = write_index(read_folder(evaluation, Record), params, index)
    stage.metrics["evaluation_too_short"] = too_short = sum(not indexed for _, _, indexed in items)
    if too_short:
        say(f"dedup: {too_short:,} evaluation items are shorter than dedup.evaluation.ngram and can't be looked for")
    firsts = dict(zip(corpus.shards, corpus.firsts, strict=False))
    verdicts: dict[int, Verdict] = {}
    for name, overlaps in stage.measure(find_overlaps, source, index, params):
        for row, (item, overlap) in overlaps.items():
            twin, twin_source, _ = items[item]
            detail = {"value": overlap, "limit": params.overlap, "param": "dedup.evaluation.overlap"}
            verdicts[firsts[Path(source, name)] + row] = (
                "in_evaluation",
                {"twin": twin, "twin_source": twin_source, **detail},
            )
    return verdicts
