"""What every instruction sample must get past, wherever it came from: form, people's verdicts, and its twins."""

import re
from collections import Counter

from msgspec.structs import replace

from corpusmill.core import Drop, Markers, Message, Sample
from corpusmill.generate.review.verdicts import Verdicts, read_transcript, transcript
from corpusmill.generate.samples.params import SamplesParams
from corpusmill.generate.samples.questions import QuestionIndex
from corpusmill.generate.words import has_placeholder

_WITHHELD = {"reject": "rejected_in_review", "regenerate": "sent_back"}


def form_fault(turns: list[str], marker: re.Pattern[str], longest_answer: int | None) -> str:
    """Why turns that alternate, the user's first, are no sample, if they are none."""
    if not turns or any(map(marker.search, turns)):
        return "marker"
    if any(map(has_placeholder, turns[1::2])):
        return "placeholder"
    return "long_answer" if longest_answer and len(turns[1]) > longest_answer else ""


class Sieve:
    """`drops` and `waiting` gather until `take` is called, once a shard."""

    def __init__(self, params: SamplesParams, markers: Markers, verdicts: Verdicts, counts: Counter[str]) -> None:
        self.verdicts = verdicts
        self._params, self._marker, self._counts = params, markers.pattern(), counts
        self._questions = QuestionIndex(params.question_similarity)
        self._drops: list[Drop] = []
        self._waiting: list[Sample] = []

    def admit(self, sample: Sample) -> Sample | None:
        """The sample as it goes into the dataset, if it does."""
        if sample.kind == "text":
            return sample
        verdict, edit = self.verdicts.ruling("sample", transcript(sample.messages)) if self.verdicts else ("", "")
        if edit:
            turns = enumerate(read_transcript(edit))
            messages = [Message("assistant" if place % 2 else "user", turn) for place, turn in turns]
            sample = replace(sample, messages=messages, metadata=sample.metadata | {"edited": True})
        if fault := _WITHHELD.get(verdict) or self._fault(sample):
            self.remove(sample, fault)
        elif twin := self._twin(sample):
            self.remove(sample, "same_question", twin=twin)
        elif self._params.approved_only and verdict != "accept":
            self.remove(sample, "unreviewed")
            self._waiting.append(sample)
        else:
            return sample
        return None

    def remove(self, sample: Sample, reason: str, **detail: object) -> None:
        self._counts[f"removed/{reason}"] += 1
        detail |= {"chunk": sample.metadata["chunk"], "kind": sample.kind}
        self._drops.append(Drop(sample.id, sample.metadata["source"], reason, detail))

    def take(self) -> tuple[list[Drop], list[Sample]]:
        taken, self._drops, self._waiting = (self._drops, self._waiting), [], []
        return taken

    def _fault(self, sample: Sample) -> str:
        longest = self._params.max_answer_chars if sample.kind == "qa" else None
        return form_fault([message.content for message in sample.messages], self._marker, longest)

    def _twin(self, sample: Sample) -> str | None:
        """A variant is meant to ask what its original asks."""
        if sample.kind != "qa" or "original" in sample.metadata:
            return None
        return self._questions.twin(sample.id, sample.messages[0].content)
