"""What every instruction sample must get past, wherever it came from: form, people's verdicts, and its twins."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from corpusmill.core import Drop, Made, Markers, Message, Record, Sample
from corpusmill.core.shards import encode_rows
from corpusmill.generate.cues import CuedPattern
from corpusmill.generate.placeholders import has_placeholder
from corpusmill.generate.review.verdicts import Verdicts, read_transcript, transcript
from corpusmill.generate.samples.params import SamplesParams

_GRADES: tuple[str, ...] = ("grade", "model_grade")
_WITHHELD = {"reject": "rejected_in_review", "regenerate": "sent_back"}
_CONTENT_OF = attrgetter("content")
_encode = json.Encoder().encode


class Candidate(Struct, array_like=True, gc=False):
    """A sample as its finished line, with all that can be judged of it alone."""

    id: str
    kind: str
    method: str
    chunk: str
    source: str
    line: bytes
    fault: str = ""
    question: str | None = None  # if no earlier sample may have asked it
    awaits_review: bool = False


class Offer(Struct, array_like=True, gc=False):
    """What one chunk has to give, and its ledger row if nothing of that gets through."""

    candidates: list[Candidate]
    otherwise: Drop | None  # none beside a text sample, which always gets through


class ShardPaths(NamedTuple):
    samples: str
    ledger: str
    unreviewed: str


def form_fault(turns: list[str], marker: re.Pattern[str] | CuedPattern, longest_answer: int | None) -> str:
    """Why turns that alternate, the user's first, are no sample, if they are none."""
    if not turns or any(map(marker.search, turns)):
        return "marker"
    if any(map(has_placeholder, turns[1::2])):
        return "placeholder"
    return "long_answer" if longest_answer and len(turns[1]) > longest_answer else ""


def _any_marker(markers: Markers) -> CuedPattern:
    valued = (markers.section, markers.subsection, markers.id, markers.ref)
    openings = [marker.partition("{}")[0] for marker in valued]
    return CuedPattern(*markers.tokens(), cued=dict.fromkeys(openings, markers.pattern().pattern))


class Screen:
    """Judges each sample alone."""

    def __init__(self, params: SamplesParams, markers: Markers, verdicts: Verdicts) -> None:
        self._params, self._marker, self._verdicts = params, _any_marker(markers), verdicts or None

    def offer(self, chunk: Record, samples: list[Sample]) -> Offer:
        if self.is_graded_low(chunk):
            return Offer([], _drop(chunk, "low_model_grade"))
        unique = {sample.id: sample for sample in samples}.values()
        candidates, metadata, encoded = [], None, None
        for sample in unique:
            if sample.metadata is not metadata:  # most share it
                metadata, encoded = sample.metadata, Raw(_encode(sample.metadata))
            candidates.append(self.judge(sample, encoded))
        return Offer(candidates, None if samples and samples[0].kind == "text" else _drop(chunk, "no_sample"))

    def is_graded_low(self, chunk: Record) -> bool:
        return bool(chunk.metadata.get("model_grade", 5) < self._params.min_model_grade)

    def judge(self, sample: Sample, metadata: Raw | None = None) -> Candidate:
        """`metadata` is the sample's own, if that is encoded already."""
        if sample.kind == "text":
            return candidate_of(sample, metadata)
        verdict, edit = self._verdicts.ruling("sample", transcript(sample.messages)) if self._verdicts else ("", "")
        if edit:
            edited = enumerate(read_transcript(edit))
            messages = [Message("assistant" if place % 2 else "user", turn) for place, turn in edited]
            sample, metadata = replace(sample, messages=messages, metadata=sample.metadata | {"edited": True}), None
        turns, is_pair = list(map(_CONTENT_OF, sample.messages)), sample.kind == "qa"
        candidate, longest = candidate_of(sample, metadata), self._params.max_answer_chars if is_pair else None
        candidate.fault = _WITHHELD.get(verdict) or form_fault(turns, self._marker, longest)
        # A variant is meant to ask what its original asks.
        if is_pair and not candidate.fault and "original" not in sample.metadata:
            candidate.question = turns[0]
        candidate.awaits_review = self._params.approved_only and verdict != "accept"
        return candidate


def _drop(chunk: Record, reason: str) -> Drop:
    return Drop(chunk.id, chunk.source, reason, {key: chunk.metadata[key] for key in _GRADES if key in chunk.metadata})


def candidate_of(sample: Sample, metadata: Raw | None = None) -> Candidate:
    about = sample.metadata
    line = _encode(replace(sample, metadata=metadata) if metadata else sample)
    return Candidate(sample.id, sample.kind, about["method"], about["chunk"], about["source"], line)


class Sieve:
    """Decides on one shard's candidates. `twin_of(id, question)` gives the earlier sample that asks the same."""

    def __init__(self, twin_of: Callable[[str, str], str | None]) -> None:
        self._twin_of = twin_of
        self._removed: list[Drop] = []
        self._waiting: list[Candidate] = []

    def admits(self, candidate: Candidate) -> bool:
        if candidate.fault:
            self.remove(candidate, candidate.fault)
        elif candidate.question is not None and (twin := self._twin_of(candidate.id, candidate.question)):
            self.remove(candidate, "same_question", twin=twin)
        elif candidate.awaits_review:
            self.remove(candidate, "unreviewed")
            self._waiting.append(candidate)
        else:
            return True
        return False

    def sift(self, offer: Offer) -> None:
        offer.candidates = list(filter(self.admits, offer.candidates))

    def remove(self, candidate: Candidate, reason: str, **detail: Any) -> None:
        detail |= {"chunk": candidate.chunk, "kind": candidate.kind}
        self._removed.append(Drop(candidate.id, candidate.source, reason, detail))

    def finish(self, sifted: list[Offer], paths: ShardPaths) -> Made[dict[str, int]]:
        """The shard's files and counts."""
        kept = [candidate for offer in sifted for candidate in offer.candidates]
        drops = [offer.otherwise for offer in sifted if offer.otherwise and not offer.candidates]
        counts = Counter({"in": len(sifted), "kept": len(sifted) - len(drops), "dropped": len(drops)})
        counts["samples"] = len(kept)
        for group, names in (
            ("reasons", [drop.reason for drop in drops]),
            ("removed", [drop.reason for drop in self._removed]),
            ("kinds", [candidate.kind for candidate in kept]),
            ("methods", [candidate.method for candidate in kept]),
        ):
            counts.update({f"{group}/{name}": count for name, count in Counter(names).items()})
        contents = _lines(kept), encode_rows(drops + self._removed), _lines(self._waiting)
        return Made({path: content for path, content in zip(paths, contents, strict=True) if content}, counts)


def _lines(candidates: Iterable[Candidate]) -> bytes:
    return b"\n".join([*(candidate.line for candidate in candidates), b""])
