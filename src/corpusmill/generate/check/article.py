"""A reply as a piece of writing: its structure, language, length and voice, and then its grounding."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from corpusmill.core.text import count_han, split_sentences
from corpusmill.generate.check.grounding import CheckModel, check_grounding
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.markdown import headings, open_fence, scan

_RETELLING = re.compile(
    r"(?:客服|坐席|助手|用户|客户|顾客)(?:人员)?(?:随后|又|还|接着)?(?:说(?!明)|问(?!题)|询问|问道|回答|答道|回复说?|表示|提到|告诉)"
    r"|(?:在|根据)(?:这段|本次|上述|以上)(?:对话|聊天)"
    r"|作为(?:一个)?(?:AI|人工智能|语言模型)|^[^\w\n]{0,8}(?:客服|用户|坐席)\W{0,2}[：:]"
    r"|\bthe (?:agent|assistant|user|customer) (?:then )?(?:said|says|asked|replied|answered|explained|told)\b"
    r"|\bin th(?:is|e) (?:conversation|chat|dialogue)\b|\bas an ai\b"
    r"|^[^\w\n]{0,8}(?:agent|user|assistant|customer)\W{0,2}:",
    re.IGNORECASE | re.MULTILINE,
)
_SPEAKER = re.compile(r"[：:]$")
_STUTTER = re.compile(r"([^\W\d_].{1,40}?)\1{4}")
_WORD = re.compile(r"[A-Za-z]{2,}")
_SHORTEST, _LONGEST, _ALLOWANCE = 0.2, 1.5, 200  # shares of the source; and characters, which a short one needs
_NEEDS_SECTIONS = 300


def check_article(article: str, source: str, *, model: CheckModel = None) -> list[Problem]:
    problems = [Problem("structure", fault) for fault in _structure_faults(article)]
    if not _SHORTEST * len(source) <= len(article) <= max(_LONGEST * len(source), len(source) + _ALLOWANCE):
        problems.append(Problem("length", f"{len(article) / max(1, len(source)):.0%}"))
    return problems + check_answer(article, source, whole=True, model=model)


def check_answer(text: str, source: str, *, whole: bool = False, model: CheckModel = None) -> list[Problem]:
    """All that holds for any generated text. A text in the wrong language, or a loop, is not looked at further."""
    if _is_chinese_prose(text) != _is_chinese_prose(source) and not (_is_mixed(text) or _is_mixed(source)):
        return [Problem("language", "")]
    if loop := _loop(text, source):
        return [Problem("loop", loop[:60])]
    told = (found[0] for found in _RETELLING.finditer(text))
    problems = [Problem("retelling", words) for words in told if words not in source or _SPEAKER.search(words)][:1]
    if open_fence(text):
        problems.append(Problem("structure", "open fence"))
    return problems + check_grounding(text, source, whole=whole, model=model)


def _han_share(text: str) -> float:
    prose = "\n".join(line for line, fence in scan(text) if not fence)
    han = count_han(prose)
    return han / max(1, han + len(_WORD.findall(prose)))


def _is_chinese_prose(text: str) -> bool:
    return _han_share(text) > 0.5


def _is_mixed(text: str) -> bool:
    return 0.25 < _han_share(text) < 0.6


def _loop(text: str, source: str) -> str:
    """A phrase five times running, or a sentence three times, unless the source repeats it too."""
    for stutter in _STUTTER.finditer(text):
        if stutter[0] not in source:
            return stutter[1]
    prose = "\n".join(line for line, fence in scan(text) if not fence and not line.startswith(("#", "|")))
    sentences = Counter(sentence.strip(" \n-*.0123456789") for sentence in split_sentences(prose))
    return next((s for s, count in sentences.items() if len(s) > 9 and count >= max(3, source.count(s) + 2)), "")


def _structure_faults(article: str) -> Iterator[str]:
    import mistune

    tree: Any = mistune.create_markdown(renderer=None, plugins=["table"])(article)
    blocks = [block for block in tree if block["type"] not in ("blank_line", "thematic_break")]
    levels = [block["attrs"]["level"] if block["type"] == "heading" else 0 for block in blocks]
    if not article.startswith("# ") or levels.count(1) != 1:
        yield "not one title"
    if len(article) > _NEEDS_SECTIONS and 2 not in levels:
        yield "no sections"
    if len(headings(article)) != sum(block["type"] == "heading" for block in _walk(tree)):
        yield "heading without #"
    if any(level and 0 < following <= level for level, following in pairwise([*levels, 1])):
        yield "empty section"
    for block in _walk(tree):
        if block["type"] in ("heading", "list_item", "table_body") and not _has_text(block):
            yield "empty " + block["type"].replace("_", " ")


def _walk(blocks: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for block in blocks:
        yield block
        yield from _walk(block.get("children", []))


def _has_text(block: dict[str, Any]) -> bool:
    text = "".join(part.get("raw", "") for part in _walk([block]))
    return bool(re.sub(r"有待补充|To be added|\W", "", text) if block["type"] == "table_body" else text.strip())
