"""Which repeated paragraphs a document can lose and still read as a whole."""

from itertools import groupby

from corpusmill.core import Block
from corpusmill.core.text import ARTICLE_START
from corpusmill.dedup.params import ParagraphParams

_EXPLAINED = ("code", "table", "formula")
_EXCERPT_SHARE = 0.5  # past this a document is an excerpt of others, and what is left of it would be scraps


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
    if is_regulation:
        loose -= _inside_articles(blocks)

    runs = [list(run) for repeated, run in groupby(content, repeats.__contains__) if repeated]
    edges = [run for run in runs if run[0] == content[0] or run[-1] == content[-1]]
    removed = {index for run in edges if loose.issuperset(run) for index in run}
    if not is_regulation and len(runs) - len(edges) <= params.max_gaps and repeated_share <= params.max_share:
        removed |= loose - _needed_by_their_sections(blocks, loose)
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
        or (after is not None and after.kind in (*_EXPLAINED, "item"))
        or (
            before is not None
            and (before.kind in (*_EXPLAINED, "item", "turn") or before.text.endswith((":", "：", "?", "？")))
        )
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
