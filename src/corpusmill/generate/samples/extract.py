"""The samples that a shard of chunks gives with no model."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from math import inf
from operator import attrgetter
from typing import Any, Literal

from msgspec import Struct, field

from corpusmill.core import Block, Message, Record, Sample, Span, id_fraction, make_id
from corpusmill.core.blocks import lay_out
from corpusmill.core.text import sentence_bounds, split_sentences
from corpusmill.generate.dialogue import Exchange, is_one_case, is_question, read_threads, without_asking_back
from corpusmill.generate.placeholders import has_placeholder
from corpusmill.generate.samples.answers import without_closing_links, without_empty_labels
from corpusmill.generate.samples.faq import stated_exchanges
from corpusmill.generate.samples.params import SamplesParams
from corpusmill.generate.samples.sections import section_pairs
from corpusmill.generate.wording import WORDING, language_of
from corpusmill.generate.words import has_content

_SENTENCE_CLOSE = re.compile(r"[。！？.!?][”’」』）)\"']*\s*$")
_CARRIES_ON = re.compile(r"\s*[a-z(（)）,，;；]")
_SHORTEST_PART_ANSWER = 30
_SHORTEST_HALF = 40  # characters on each side of a continuation's cut
_KIND_OF = attrgetter("kind")

_Kind = Literal["continuation", "qa", "dialogue"]
_Turns = Sequence[str]


class Extracted(Struct):
    chunk: Record
    samples: list[Sample] = field(default_factory=list)


def extract_samples(chunks: list[Record], params: SamplesParams) -> list[Extracted]:
    return list(extract_by_document(chunks, params))


def extract_by_document(chunks: list[Record], params: SamplesParams) -> Iterator[Extracted]:
    """A document at a time, so that the caller finds its text still in the processor's cache."""
    for _, document in groupby(chunks, key=lambda chunk: chunk.metadata["document"]):
        yield from _extract_document(list(document), params)


def conversation(chunk: Record, kind: _Kind, turns: _Turns, method: str = "source") -> Sample:
    """A sample of turns that alternate, the user's first."""
    return _conversation(kind, turns, _sample_metadata(chunk, method))


def _sample_metadata(chunk: Record, method: str) -> dict[str, Any]:
    return chunk.metadata | {"chunk": chunk.id, "method": method}


def _conversation(kind: _Kind, turns: _Turns, metadata: dict[str, Any]) -> Sample:
    messages: list[Message] = []
    for place in range(0, len(turns), 2):
        messages += Message("user", turns[place]), Message("assistant", turns[place + 1])
    return Sample(make_id(metadata["chunk"], kind, *turns), kind, metadata, "", messages)


def _extract_document(chunks: list[Record], params: SamplesParams) -> list[Extracted]:
    """The samples of one chunk share one dict of metadata."""
    found = {chunk.id: (Extracted(chunk), _sample_metadata(chunk, "source")) for chunk in chunks}
    blocks = [chunk.blocks() for chunk in chunks]
    for chunk, own in zip(chunks, blocks, strict=True):
        one, metadata = found[chunk.id]
        if metadata["grade"] in params.text_grades:
            one.samples.append(Sample(make_id(chunk.id, "text"), "text", metadata, chunk.text))
        if not _has_wording(chunk):
            continue
        if "turn" in map(_KIND_OF, own):
            for kind, turns in _dialogue_turns(own, metadata["grade"], params, chunk is chunks[0], len(chunks) == 1):
                one.samples.append(_conversation(kind, turns, metadata))
        elif metadata["grade"] in params.continuation_grades and (turns := _continuation(chunk, own)):
            one.samples.append(_conversation("continuation", turns, metadata))
    if _has_wording(chunks[0]):
        for chunk, question, answer in section_pairs(chunks, blocks, params):
            one, metadata = found[chunk.id]
            one.samples.append(_conversation("qa", (question, answer), metadata))
    return [one for one, _ in found.values()]


def _has_wording(chunk: Record) -> bool:
    return chunk.metadata.get("language", "zh")[:2] in WORDING


def _dialogue_turns(
    blocks: list[Block], grade: str, params: SamplesParams, from_start: bool, is_whole: bool
) -> Iterator[tuple[_Kind, _Turns]]:
    is_paired = grade in params.qa_grades
    is_read = is_paired or grade in params.dialogue_grades
    threads = read_threads(blocks, from_start=from_start, judge_follow_ups=is_paired) if is_read else []
    threads = [thread for thread in threads if not is_one_case(*thread[0][:2])]
    usable = [exchange for thread in threads if thread[0].stands_alone for exchange in takewhile(_is_complete, thread)]
    stated = stated_exchanges(blocks, is_whole=is_whole) if grade in params.faq_grades else []
    paired = [exchange for thread in threads for exchange in thread] if is_paired else []
    if grade in params.dialogue_grades and len(usable) == 1:  # too short for a multi-turn sample
        paired += usable
    for question, answer, stands_alone in dict.fromkeys(stated + paired):
        if not stands_alone:
            continue
        told = without_asking_back(answer)
        # A sentence or less before asking back is a start, such as what an error code means, and no answer.
        is_answer = told == answer or len(told) >= _SHORTEST_PART_ANSWER
        says_enough = has_content(told) or (stated and is_question(question))  # a FAQ may just say 可以
        if is_answer and says_enough and not is_one_case(question, answer):
            yield "qa", (question, told)
    if grade in params.dialogue_grades and len(usable) > 1:
        yield "dialogue", [turn for exchange in usable for turn in exchange[:2]]


def _is_complete(exchange: Exchange) -> bool:
    return not has_placeholder(exchange.answer) and not is_one_case(*exchange[:2])


def _continuation(chunk: Record, blocks: list[Block]) -> _Turns:
    """Cut at the sentence end nearest to a point, chosen by the chunk's id, between 30% and 60% of the way."""
    text, spans = lay_out(without_empty_labels(without_closing_links(blocks)))
    if spans and spans[-1].kind == "paragraph" and not _SENTENCE_CLOSE.search(text[-8:]):  # it breaks off
        text = text.removesuffix(split_sentences(text[spans[-1].start :])[-1]).rstrip()
    if cut := _nearest_cut(text, spans, aim=len(text) * (0.3 + 0.3 * id_fraction(chunk.id, "cut"))):
        forms = WORDING[language_of(text, chunk.metadata)].continue_text
        instruction = forms[int(id_fraction(chunk.id, "form") * len(forms))]
        return f"{instruction}\n\n{text[:cut].rstrip()}", text[cut:].strip()
    return ()


def _nearest_cut(text: str, spans: list[Span], aim: float) -> int:
    """0 if there is none. Finding sentences is slow, so only the blocks that could hold a nearer end are split."""
    prose = [
        (span.start - aim if span.start > aim else aim - span.end, span.start, span.end)
        for span in spans
        if span.kind == "paragraph" or (span.kind == "item" and not span.links)
    ]
    best, last = (inf, 0), len(text) - _SHORTEST_HALF
    for distance, start, stop in sorted(prose):
        if distance > best[0]:
            break
        for begin, end in pairwise(start + bound for bound in sentence_bounds(text[start:stop])):
            fits = _SHORTEST_HALF <= end <= last and (abs(end - aim), end) < best
            if fits and _SENTENCE_CLOSE.search(text[begin:end][-8:]) and not _CARRIES_ON.match(text, end):
                best = abs(end - aim), end
    return best[1]
