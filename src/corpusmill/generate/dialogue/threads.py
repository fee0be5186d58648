"""A conversation as threads: a question that stands alone, then the exchanges that lean on it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpusmill.core import Block, render_markdown
from corpusmill.core.markers import MASK
from corpusmill.generate.dialogue.leaning import is_request, leans, names_its_subject, new_matter, pointed_nouns
from corpusmill.generate.dialogue.small_talk import clauses, closed, without_small_talk
from corpusmill.generate.words import content_words

_ANSWERING_SPEAKER = re.compile(r"客服|坐席|助[手理]|支持|工程师|^答|(?i:agent|support|assistant|bot|^a$)")
_CONTACT = re.compile(r"(?:联系人|收件人|姓名)[：:是]")
_MEMORY = 12  # exchanges; a question that leans further back than this is beyond anyone


class Exchange(NamedTuple):
    question: str
    answer: str
    stands_alone: bool


Thread = list[Exchange]


def read_threads(blocks: Sequence[Block], *, from_start: bool = True) -> list[Thread]:
    """Only the first thread can open with a question that leans, and only if its subject is not in `blocks`."""
    threads: list[Thread] = []
    for asked, answer in _exchanges(blocks):
        question = _without_masked_clauses(asked) or asked
        if not threads and from_start:
            threads.append([Exchange(question, answer, not leans(question))])
        elif opening := new_matter(question):
            threads.append([Exchange(opening, answer, True)])
        elif not threads:
            threads.append([Exchange(question, answer, False)])
        else:
            _rejoin(threads, question)
            earlier = "\n".join(exchange.answer for exchange in threads[-1][-_MEMORY:])
            if not _tells_nothing(question, answer, threads[-1][0].question, earlier):
                threads[-1].append(Exchange(question, answer, names_its_subject(question, earlier)))
    for thread in threads:
        while len(thread) > 1 and _is_all_masked(thread[-1].answer):
            thread.pop()
    return threads


def _exchanges(blocks: Sequence[Block]) -> Iterator[tuple[str, str]]:
    question, answer = "", ""
    for asking, text in _sides(blocks):
        text = without_small_talk(text, asking=asking)
        if asking and text and answer:
            yield question, answer
            question, answer = "", ""
        if asking:
            question = _joined(question, text, " " if question[-1:].isascii() else "")
        elif question:
            answer = _joined(answer, text, "\n\n")
    if answer:
        yield question, answer


def _joined(first: str, second: str, gap: str) -> str:
    return first + (gap or (" " if first[-1].isalnum() else "")) + second if first and second else first or second


def _sides(blocks: Sequence[Block]) -> Iterator[tuple[bool, str]]:
    """Each turn, and whether it is the asker's. A table or code between turns belongs to the turn before it."""
    speakers = (block.label for block in blocks if block.kind == "turn" and not _ANSWERING_SPEAKER.search(block.label))
    asker = next(speakers, None)
    asking = None
    for block in blocks:
        if block.kind == "turn":
            asking = None if block.role == "system" else block.role == "user" if block.role else block.label == asker
        if asking is not None and block.kind != "heading":
            yield asking, block.text if block.kind == "turn" else render_markdown([block])


def _without_masked_clauses(text: str) -> str:
    """Without the clauses that only hand over personal data, such as "手机号是[PHONE_MASKED]"."""
    if not MASK.search(text) and not _CONTACT.search(text):
        return text
    kept = ""
    for part in clauses(text):
        hands_over = _CONTACT.match(part) or (MASK.search(part) and len(content_words(part)) <= 3)
        if is_request(part) or not hands_over:
            kept += part
        elif part.rstrip().endswith(("。", ".")):
            kept = closed(kept.rstrip()) + (" " if kept.isascii() else "")
    return closed(kept.strip())


def _rejoin(threads: list[Thread], question: str) -> None:
    """If the question turns back to an earlier thread's subject, make one thread of all since."""
    for noun in pointed_nouns(question):
        for place in reversed(range(max(0, len(threads) - _MEMORY), len(threads))):
            if noun in threads[place][0].question:
                for later in threads[place + 1 :]:
                    threads[place] += later
                del threads[place + 1 :]
                break


def _is_all_masked(answer: str) -> bool:
    return bool(MASK.search(answer)) and len(content_words(_without_masked_clauses(answer))) <= 1


def _tells_nothing(question: str, answer: str, opening: str, earlier: str) -> bool:
    """Whether the answer was all personal data, and no later question can lean on a choice made in this one."""
    if not _is_all_masked(answer):
        return False
    chosen = set(content_words(question)) & set(content_words(earlier))
    return chosen <= {*content_words(opening), *content_words(answer)}
