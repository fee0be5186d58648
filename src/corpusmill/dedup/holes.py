"""Which repeated paragraphs a document can lose and still read as a whole."""

import re
from itertools import groupby

from corpusmill.core import Block
from corpusmill.core.text import ARTICLE_START, split_words
from corpusmill.dedup.params import ParagraphParams

_EXPLAINED = ("code", "table", "formula")
_EXCERPT_SHARE = 0.5  # past this a document is an excerpt of others, and what is left of it would be scraps
_WARNING = re.compile(r"(?:警告|危险|warning|caution|danger)\s*[:：!！]", re.IGNORECASE)
_REMARK = re.compile(r"(?:注意?|提示|说明|note|tip)\s*[:：]", re.IGNORECASE)
_LEANS_BACK = re.compile(
    r"例如|比如|因此|所以|于是|但|然而|不过|否则|除此|此外|另外|同时|其中|其他|上述|以上|这|那|该|此|它|对此|为此|也就是"
    r"|(?:for example|for instance|however|therefore|thus|hence|so|but|also|otherwise|instead|in other words"
    r"|this|that|these|those|such|it|they)\b",
    re.IGNORECASE,
)
_LABEL_CHARS = 12
_SUBJECT_LETTERS = 4  # shorter Latin words are mostly grammar


def removable(blocks: list[Block], repeats: dict[int, bool], is_regulation: bool, params: ParagraphParams) -> set[int]:
    """The blocks to remove. `repeats` says of each repeated paragraph whether it is repeated exactly.

    A notice at the top or the bottom goes. Paragraphs in between go only if the document repeats little,
    and never from a regulation: each of its articles is law, whoever else prints the same words.
    """
    content = [index for index, block in enumerate(blocks) if block.kind != "heading"]
    prose = sum(len(blocks[index].text) for index in content if blocks[index].kind not in _EXPLAINED)
    repeated_share = sum(len(blocks[index].text) for index in repeats) / prose
    if repeated_share > max(_EXCERPT_SHARE, params.max_share):
        return set()
    loose = {index for index, exact in repeats.items() if (exact or not is_regulation) and _stands_alone(blocks, index)}
    if is_regulation and loose:
        loose -= _inside_articles(blocks)
    if not loose:
        return set()

    runs = [list(run) for repeated, run in groupby(content, repeats.__contains__) if repeated]
    edges = [run for run in runs if run[0] == content[0] or run[-1] == content[-1]]
    removed = {index for run in edges if loose.issuperset(run) for index in run}
    if not is_regulation and len(runs) - len(edges) <= params.max_gaps and repeated_share <= params.max_share:
        remarks = {index for index in loose if _REMARK.match(blocks[index].text)}  # on the paragraph before them
        removed |= loose - remarks - _needed_by_their_sections(blocks, loose)
    for index in sorted(removed, reverse=True):
        if index + 1 not in removed and _is_leant_on(blocks, index):
            removed.remove(index)
    return _with_emptied_headings(blocks, removed)


def _needed_by_their_sections(blocks: list[Block], loose: set[int]) -> set[int]:
    """Paragraphs that are all their section says, or that stand with its code or table."""
    sections = (list(run) for _, run in groupby(range(len(blocks)), lambda index: blocks[index].kind == "heading"))
    return {
        index
        for section in sections
        if loose.issuperset(section) or any(blocks[index].kind in _EXPLAINED for index in section)
        for index in section
    }


def _stands_alone(blocks: list[Block], index: int) -> bool:
    before = blocks[index - 1] if index else None
    after = blocks[index + 1] if index + 1 < len(blocks) else None
    return not (
        blocks[index].text.endswith((":", "："))
        or _WARNING.match(blocks[index].text)
        or (after is not None and after.kind in (*_EXPLAINED, "item"))
        or (
            before is not None
            and (before.kind in (*_EXPLAINED, "item", "turn") or before.text.endswith((":", "：", "?", "？")))
        )
        or (before is not None and _is_introduced_by(before, blocks[index], is_last=after is None))
    )


def _is_introduced_by(before: Block, paragraph: Block, is_last: bool) -> bool:
    """By a label such as 注意, which would be left over, or by a heading whose subject the paragraph explains."""
    if before.kind != "heading":
        return len(before.text) <= _LABEL_CHARS and before.text[-1:].isalnum()
    if is_last:
        return False
    words = split_words(before.text.lower())
    subjects = {word for word in words if len(word) >= (_SUBJECT_LETTERS if word.isascii() else 2)}
    return not subjects.isdisjoint(split_words(paragraph.text.lower()))


def _is_leant_on(blocks: list[Block], index: int) -> bool:
    """Whether the next paragraph carries on from this one."""
    return any(
        after.kind == "paragraph" and (_LEANS_BACK.match(after.text) or _REMARK.match(after.text))
        for after in blocks[index + 1 : index + 2]
    )


def _inside_articles(blocks: list[Block]) -> set[int]:
    inside, within = set(), False
    for index, block in enumerate(blocks):
        within = bool(ARTICLE_START.match(block.text)) or (within and block.kind != "heading")
        if within:
            inside.add(index)
    return inside


def _with_emptied_headings(blocks: list[Block], removed: set[int]) -> set[int]:
    """Add the headings whose whole section goes."""
    removed = set(removed)
    next_kept_level = 0  # of the next block that stays: a heading's level, 0 at the end, 7 for content
    for index in reversed(range(len(blocks))):
        block = blocks[index]
        if block.kind == "heading" and index + 1 in removed and next_kept_level <= block.level:
            removed.add(index)
        elif index not in removed:
            next_kept_level = block.level if block.kind == "heading" else 7
    return removed
