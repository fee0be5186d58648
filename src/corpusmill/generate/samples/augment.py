"""Variants of question-and-answer pairs, each checked against its original."""

from collections.abc import Iterator, Sequence
from functools import partial

from corpusmill.core import Message, Sample, make_id
from corpusmill.core.text import is_chinese
from corpusmill.generate.check import CheckModel, Problem
from corpusmill.generate.llm.writer import Task, Writer
from corpusmill.generate.samples.params import Augmentation
from corpusmill.generate.samples.write import check_pair, check_written_answer, read_pairs
from corpusmill.generate.wording import language_of

_OTHER = {"zh": "en", "en": "zh"}


def augment(originals: Sequence[Sample], way: Augmentation, writer: Writer) -> Iterator[Sample]:
    if way == "back_translation":
        # A translation prompt is named for the language that it translates into.
        outward = [
            Task("samples/translate", _OTHER[_language(sample)], _pair_text(sample), partial(_check_translated, sample))
            for sample in originals
        ]
        sources = [(sample, out.text) for sample, out in zip(originals, writer.write(outward), strict=True) if out.text]
    else:
        sources = [(sample, _pair_text(sample)) for sample in originals]
    prompt = "samples/translate" if way == "back_translation" else f"samples/{way}"
    tasks = [Task(prompt, _language(sample), text, partial(_check_variant, sample)) for sample, text in sources]
    for (original, _), outcome in zip(sources, writer.write(tasks), strict=True):
        for question, answer in read_pairs(outcome.text):
            metadata = original.metadata | {"method": way, "original": original.id}
            messages = [Message("user", question), Message("assistant", answer)]
            yield Sample(make_id(original.id, way, question, answer), "qa", metadata, messages=messages)


def _pair_text(sample: Sample) -> str:
    return f"Q: {sample.messages[0].content}\nA: {sample.messages[1].content}"


def _language(sample: Sample) -> str:
    return language_of(_pair_text(sample), sample.metadata)


def _check_translated(original: Sample, reply: str, model: CheckModel) -> list[Problem]:
    if len(read_pairs(reply)) != 1:
        return [Problem("no_pairs", "")]
    return [Problem("language", "")] if is_chinese(reply) == (_language(original) == "zh") else []


def _check_variant(original: Sample, reply: str, model: CheckModel) -> list[Problem]:
    pairs, (question, answer) = read_pairs(reply), (message.content for message in original.messages)
    if len(pairs) != 1:
        return [Problem("no_pairs", "")]
    if pairs[0] == (question, answer):
        return [Problem("unchanged", "")]
    left_out = [p for p in check_written_answer(pairs[0][1], answer, whole=True) if p.reason == "incomplete"]
    return check_pair(*pairs[0], f"{question}\n\n{answer}", model=model) + left_out
