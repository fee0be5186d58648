"""The ways in which a source itself sets out a question and its answer."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corpusmill.core import Block
from corpusmill.core.blocks import table_rows
from corpusmill.generate.dialogue import Exchange, is_question, read_threads
from corpusmill.generate.words import content_words

FAQ_TITLE = re.compile(r"常见问题|问答|答疑|FAQ|Q&A|Frequently Asked", re.IGNORECASE)

_ASKS = re.compile(r"(?:(?:常见)?问题?|提问|q|questions?) ?\d{0,3}", re.IGNORECASE)
_ANSWERS = re.compile(r"(?:[回解]?答案?|回复|a|answers?) ?\d{0,3}", re.IGNORECASE)
_CARRIES_ON = re.compile(r"那|还有|然后|(?i:and|so|then|what about)\b")
_LONGEST_QUESTION = 100


def is_lone_question(block: Block) -> bool:
    """Whether a paragraph or an outer list item is one question and no more, as a FAQ without headings has them."""
    text = block.text
    is_line = block.kind in ("paragraph", "item") and not block.level and not block.links and "\n" not in text
    return is_line and len(text) <= _LONGEST_QUESTION and "。" not in text and text.endswith(("？", "?"))


def table_pairs(table: Block) -> Iterator[tuple[str, str]]:
    """The rows of a table that has a column of questions and one of answers."""
    (header,) = table_rows(Block("table", table.text.partition("\n")[0]))
    asks = next((place for place, name in enumerate(header) if _ASKS.fullmatch(name)), None)
    if asks is None:
        return
    answers = next((place for place, name in enumerate(header) if _ANSWERS.fullmatch(name)), None)
    for row in table_rows(table)[1:]:
        if answers is not None and len(row) == len(header) and row[asks] and row[answers]:
            yield row[asks], row[answers]


def stated_exchanges(blocks: Sequence[Block], *, is_whole: bool) -> list[Exchange]:
    """A record's only exchange, as a row of a FAQ sheet gives it, or each of those marked 问 and 答."""
    starts = [place for place, block in enumerate(blocks) if block.kind == "turn" and block.role != "system"]
    if is_whole and len(starts) == 2:
        return [exchange for thread in read_threads(blocks) for exchange in thread]
    asked = [place for place in starts if _ASKS.fullmatch(blocks[place].label)]
    parts = (blocks[start:end] for start, end in pairwise([*asked, len(blocks)]))
    return [thread[0] for part in parts for thread in read_threads(part) if _has_subject(thread[0].question)]


def _has_subject(question: str) -> bool:
    """An interview is marked in the same way, and there "那要多久？" asks about the last answer."""
    return is_question(question) and not _CARRIES_ON.match(question) and len(content_words(question)) > 1
