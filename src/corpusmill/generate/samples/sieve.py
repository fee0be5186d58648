"""What every instruction sample must get past, wherever it came from: form, people's verdicts, and its twins."""

import re
from collections import Counter
from collections.abc import Callable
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
_encode = json.Encoder().encode


class Candidate(Struct, array_like=True, gc=False):
    """An instruction sample as its finished line, with all that can be judged of it alone."""

    id: str
    kind: str
    method: str
    line: bytes
    fault: str = ""
    question: str | None = None  # if no earlier sample may have asked it
    awaits_review: bool = False


class Offer(Struct, array_like=True, gc=False):
    """What one chunk has to give, and its ledger row if nothing of that gets through."""

    text_line: bytes  # its text sample, if any, which always gets through
    candidates: list[Candidate]
    otherwise: Drop | None


class _Origin(Struct, gc=False):
    chunk: str
    source: str


class _Line(Struct, gc=False):
    """What the ledger needs of a candidate's line."""

    metadata: _Origin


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
            return Offer(b"", [], _drop(chunk, "low_model_grade"))
        text_line, candidates = b"", {}
        metadata = encoded = None
        for sample in samples:
            if sample.metadata is not metadata:  # most share it
                metadata, encoded = sample.metadata, Raw(_encode(sample.metadata))
            if sample.kind == "text":
                text_line = _line(sample, encoded)
            else:
                candidates[sample.id] = self.judge(sample, encoded)
        return Offer(text_line, [*candidates.values()], None if text_line else _drop(chunk, "no_sample"))

    def is_graded_low(self, chunk: Record) -> bool:
        return bool(chunk.metadata.get("model_grade", 5) < self._params.min_model_grade)

    def judge(self, sample: Sample, metadata: Raw | None = None) -> Candidate:
        """`metadata` is the sample's own, if that is encoded already."""
        verdict, edit = self._verdicts.ruling("sample", transcript(sample.messages)) if self._verdicts else ("", "")
        if edit:
            edited = enumerate(read_transcript(edit))
            messages = [Message("assistant" if place % 2 else "user", turn) for place, turn in edited]
            sample, metadata = replace(sample, messages=messages, metadata=sample.metadata | {"edited": True}), None
        turns, is_pair = [message.content for message in sample.messages], sample.kind == "qa"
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
    return Candidate(sample.id, sample.kind, sample.metadata["method"], _line(sample, metadata))


def _line(sample: Sample, metadata: Raw | None) -> bytes:
    return _encode(sample if metadata is None else replace(sample, metadata=metadata))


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
        if offer.candidates:
            offer.candidates = [*filter(self.admits, offer.candidates)]

    def remove(self, candidate: Candidate, reason: str, **detail: Any) -> None:
        about = json.decode(candidate.line, type=_Line).metadata
        detail |= {"chunk": about.chunk, "kind": candidate.kind}
        self._removed.append(Drop(candidate.id, about.source, reason, detail))

    def finish(self, sifted: list[Offer], paths: ShardPaths) -> Made[dict[str, int]]:
        """The shard's files and counts."""
        kept: list[Candidate] = []
        lines, drops = [], []
        for offer in sifted:
            if offer.text_line:
                lines.append(offer.text_line)
            elif offer.otherwise and not offer.candidates:
                drops.append(offer.otherwise)
            for candidate in offer.candidates:
                kept.append(candidate)
                lines.append(candidate.line)
        counts = Counter({"in": len(sifted), "kept": len(sifted) - len(drops), "dropped": len(drops)})
        counts["samples"], texts = len(lines), len(lines) - len(kept)
        for group, names in (
            ("reasons", [drop.reason for drop in drops]),
            ("removed", [drop.reason for drop in self._removed]),
            ("kinds", ["text"] * texts + [candidate.kind for candidate in kept]),
            ("methods", ["source"] * texts + [candidate.method for candidate in kept]),
        ):
            counts.update({f"{group}/{name}": count for name, count in Counter(names).items()})
        waiting = [candidate.line for candidate in self._waiting]
        contents = _joined(lines), encode_rows(drops + self._removed), _joined(waiting)
        return Made({path: content for path, content in zip(paths, contents, strict=True) if content}, counts)


def _joined(lines: list[bytes]) -> bytes:
    return b"\n".join([*lines, b""])
