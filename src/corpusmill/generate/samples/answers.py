"""Blocks made fit to be an answer, and whether they stand without the rest of their document."""

import re

from msgspec.structs import replace

from corpusmill.core import Block, render_markdown
from corpusmill.generate.cues import CuedPattern

NO_MATTER = re.compile(
    r"目录|另请参阅|参见|参考(?:资料|文献|链接)?|相关(?:文档|链接|资源)|更多.{0,4}|探索更多|下一步|致谢|语法图|附则|(?:法律|版权|免责)声明"
    r"|(?:table of )?contents|see also|references|further reading|acknowledge?ments|what's next",
    re.IGNORECASE,
)
_POINTS_OUTSIDE = CuedPattern(
    *("上图", "下图", "如图", "见图", "如上", "上文", "前文", "上一节", "上一章", "上面的"),
    *("previous section", "previous chapter"),
    cued={
        "igure ": r"[Ff]igure \d",
        "Listing ": r"Listing \d",
        "例 ": r"[示范]例 \d+-\d",
        "above": "as (?:shown |described |mentioned )?above",
        "earlier": "(?:as(?: shown| described| mentioned)?|discussed|we saw) earlier",
        " here": r"\b(?:are|is|see|found|available|click) here\W*$",
        **dict.fromkeys(("这里", "此处"), "(?:点击|参[见考阅]|详见)(?:这里|此处)"),
    },
)
_POINTS_BACK = ("上述", "以上", "前款", "前条")  # as an answer's first words
_ONLY_REFERS = re.compile(
    r"[^。\n]{0,30}(?:参[见考阅]|详见)[^。\n]*。?|(?:Please |For [^.\n]{0,40})?(?:[Ss]ee|[Rr]efer to) [^\n]{0,100}"
)
_CLAUSE_NUMBER = re.compile(r"\d\d?(?:\.\d\d?){1,2} (?=[^\x00-\x7f]{4}|[A-Z][a-z])")
_HATNOTE = re.compile(r"(?:See also|Main articles?|Further information|主条目|参见|更多信息)[:：]")
_LABEL = re.compile(r"\**\w[\w ]{0,19}\**[：:]\**")
_LABEL_ENDS = (":", "：", "*")


def answer_from(blocks: list[Block], least_chars: int) -> str | None:
    """None if there is too little prose."""
    first = blocks[0]
    if len(blocks) == 1 and first.kind == "paragraph" and not first.links and not first.text[:1].isdecimal():
        return first.text if len(first.text) >= least_chars else None  # as many are, and the steps below leave it
    if len(blocks) > 1 and _HATNOTE.match(first.text):
        blocks = blocks[1:]
    if not _has_prose(blocks, least_chars):
        return None
    return render_markdown(_without_clause_numbers(without_empty_labels(blocks)))


def without_empty_labels(blocks: list[Block]) -> list[Block]:
    """Without a label such as 现象： that the next one follows at once, as it does where a picture stood."""
    kept: list[Block] = []
    follows_label = False
    for block in blocks:
        is_label = block.text.endswith(_LABEL_ENDS) and block.kind == "paragraph" and bool(_LABEL.fullmatch(block.text))
        if is_label and follows_label:
            kept.pop()
        kept.append(block)
        follows_label = is_label
    return kept


def without_closing_links(blocks: list[Block]) -> list[Block]:
    """Without a last "See also" section, a last heading, or a last line that announces what is not there."""
    kept = blocks[:1]
    for block in blocks[1:]:
        if block.kind == "heading" and NO_MATTER.fullmatch(block.text):
            break
        kept.append(block)
    while kept and (kept[-1].kind == "heading" or (kept[-1].kind != "code" and kept[-1].text.endswith(("：", ":")))):
        kept.pop()
    return kept


def _without_clause_numbers(blocks: list[Block]) -> list[Block]:
    """An answer that opens with "4.2" teaches a model to number its sentences."""
    if blocks[0].kind != "paragraph" or not _CLAUSE_NUMBER.match(blocks[0].text):
        return blocks
    numbers = ((block, block.kind == "paragraph" and _CLAUSE_NUMBER.match(block.text)) for block in blocks)
    return [replace(block, text=block.text[number.end() :]) if number else block for block, number in numbers]


def _is_link(block: Block) -> bool:
    """Links have lost their targets, so a list of them names documents and says nothing."""
    return bool(block.links) and block.links[0].startswith(f"[{block.text}](")


def _has_prose(blocks: list[Block], least_chars: int) -> bool:
    for block in blocks:
        if block.kind in ("paragraph", "item") and not (block.links and _is_link(block)):
            least_chars -= len(block.text)
            if least_chars <= 0:
                return True
    return False


def stands_alone(answer: str) -> bool:
    """Whether it is complete, and needs no figure or earlier section."""
    if answer.endswith(("：", ":")) or answer.startswith(_POINTS_BACK) or _POINTS_OUTSIDE.search(answer):
        return False
    return "\n" in answer or not _ONLY_REFERS.fullmatch(answer)
