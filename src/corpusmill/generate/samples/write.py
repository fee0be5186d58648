"""What a model adds: questions and answers, grades for chunks, and new answers to pairs that were sent back."""

import re
from functools import partial

from corpusmill.core import Record, Sample, render_markdown
from corpusmill.generate.check import CheckModel, Problem, check_answer
from corpusmill.generate.dialogue import is_question, leans
from corpusmill.generate.llm.writer import Task
from corpusmill.generate.placeholders import has_placeholder
from corpusmill.generate.wording import language_of

_MARK = re.compile(
    r"^(?:[-#*> ]|\d+[.、)])*+(?:(问题?|Q|Question)|回?答案?|A|Answer) ?\d* ?\**[：:]\**[ \t]*", re.MULTILINE
)
_ABOUT_THE_PROMPT = re.compile(
    r"原文|本文|文中|这段(?:文字|话|对话)|(?:上述|以上|所给的?)(?:材料|资料|内容)"
    r"|(?i:\b(?:the|this) (?:passage|excerpt|text above|given text|source text)\b|according to the (?:source|text))"
)
_GRADE = re.compile(r"\D{0,20}?([1-5])(?![\d.]\d|\d)")


def chunk_source(chunk: Record) -> str:
    """Plain Markdown under the chunk's title and headings, which a question needs to name its subject."""
    path = dict.fromkeys(filter(None, [chunk.metadata.get("title"), *chunk.metadata.get("headings", ())]))
    return (f"# {' / '.join(path)}\n\n" if path else "") + render_markdown(chunk.blocks())


def read_pairs(reply: str) -> list[tuple[str, str]]:
    marks = list(_MARK.finditer(reply))
    ends = [*(mark.start() for mark in marks[1:]), len(reply)][: len(marks)]
    texts = [reply[mark.end() : end].strip().removesuffix("---").strip() for mark, end in zip(marks, ends, strict=True)]
    return [
        (texts[place].strip("* "), texts[place + 1])
        for place in range(len(marks) - 1)
        if marks[place][1] and not marks[place + 1][1] and texts[place] and texts[place + 1]
    ]


def check_written_answer(answer: str, source: str, *, whole: bool = False, model: CheckModel = None) -> list[Problem]:
    if has_placeholder(answer):
        return [Problem("placeholder", "")]
    if (about := _ABOUT_THE_PROMPT.search(answer)) and about[0] not in source:
        return [Problem("retelling", about[0])]
    return check_answer(answer, source, whole=whole, model=model)


def check_pair(question: str, answer: str, source: str, *, model: CheckModel = None) -> list[Problem]:
    about = _ABOUT_THE_PROMPT.search(question)
    if leans(question) or (about and about[0] not in source) or not (is_question(question) or len(question) > 9):
        return [Problem("unclear_question", question[:120])]
    # A question may use the asker's own words, but not figures or names that the source lacks.
    asked = [p for p in check_answer(question, source) if p.reason.startswith(("invented", "language", "loop"))]
    return asked + check_written_answer(answer, source, model=model)


def _check_pairs(reply: str, source: str, model: CheckModel) -> list[Problem]:
    """A reply is asked for again only if none of its pairs is good."""
    found = [check_pair(*pair, source, model=model) for pair in read_pairs(reply)] or [[Problem("no_pairs", "")]]
    return [problem for problems in found for problem in problems] if all(found) else []


def pairs_task(chunk: Record) -> Task:
    source = chunk_source(chunk)
    return Task("samples/pairs", language_of(source, chunk.metadata), source, partial(_check_pairs, source=source))


def read_grade(reply: str) -> int:
    """0 if the reply gives none."""
    return int(grade[1]) if (grade := _GRADE.match(reply)) else 0


def _check_grade(reply: str, model: CheckModel) -> list[Problem]:
    return [] if read_grade(reply) else [Problem("no_grade", "")]


def grade_task(chunk: Record) -> Task:
    source = chunk_source(chunk)
    language = language_of(source, chunk.metadata)
    return Task("samples/grade", language, source, _check_grade)


def answer_task(sample: Sample, chunk: Record, redo: int) -> Task:
    source = chunk_source(chunk)
    asked = f"{source}\n\nQ: {sample.messages[0].content}"
    check = partial(check_written_answer, source=source)
    return Task("samples/answer", language_of(source, chunk.metadata), asked, check, redo)
