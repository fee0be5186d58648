"""The samples stage: extract from each chunk, let a model add to that, then sieve."""

from collections.abc import Iterator, Sequence
from itertools import islice

from corpusmill.core import Drop, Markers, Sample, Stage, UsageError, load_params
from corpusmill.core.metrics import share, summarise
from corpusmill.core.project import LEDGER
from corpusmill.core.shards import encode_rows
from corpusmill.core.stage import fresh_folder
from corpusmill.generate.dialogue import is_one_case
from corpusmill.generate.llm import LlmParams, Task, Writer, open_writer
from corpusmill.generate.review.verdicts import MOST_REDOS, UNREVIEWED, Verdicts, transcript
from corpusmill.generate.samples.augment import augment
from corpusmill.generate.samples.extract import Extracted, conversation, extract_samples
from corpusmill.generate.samples.params import SamplesParams
from corpusmill.generate.samples.sieve import Sieve
from corpusmill.generate.samples.write import answer_task, check_pair, grade_task, pairs_task, read_grade, read_pairs

_KINDS = ("text", "qa", "continuation", "dialogue")


def build_samples(stage: Stage[SamplesParams], source: str, target: str) -> None:
    params, counts, llm = stage.params, stage.counts, load_params("llm", LlmParams)
    if llm.backend == "none" and (params.augment or params.min_model_grade):
        raise UsageError("samples.augment and samples.min_model_grade need a model: set llm.backend, or unset them")
    sieve = Sieve(params, load_params("markers", Markers), Verdicts(), counts)
    folders = fresh_folder(target), fresh_folder(LEDGER / stage.name), fresh_folder(UNREVIEWED)
    counts.update(dict.fromkeys(("in", "kept", "dropped", "samples", *(f"kinds/{kind}" for kind in _KINDS)), 0))
    with open_writer(llm, stage.name, source, counts) as writer:
        left = writer.limit or None if writer else 0
        if writer:
            chunks = (one for _, found in stage.measure(extract_samples, source, params) for one in found)
            chosen = islice((one for one in chunks if _first_tasks(one, params)), left)
            writer.announce((task for one in chosen for task in _first_tasks(one, params)), "retries and variants")
        for shard, found in stage.measure(extract_samples, source, params):
            trial = list(islice((one for one in found if _first_tasks(one, params)), left))
            left = None if left is None else left - len(trial)
            samples, drops = _shard_samples(found, trial, params, writer, sieve)
            removed, waiting = sieve.take()
            outputs: tuple[Sequence[object], ...] = samples, drops + removed, waiting
            for folder, rows in zip(folders, outputs, strict=True):
                if rows:
                    (folder / shard).write_bytes(encode_rows(rows))
            counts.update({"in": len(found), "kept": len(found) - len(drops), "dropped": len(drops)})
            counts.update(f"reasons/{drop.reason}" for drop in drops)
            counts.update(
                key for s in samples for key in ("samples", f"kinds/{s.kind}", f"methods/{s.metadata['method']}")
            )
    stage.metrics["failed_share"] = share(counts["failed"], counts["failed"] + counts["accepted"])
    stage.summary = f"{summarise(counts)}; " + ", ".join(f"{counts[f'kinds/{kind}']:,} {kind}" for kind in _KINDS)


def _first_tasks(one: Extracted, params: SamplesParams) -> list[Task]:
    grading = [grade_task(one.chunk)] if params.min_model_grade else []
    return grading + ([pairs_task(one.chunk)] if one.chunk.metadata["grade"] in params.qa_grades else [])


def _shard_samples(
    found: list[Extracted], trial: list[Extracted], params: SamplesParams, writer: Writer | None, sieve: Sieve
) -> tuple[list[Sample], list[Drop]]:
    """`trial` holds those of `found` that the model is to work on."""
    if writer:
        if params.min_model_grade:
            _grade(trial, writer)
        trial = [one for one in trial if not _graded_low(one, params)]
        _add_pairs([one for one in trial if one.chunk.metadata["grade"] in params.qa_grades], writer, sieve)
        _answer_again(trial, writer, sieve.verdicts)
    for one in found:
        unique = {sample.id: sample for sample in one.samples if not _graded_low(one, params)}
        one.samples = list(filter(None, map(sieve.admit, unique.values())))
    if writer:
        by_chunk = {one.chunk.id: one for one in trial}
        originals = [sample for one in trial for sample in one.samples if sample.kind == "qa"]
        for way in dict.fromkeys(params.augment):
            for variant in filter(None, map(sieve.admit, augment(originals, way, writer))):
                by_chunk[variant.metadata["chunk"]].samples.append(variant)
    return [sample for one in found for sample in one.samples], list(_empty_handed(found, params))


def _grade(found: list[Extracted], writer: Writer) -> None:
    for one, outcome in zip(found, writer.write([grade_task(one.chunk) for one in found]), strict=True):
        if grade := read_grade(outcome.text):
            for metadata in (one.chunk.metadata, *(sample.metadata for sample in one.samples)):
                metadata["model_grade"] = grade


def _graded_low(one: Extracted, params: SamplesParams) -> bool:
    return bool(one.chunk.metadata.get("model_grade", 5) < params.min_model_grade)


def _add_pairs(found: list[Extracted], writer: Writer, sieve: Sieve) -> None:
    tasks = [pairs_task(one.chunk) for one in found]
    for one, task, outcome in zip(found, tasks, writer.write(tasks), strict=True):
        if outcome.problems:
            problems = [problem._asdict() for problem in outcome.problems]
            sieve.remove(conversation(one.chunk, "qa", ()), "failed_check", problems=problems)
        for pair in read_pairs(outcome.text):
            sample = conversation(one.chunk, "qa", pair, "model")
            if problems := [problem._asdict() for problem in check_pair(*pair, task.source)]:
                sieve.remove(sample, "failed_check", problems=problems)
            elif is_one_case(*pair) and any(span.kind == "turn" for span in one.chunk.spans):
                sieve.remove(sample, "one_case")
            else:
                one.samples.append(sample)


def _answer_again(found: list[Extracted], writer: Writer, verdicts: Verdicts) -> None:
    """Only the pair that was sent back changes, so that verdicts on its neighbours stand."""
    for redo in range(1, MOST_REDOS + 1 if verdicts else 0):
        sent_back = [
            (one, place)
            for one in found
            for place, sample in enumerate(one.samples)
            if sample.kind == "qa" and verdicts.ruling("sample", transcript(sample.messages)).verdict == "regenerate"
        ]
        tasks = [answer_task(one.samples[place], one.chunk, redo) for one, place in sent_back]
        for (one, place), outcome in zip(sent_back, writer.write(tasks), strict=True):
            if outcome.text:
                question = one.samples[place].messages[0].content
                one.samples[place] = conversation(one.chunk, "qa", (question, outcome.text), "model")


def _empty_handed(found: list[Extracted], params: SamplesParams) -> Iterator[Drop]:
    for one in found:
        if not one.samples:
            reason = "low_model_grade" if _graded_low(one, params) else "no_sample"
            detail = {key: value for key, value in one.chunk.metadata.items() if key.endswith("grade")}
            yield Drop(one.chunk.id, one.chunk.source, reason, detail)
