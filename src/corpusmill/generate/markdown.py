"""Line-by-line work on Markdown that leaves fenced code alone."""

import re
from collections.abc import Callable, Iterator

HEADING = re.compile(r"^ {0,3}(#{1,6})(?:[ \t]+|$)")
_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})(.*)")
_HEADING_MARK = re.compile(r"^((?:[ >]|[-*+] |\d+[.)] )*+)(#{1,6}(?=\s|$)|=+\s*$|-+\s*$)")
_CODE_OR_ACTIVE = re.compile(
    r"(?<![`\\])(`+)[^`]+\1(?!`)|(?<!\\)(<(?=[A-Za-z/!?])|(?<=!)\[|(?<=\])\((?=\s*+(?!https?:)\w+:))"
)
_ESCAPE_CUE = re.compile(r"[-#=<!(`~]")  # a heading's mark, HTML, an image, a link and a fence each hold one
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
    return list(scan(text + "\n"))[-1][1] if _may_have_fence(text) else ""


def _may_have_fence(text: str) -> bool:
    return "```" in text or "~~~" in text


def map_prose(text: str, change: Callable[[str], str]) -> str:
    if not _may_have_fence(text):
        return "\n".join(map(change, text.split("\n")))
    return "\n".join(line if fence else change(line) for line, fence in scan(text))


def keep_lines(text: str) -> str:
    """With a hard break, two spaces, after each line that Markdown would otherwise join to the next."""
    if "\n" not in text.replace("\n\n", ""):  # every line borders on an empty one
        return text
    lines, kept, in_formula = list(scan(text)), [], False
    for (line, fence), (following, next_fence) in zip(lines, [*lines[1:], ("", "")], strict=True):
        in_formula ^= not fence and line.strip() == "$$"
        apart = fence or next_fence or in_formula or _stand_apart(line, following)
        kept.append(line if apart else line.rstrip(" ") + "  ")
    return "\n".join(kept)


def _stand_apart(line: str, following: str) -> bool:
    if not line.strip() or not following.strip() or HEADING.match(line) or HEADING.match(following):
        return True
    return line[0] == following[0] == "|" or bool(_ITEM.match(line) and _ITEM.match(following))


def headings(text: str) -> list[tuple[int, str]]:
    marks = (HEADING.match(line) for line, fence in scan(text) if not fence)
    return [(len(mark[1]), mark.string[mark.end() :].strip()) for mark in marks if mark]


def shift_headings(text: str, levels: int) -> str:
    if "#" not in text:
        return text

    def shifted(line: str) -> str:
        mark = HEADING.match(line)
        return f"{'#' * min(6, len(mark[1]) + levels)} {line[mark.end() :]}" if mark else line

    return map_prose(text, shifted)


def inert(line: str) -> str:
    """A line whose HTML, images and script links show as text, so that opening a page runs and fetches nothing."""
    if "<" not in line and "![" not in line and "](" not in line:
        return line
    return _CODE_OR_ACTIVE.sub(lambda found: "\\" + found[2] if found[2] else found[0], line)


def as_text(text: str) -> str:
    """Someone's words as part of a page: they make no heading and no HTML, and leave no fence open."""
    if not _ESCAPE_CUE.search(text):
        return text
    text = map_prose(text, _as_text_line)
    return f"{text}\n{fence}" if (fence := open_fence(text)) else text


def _as_text_line(line: str) -> str:
    mark = _HEADING_MARK.match(line)
    return inert(f"{mark[1]}\\{line[mark.end(1) :]}" if mark else line)


def as_item(text: str) -> str:
    """The same, after a list's bullet, where a fence would open unseen."""
    return as_text("\\" + text.lstrip() if _FENCE.match(text) else text)


def as_label(text: str) -> str:
    """Someone's words on one line, for a heading or a link."""
    return inert(" ".join(text.split()))


def as_link(label: str, target: str) -> str:
    if "[" in label or "]" in label:
        label = _BRACKET.sub(lambda bracket: "\\" + bracket[0], label)
    return f"[{label}]({target})"


def anchor(heading: str) -> str:
    """As GitHub makes it."""
    return _NOT_IN_ANCHOR.sub("", heading.lower()).replace(" ", "-")


def split_title(article: str) -> tuple[str, str]:
    """An article's opening h1, if it has one, and the rest."""
    first, _, rest = article.partition("\n")
    return (first[2:].strip(), rest.strip("\n")) if first.startswith("# ") else ("", article)
