"""Which repeated paragraphs a document can lose and still read as a whole."""

from itertools import groupby

from corpusmill.core import Block
from corpusmill.core.text import ARTICLE_START
from corpusmill.dedup.params import ParagraphParams

_EXPLAINED = ("code", "table", "formula")
_MAX_EDGE_SHARE = 0.5


def removable(blocks: list[Block], repeats: dict[int, bool], is_regulation: bool, params: ParagraphParams) -> set[int]:
    """The blocks to remove. `repeats` says of each repeated paragraph whether it is repeated exactly.

    Notices at the top or the bottom go. Paragraphs in between go only if they are few, and never
    from a regulation: each of its articles is law, whoever else prints the same words.
    """
    loose = {index for index, exact in repeats.items() if (exact or not is_regulation) and _stands_alone(blocks, index)}
    content = [index for index, block in enumerate(blocks) if block.kind != "heading"]
    runs = [list(run) for repeated, run in groupby(content, loose.__contains__) if repeated]
    edges = {index for run in runs if run[0] == content[0] or run[-1] == content[-1] for index in run}
    gaps = [run for run in runs if run[0] not in edges]

    def share(indexes: set[int]) -> float:
        return sum(len(blocks[index].text) for index in indexes) / sum(len(blocks[index].text) for index in content)

    if is_regulation:
        edges -= _inside_articles(blocks)
    elif len(gaps) <= params.max_gaps and share(loose) <= params.max_share:
        return _with_emptied_headings(blocks, loose)
    return _with_emptied_headings(blocks, edges) if share(edges) <= _MAX_EDGE_SHARE else set()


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
