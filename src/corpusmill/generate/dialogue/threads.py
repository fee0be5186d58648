"""A conversation as threads: a question that stands alone, then the exchanges that lean on it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from corpusmill.core import Block, render_markdown
from corpusmill.core.markers import MASK
from corpusmill.generate.dialogue.leaning import (
    is_question,
    is_request,
    leans,
    names_its_subject,
    new_matter,
    own_question,
    pointed_nouns,
    without_asking_back,
)
from corpusmill.generate.dialogue.small_talk import clauses, closed, without_clauses, without_small_talk
from corpusmill.generate.placeholders import has_placeholder
from corpusmill.generate.words import content_words

_ANSWERING_SPEAKER = re.compile(r"客服|坐席|助[手理]|支持|工程师|^答|(?i:agent|support|assistant|bot|^a$)")
_CONTACT = re.compile(r"(?:联系人|收件人|姓名)[：:是]")
_REFERENCE = re.compile(
    r"(?:我的)?(?:订单|工单|快递单?|运单|序列|合同)(?:号码?|编号)[ ：:是为]*[\w-]{6,40}\W*$"
    r"|(?:my )?(?:order|ticket|serial) (?:number|no\.|id)(?: is|:)? #?[\w-]{4,40}\W*$",
    re.IGNORECASE | re.ASCII,
)
# `_hands_over` needs one of these. Every English reference has a space.
_PARTICULARS_CUE = re.compile("_MASKED]|联系人|收件人|姓名|号| ")
_FEW_WORDS = 3  # beside a mask, so few say nothing: 地址是[ADDRESS_MASKED]，很好找
_MEMORY = 12  # exchanges; a question that leans further back than this is beyond anyone


class Exchange(NamedTuple):
    question: str
    answer: str
    stands_alone: bool


Thread = list[Exchange]


def read_threads(blocks: Sequence[Block], *, from_start: bool = True, judge_follow_ups: bool = False) -> list[Thread]:
    """Only the first thread can open with a question that leans, and only if its subject is not in `blocks`.

    A follow-up is taken to lean, unless `judge_follow_ups` asks for the slow test of whether it names its subject.
    """
    threads: list[Thread] = []
    for question, answer in _without_masked(_exchanges(blocks)):
        if not threads and from_start:
            threads.append([Exchange(question, answer, not leans(question))])
        elif threads and _is_unanswered(threads[-1]) and (restated := own_question(question)):
            threads[-1] = [Exchange(restated, answer, True)]
        elif opening := new_matter(question):
            threads.append([Exchange(opening, answer, True)])
        elif not threads:
            threads.append([Exchange(question, answer, False)])
        else:
            _rejoin(threads, question)
            if not (_is_all_masked(question, answer) and _chooses_nothing(question, answer, threads[-1])):
                stands_alone = judge_follow_ups and names_its_subject(question, _last_answers(threads[-1]))
                threads[-1].append(Exchange(question, answer, stands_alone))
    for thread in threads:
        while len(thread) > 1 and _is_all_masked(*thread[-1][:2]):
            thread.pop()
    return threads


def has_sides(turns: Sequence[Block]) -> bool:
    """Whether the speakers can be told apart as one who asks and one who answers, with nothing lost by that."""
    spoken = [turn for turn in turns if turn.role != "system"]
    labels, roles = {turn.label for turn in spoken}, {turn.role for turn in spoken}
    if roles - {""}:
        return len(roles) > 1 or len(labels) == 1  # 用户A and 用户B are equals
    if len(labels) != 2 or any(map(_ANSWERING_SPEAKER.search, labels)):
        return len(labels) == 2
    # Between colleagues, the one who asked often has the last word: what mended it.
    told = without_idle_turns(spoken)
    return bool(told) and told[0].label == spoken[0].label != told[-1].label


def without_idle_turns(blocks: Sequence[Block]) -> list[Block]:
    """Without a system's notices and the turns that are all small talk. A reply such as 可以 stays after a question."""
    kept: list[Block] = []
    for block in blocks:
        replies = bool(kept) and is_question(kept[-1].text)
        if block.kind != "turn" or (block.role != "system" and without_small_talk(block.text, asking=not replies)):
            kept.append(block)
    return kept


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


def _without_masked(exchanges: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A choice made while asking for personal data, "就去颐和园吧，电话是多少", opens the next question instead."""
    choice, earlier = "", ""
    for asked, answer in exchanges:
        may_hand_over = _PARTICULARS_CUE.search(asked)
        question = (without_clauses(clauses(asked), _hands_over) if may_hand_over else closed(asked)) or asked
        if _is_all_masked(question, answer):
            stated = "".join(takewhile(lambda clause: not is_request(clause), clauses(question)))
            if stated != question and not set(content_words(stated)).isdisjoint(content_words(earlier)):
                choice = stated
                continue
        yield (choice + question if choice and not new_matter(question) else question), answer
        choice, earlier = "", answer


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


def _hands_over(clause: str) -> bool:
    """Whether it only gives the asker's own particulars, such as "手机号是[PHONE_MASKED]" or an order number."""
    masked = MASK.search(clause) and len(content_words(clause)) <= _FEW_WORDS
    return bool(masked or _CONTACT.match(clause) or _REFERENCE.match(clause)) and not is_question(clause)


def _is_unanswered(thread: Thread) -> bool:
    """Whether so far it is a few words, such as 我想退货, and a request for details."""
    question, answer, _ = thread[0]
    return len(thread) == 1 and not without_asking_back(answer) and len(content_words(question)) < _FEW_WORDS


def _rejoin(threads: list[Thread], question: str) -> None:
    """If the question turns back to an earlier thread's subject, make one thread of all since."""
    for noun in pointed_nouns(question):
        for place in reversed(range(max(0, len(threads) - _MEMORY), len(threads))):
            if noun in threads[place][0].question:
                for later in threads[place + 1 :]:
                    threads[place] += later
                del threads[place + 1 :]
                break


@lru_cache(64)  # an exchange is judged as it is read, as it joins a thread, and as that thread's last
def _is_all_masked(question: str, answer: str) -> bool:
    if not has_placeholder(answer):
        return False
    told = without_clauses(clauses(answer), has_placeholder)
    if len(content_words(told)) > _FEW_WORDS:
        return False
    return len(set(content_words(answer)).difference(content_words(question))) <= _FEW_WORDS + 1


def _chooses_nothing(question: str, answer: str, thread: Thread) -> bool:
    """Whether no later question can lean on a choice made in this one."""
    if leans(question):
        return True
    chosen = set(content_words(question)).difference(content_words(thread[0].question), content_words(answer))
    return not chosen or chosen.isdisjoint(content_words(_last_answers(thread)))


def _last_answers(thread: Thread) -> str:
    return "\n".join([exchange.answer for exchange in thread[-_MEMORY:]])
