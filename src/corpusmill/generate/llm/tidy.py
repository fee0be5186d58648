"""A reply without what models put around the thing that was asked for."""

import re

from corpusmill.generate.markdown import HEADING

_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_REASONING_START = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_WRAPPER = re.compile(r"(`{3,}|~{3,})(?:markdown|md|text)?\s*", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"(?:好的|当然|没问题|以下是|下面是|这是|根据.{0,20}(?:整理|改写|生成)"
    r"|(?:sure|certainly|of course|okay|here(?: is|'s| are)|below is)\b)"
    r".{0,150}",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:希望(?:这|以上|对[你您])|如果?[你您]?还?(?:有其[他它]|需要?(?:我|进一步)).{0,30}(?:告诉我|告知)|以上(?:就是|是|内容).{0,12}整理"
    r"|i hope (?:this|that)|hope this helps|let me know if|feel free to ask).{0,120}",
    re.IGNORECASE,
)


def tidy_reply(reply: str) -> str:
    """A last line goes only if it is a sign-off. One that merely lacks a full stop stays."""
    text = _REASONING_END.split(reply, maxsplit=1)[-1].replace("\r\n", "\n").strip()
    if _REASONING_START.match(text):
        return ""
    lines = text.split("\n")
    filled = [place for place, line in enumerate(lines) if line.strip()]
    following = [*(lines[place] for place in filled[1:]), ""]
    starts = (place for place, after in zip(filled, following, strict=False) if not _is_preamble(lines[place], after))
    lines = lines[next(starts, len(lines)) :]
    _drop_sign_off(lines)
    if lines and (wrapper := _WRAPPER.fullmatch(lines[0])):
        fences = [place for place, line in enumerate(lines) if line.strip().startswith(wrapper[1])]
        lines = lines[1 : fences[-1]] if len(fences) % 2 == 0 else lines[1:]
        _drop_sign_off(lines)
    return "\n".join(lines).strip()


def _is_preamble(line: str, following: str) -> bool:
    first = line.strip()
    if first == "---" or HEADING.match(first) or _WRAPPER.fullmatch(first):
        return first == "---"
    before_article = following.startswith("# ") or _WRAPPER.fullmatch(following) or following.strip() == "---"
    announces = first.endswith(("：", ":"))
    return bool((announces and before_article) or (_PREAMBLE.fullmatch(first) and (announces or before_article)))


def _drop_sign_off(lines: list[str]) -> None:
    while lines and (lines[-1].strip() in ("", "---") or _SIGN_OFF.fullmatch(lines[-1].strip())):
        del lines[-1]
