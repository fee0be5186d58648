"""The `score` stage: measure every chunk, then stamp or drop it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from corpusmill.core import Markers, Output, Record, Stage, load_params
from corpusmill.core.metrics import share
from corpusmill.core.records import SealedRecord
from corpusmill.core.sources import Sources, top_folder
from corpusmill.quality.neural import chunk_perplexities, classify_chunks, model_digest
from corpusmill.quality.params import ScoreParams
from corpusmill.quality.results import Measured, Measures

Chunks = Sequence[Record | SealedRecord]

_BINS = [f"{tenth * 10:02}-{tenth * 10 + 10}" for tenth in range(10)]  # in percent: DVC reads a dot as nesting
_ALWAYS_COUNTED = [
    *(f"grades/{grade}" for grade in "ABC"),
    *(f"difficulty/{band}" for band in ("easy", "medium", "hard")),
    *(f"quality_histogram/{name}" for name in _BINS),
]


class _Breach(NamedTuple):
    reason: str
    value: float
    limit: float
    param: str


def score_folder(stage: Stage[ScoreParams], source: str, target: str, checker: Path, keywords: Path) -> None:
    [words] = stage.executor.run(_read_keywords, [(keywords,)])
    params, arguments = stage.params, (stage.params, load_params("sources", Sources), words)
    measured = stage.measure(_measure, source, checker, load_params("markers", Markers), first_here=True)
    slices = {shard: Measured(measures) for shard, measures in measured}
    if name := params.classifier.model:
        for shard, chances in stage.measure(classify_chunks, source, params.classifier, model_digest(name)):
            slices[shard].classified = chances
    if name := params.perplexity.model:
        for shard, perplexities in stage.measure(chunk_perplexities, source, name, model_digest(name)):
            slices[shard].perplexities = perplexities
    stage.counts.update(dict.fromkeys(_ALWAYS_COUNTED, 0))
    stage.map(stamp_chunks, source, target, arguments=arguments, slices=slices, sealed=True)
    stage.metrics["mean_quality"] = share(stage.counts.pop("thousandths", 0) / 1000, stage.counts["kept"])


# These import what they need themselves, so that a run whose jobs are all cached loads neither NumPy nor the readers.
def _read_keywords(path: Path) -> list[str]:
    from corpusmill.quality.keywords import read_keywords

    return read_keywords(path)


def _measure(chunks: list[Record], checker: Path, markers: Markers) -> bytes:
    from corpusmill.quality.measure import measure_chunks

    return msgspec.msgpack.encode(measure_chunks(chunks, checker, markers))


def _domain_weights(chunks: Chunks, measures: list[Measures], keywords: list[str]) -> list[float]:
    if not keywords:
        return [0.0] * len(chunks)
    from corpusmill.quality.keywords import Keywords

    weight = Keywords(keywords).weight
    texts = ("\0".join(block.text for block in chunk.blocks()) for chunk in chunks)
    return [round(weight(text, each.words), 3) for text, each in zip(texts, measures, strict=True)]


def stamp_chunks(
    chunks: Chunks, params: ScoreParams, sources: Sources, keywords: list[str], measured: Measured
) -> Output:
    output, all_measures = Output(), msgspec.msgpack.decode(measured.measures, type=list[Measures])
    weights = _domain_weights(chunks, all_measures, keywords)
    by_source = {
        name: (params.for_source(name), sources.describe(name), top_folder(name)) for name in {c.source for c in chunks}
    }
    counted: list[str] = []
    for index, (chunk, measures) in enumerate(zip(chunks, all_measures, strict=True)):
        limits, facts, folder = by_source[chunk.source]
        quality = {
            "score": measures.score,
            "coherence": measures.coherence,
            "density": measures.density,
            "noise": measures.noise,
        }
        if measured.classified is not None:
            quality["score"] = measured.classified[index]
        if measured.perplexities is not None:
            quality["perplexity"] = measured.perplexities[index]
        thousandths = round(quality["score"] * 1000)
        breach = next(_breaches(quality, limits), None)
        counted += f"in_by_source/{folder}", f"quality_histogram/{_BINS[min(thousandths // 100, 9)]}"
        output.counts[f"kept_by_source/{folder}"] += breach is None
        if breach is not None:
            detail: dict[str, Any] = {"value": breach.value, "limit": breach.limit, "param": f"score.{breach.param}"}
            if breach.reason == "low_quality" and measured.classified is None:
                detail["defect"] = measures.defect
                counted.append(f"defects/{measures.defect}")
            output.drop(chunk, breach.reason, **detail, document=chunk.metadata["document"])
            continue
        grade, band = limits.grade(measures.rating), limits.band(measures.difficulty)
        chunk.metadata |= {
            "trust_score": facts.trust,
            "domain": facts.domain,
            "scenario": facts.scenario,
            "domain_weight": weights[index],
            "difficulty": measures.difficulty,
            "difficulty_band": band,
            "rating": measures.rating,
            "grade": grade,
            "quality": quality,
        }
        output.rows.append(chunk)
        counted += f"grades/{grade}", f"difficulty/{band}"
        output.counts["thousandths"] += thousandths
    output.counts.update(counted)
    return output


def _breaches(quality: Mapping[str, float], limits: ScoreParams) -> Iterator[_Breach]:
    if quality["score"] < limits.min_score:
        yield _Breach("low_quality", quality["score"], limits.min_score, "min_score")
    if quality["density"] < limits.min_density:
        yield _Breach("low_density", quality["density"], limits.min_density, "min_density")
    if (perplexity := quality.get("perplexity")) is not None:
        if perplexity < limits.perplexity.min:
            yield _Breach("low_perplexity", perplexity, limits.perplexity.min, "perplexity.min")
        if perplexity > limits.perplexity.max:
            yield _Breach("high_perplexity", perplexity, limits.perplexity.max, "perplexity.max")
