"""Line-by-line work on Markdown that leaves fenced code alone."""

import re
from collections.abc import Callable, Iterator

HEADING = re.compile(r"^ {0,3}(#{1,6})(?:[ \t]+|$)")
_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})(.*)")
_HEADING_MARK = re.compile(r"^((?:[ >]|[-*+] |\d+[.)] )*+)(#{1,6}(?=\s|$)|=+\s*$|-+\s*$)")
_CODE_OR_ACTIVE = re.compile(
    r"(?<![`\\])(`+)[^`]+\1(?!`)|(?<!\\)(<(?=[A-Za-z/!?])|(?<=!)\[|(?<=\])\((?=\s*+(?!https?:)\w+:))"
)
_NOT_IN_ANCHOR = re.compile(r"[^\w\- ]")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_BRACKET = re.compile(r"(?<!\\)[\[\]]")


def scan(text: str) -> Iterator[tuple[str, str]]:
    """Each line, with the fence that it stands in or on, if any."""
    fence = ""
    for line in text.split("\n"):
        mark = _FENCE.match(line)
        if fence:
            yield line, fence
            if mark and mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
        else:
            fence = mark[1] if mark else ""
            yield line, fence


def open_fence(text: str) -> str:
    """The fence that is still open where `text` ends."""
    return list(scan(text + "\n"))[-1][1] if "```" in text or "~~~" in text else ""


def map_prose(text: str, change: Callable[[str], str]) -> str:
    return "\n".join(line if fence else change(line) for line, fence in scan(text))


def keep_lines(text: str) -> str:
    """With a hard break, two spaces, after each line that Markdown would otherwise join to the next."""
    lines, kept, in_formula = list(scan(text)), [], False
    for (line, fence), (following, next_fence) in zip(lines, [*lines[1:], ("", "")], strict=True):
        in_formula ^= not fence and line.strip() == "$$"
        apart = fence or next_fence or in_formula or _stand_apart(line, following)
        kept.append(line if apart else line.rstrip(" ") + "  ")
    return "\n".join(kept)


def _stand_apart(line: str, following: str) -> bool:
    both = line, following
    is_edge = any(not one.strip() or HEADING.match(one) for one in both)
    is_table = all(one.startswith("|") for one in both)
    return is_edge or is_table or all(map(_ITEM.match, both))


def headings(text: str) -> list[tuple[int, str]]:
    marks = (HEADING.match(line) for line, fence in scan(text) if not fence)
    return [(len(mark[1]), mark.string[mark.end() :].strip()) for mark in marks if mark]


def shift_headings(text: str, levels: int) -> str:
    if "#" not in text:
        return text
    return map_prose(text, lambda line: HEADING.sub(lambda mark: "#" * min(6, len(mark[1]) + levels) + " ", line))


def inert(line: str) -> str:
    """A line whose HTML, images and script links show as text, so that opening a page runs and fetches nothing."""
    if "<" not in line and "![" not in line and "](" not in line:
        return line
    return _CODE_OR_ACTIVE.sub(lambda found: "\\" + found[2] if found[2] else found[0], line)


def as_text(text: str) -> str:
    """Someone's words as part of a page: they make no heading and no HTML, and leave no fence open."""
    text = map_prose(text, lambda line: inert(_HEADING_MARK.sub(lambda mark: f"{mark[1]}\\{mark[2]}", line)))
    return f"{text}\n{fence}" if (fence := open_fence(text)) else text


def as_item(text: str) -> str:
    """The same, after a list's bullet, where a fence would open unseen."""
    return as_text("\\" + text.lstrip() if _FENCE.match(text) else text)


def as_label(text: str) -> str:
    """Someone's words on one line, for a heading or a link."""
    return inert(" ".join(text.split()))


def as_link(label: str, target: str) -> str:
    return "[" + _BRACKET.sub(lambda bracket: "\\" + bracket[0], label) + f"]({target})"


def anchor(heading: str) -> str:
    """As GitHub makes it."""
    return _NOT_IN_ANCHOR.sub("", heading.lower()).replace(" ", "-")


def split_title(article: str) -> tuple[str, str]:
    """An article's opening h1, if it has one, and the rest."""
    first, _, rest = article.partition("\n")
    return (first[2:].strip(), rest.strip("\n")) if first.startswith("# ") else ("", article)
