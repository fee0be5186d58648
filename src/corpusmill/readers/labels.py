"""How lines begin and end: bullets, numbers, captions and full stops."""

import re

from corpusmill.core.text import HAN

_NUMERAL = "[〇零一二三四五六七八九十百千]{1,6}"
_COUNT = rf"(?:{_NUMERAL}| ?\d{{1,4}}(?:\.\d{{1,3}})? ?)"
DIVISION = f"第{_COUNT}(?:[编篇章节節条條]|部分)"

BULLET = re.compile(rf"(?:[•●○◦▪■◆◇►▶▸➢➤‣⁃∙]|[·\-–*](?= )|[·\-](?=[{HAN}]))\s*")
ORDINAL = re.compile(r"(\d{1,3}[.)])(?: +|(?=[^\x00-\x7f]))")
ENUMERATOR = re.compile(
    rf"{DIVISION}(?: |$)|{_NUMERAL}、|[（(](?:{_COUNT}|[a-z]|[ivx]{{1,4}})[)）]|\d{{1,3}}[、）．]|[a-h][.)] |[a-z]）"
    r"|\d{1,2}(?:\.\d{1,2})+\.? |[①-⑳]|\[\d{1,3}\]|—{2}"
)
TICK_BOX = re.compile("[□☐☑☒√✓]")
EQUATION_NUMBER = re.compile(r"[(（]\d{1,2}(?:[.-]\d{1,2})?[)）]")
WORDING = re.compile(f"[A-Za-z]{{4}}|[{HAN}]")  # which a formula lacks
FIGURE = re.compile(r"[-−+(]?[\d,.]*\d[%)]?")
CAPTION = re.compile(r"(?:续?[图表圖]|Table|Figure|Fig\.) ?[A-Z]?[\d.\-–]*\d", re.I)
LEADER = re.compile(r"(?:[.·…] ?){6,}")
CONTENTS_ENTRY = re.compile(r" … [\divxIVX]+$")

_STOP = re.compile(r"[.!?:;。！？：；…][”’」』）)\"']*[⁰¹²³⁴-⁹⁽⁾]*$")
_SECTION_NUMBERS = [
    re.compile(pattern)
    for pattern in (
        rf"第{_COUNT}(?:[编篇]|部分)|Part [\dIVX]+\b",
        rf"第{_COUNT}章|Chapter \d+\b",
        rf"第{_COUNT}[节節]|Section \d+\b",
        f"{_NUMERAL}、",
        f"[（(]{_NUMERAL}[)）]",
        r"\d{1,2}(?:[、．]|\.? |\.(?!\d))",
        r"\d{1,2}\.\d{1,2}(?!\.?\d)",
        r"\d{1,2}(?:\.\d{1,2}){2,}",
    )
]
NAMED_RANKS = 3  # the ranks that a word such as 章 gives


def ends_sentence(text: str) -> bool:
    return _STOP.search(text[-12:]) is not None


def section_rank(text: str) -> int | None:
    """How deep a section's number puts it, from 0 for a part."""
    return next((rank for rank, number in enumerate(_SECTION_NUMBERS) if number.match(text)), None)


def is_numbered(text: str) -> bool:
    return bool(ORDINAL.match(text) or ENUMERATOR.match(text))
