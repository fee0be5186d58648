"""Samples with a model: it grades chunks, writes pairs, answers again what was sent back, and makes variants."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from msgspec import json

from corpusmill.core import Markers, Sample, Stage
from corpusmill.generate.dialogue import is_one_case
from corpusmill.generate.llm.writer import Task, Writer
from corpusmill.generate.review.verdicts import MOST_REDOS, Verdicts, transcript
from corpusmill.generate.samples.augment import augment
from corpusmill.generate.samples.extract import Extracted, conversation, extract_samples
from corpusmill.generate.samples.params import SamplesParams
from corpusmill.generate.samples.questions import QuestionIndex
from corpusmill.generate.samples.sieve import Offer, Screen, ShardPaths, Sieve, candidate_of
from corpusmill.generate.samples.write import answer_task, check_pair, grade_task, pairs_task, read_grade, read_pairs


@dataclass
class _Shard:
    name: str
    found: list[Extracted]
    trial: list[Extracted]  # those of `found` that the model is to work on
    sieve: Sieve


def write_samples(
    stage: Stage[SamplesParams],
    source: str,
    paths: dict[str, ShardPaths],
    writer: Writer,
    markers: Markers,
    verdicts: Verdicts,
) -> Iterator[dict[str, int]]:
    """Write each shard's files, and yield its counts."""
    params, screen = stage.params, Screen(stage.params, markers, verdicts)
    chunks = (one for _, found in stage.measure(extract_samples, source, params) for one in found)
    chosen = islice((one for one in chunks if _first_tasks(one, params)), writer.limit or None)
    writer.announce((task for one in chosen for task in _first_tasks(one, params)), "retries and variants")
    for shards in writer.gather(_shards(stage, source, writer.limit or None), lambda shard: len(shard.trial)):
        offers = _sifted_offers(shards, params, writer, screen, verdicts)
        for shard in shards:
            made = shard.sieve.finish([offers[one.chunk.id] for one in shard.found], paths[shard.name])
            for path, content in made.files.items():
                Path(path).write_bytes(content)
            yield made.value


def _shards(stage: Stage[SamplesParams], source: str, left: int | None) -> Iterator[_Shard]:
    questions = QuestionIndex(stage.params.question_similarity)
    for name, found in stage.measure(extract_samples, source, stage.params):
        trial = list(islice((one for one in found if _first_tasks(one, stage.params)), left))
        left = None if left is None else left - len(trial)
        yield _Shard(name, found, trial, Sieve(questions.twin))


def _first_tasks(one: Extracted, params: SamplesParams) -> list[Task]:
    grading = [grade_task(one.chunk)] if params.min_model_grade else []
    return grading + ([pairs_task(one.chunk)] if one.chunk.metadata["grade"] in params.qa_grades else [])


def _sifted_offers(
    shards: list[_Shard], params: SamplesParams, writer: Writer, screen: Screen, verdicts: Verdicts
) -> dict[str, Offer]:
    """By the chunk's id."""
    sieves = {one.chunk.id: shard.sieve for shard in shards for one in shard.found}
    trial = [one for shard in shards for one in shard.trial]
    if params.min_model_grade:
        _grade(trial, writer)
    trial = [one for one in trial if not screen.is_graded_low(one.chunk)]
    _add_pairs([one for one in trial if one.chunk.metadata["grade"] in params.qa_grades], writer, sieves)
    _answer_again(trial, writer, verdicts)
    offers = {one.chunk.id: screen.offer(one.chunk, one.samples) for shard in shards for one in shard.found}
    for chunk, offer in offers.items():
        sieves[chunk].sift(offer)
    admitted = (candidate for one in trial for candidate in offers[one.chunk.id].candidates)
    originals = [json.decode(candidate.line, type=Sample) for candidate in admitted if candidate.kind == "qa"]
    for way in dict.fromkeys(params.augment):
        for variant in augment(originals, way, writer):
            chunk, candidate = variant.metadata["chunk"], screen.judge(variant)
            if sieves[chunk].admits(candidate):
                offers[chunk].candidates.append(candidate)
    return offers


def _grade(found: list[Extracted], writer: Writer) -> None:
    for one, outcome in zip(found, writer.write([grade_task(one.chunk) for one in found]), strict=True):
        if grade := read_grade(outcome.text):
            for metadata in (one.chunk.metadata, *(sample.metadata for sample in one.samples)):
                metadata["model_grade"] = grade


def _add_pairs(found: list[Extracted], writer: Writer, sieves: dict[str, Sieve]) -> None:
    tasks = [pairs_task(one.chunk) for one in found]
    for one, task, outcome in zip(found, tasks, writer.write(tasks), strict=True):
        sieve = sieves[one.chunk.id]
        if outcome.problems:
            problems = [problem._asdict() for problem in outcome.problems]
            sieve.remove(candidate_of(conversation(one.chunk, "qa", ())), "failed_check", problems=problems)
        for pair in read_pairs(outcome.text):
            sample = conversation(one.chunk, "qa", pair, "model")
            faults = check_pair(*pair, task.source, model=writer.check_model)
            if problems := [problem._asdict() for problem in faults]:
                sieve.remove(candidate_of(sample), "failed_check", problems=problems)
            elif is_one_case(*pair) and any(span.kind == "turn" for span in one.chunk.spans):
                sieve.remove(candidate_of(sample), "one_case")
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
