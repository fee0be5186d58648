"""Questions and answers from a document's own headings, numbered articles and FAQ paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from corpusmill.core import Block, Record, id_fraction, render_markdown
from corpusmill.generate.dialogue import is_question, leans
from corpusmill.generate.wording import WORDING, language_of
from corpusmill.generate.words import content_words

_ARTICLE = re.compile(
    r"(第[\d一二三四五六七八九十百千零〇]{1,8}条(?:之[一二三四五六七八九十]+)?|Article \d+)(?:[.:：]?\s+|$)"
)
_ASKED = re.compile(r"(?:问题?|Q|Question) ?\d{0,3} ?[：:.、]\s*")
_ANSWERED = re.compile(r"(?:^|(?<=[？?\n]))\s*(?:回?答案?|A|Answer) ?\d{0,3} ?[：:]\s*")
_NUMBERING = re.compile(
    r"^(?:第.{1,6}?[章节编部]分?\s*|[一二三四五六七八九十]+、|[（(][一二三四五六七八九十\d]+[）)]|\d+(?:\.\d+)*[.、)]\s*(?!\d)|\d+(?:\.\d+)+\s+)"
)
_NO_MATTER = re.compile(
    r"目录|另请参阅|参见|参考(?:资料|文献|链接)?|相关(?:文档|链接|资源)|更多.{0,4}|探索更多|下一步|致谢|语法图|附则|(?:法律|版权|免责)声明"
    r"|(?:table of )?contents|see also|references|further reading|acknowledge?ments|what's next",
    re.IGNORECASE,
)
_POINTS_OUTSIDE = re.compile(
    r"[上下如见]图|如上|上文|前文|上一[节章]|上面的|^(?:上述|以上|前款|前条)"
    r"|[Ff]igure \d|Listing \d|示例 \d+-\d"
    r"|as (?:shown |described |mentioned )?(?:above|earlier)|previous (?:section|chapter)"
)
_SHORTEST_ANSWER = 30


@dataclass(slots=True)
class _Section:
    chunk: Record
    path: list[str]
    blocks: list[Block] = field(default_factory=list)
    whole: bool = True


def section_pairs(chunks: Sequence[Record]) -> Iterator[tuple[Record, str, str]]:
    """Chunk, question and answer for each section of one document that lies whole in one chunk."""
    for section in _sections(chunks):
        if section.whole and section.path and section.blocks and (question := _question(section)):
            answer = render_markdown(section.blocks)
            if _is_answer(section, answer):
                yield section.chunk, question, answer


def _sections(chunks: Sequence[Record]) -> list[_Section]:
    sections: list[_Section] = []
    for chunk in chunks:
        outer = list(chunk.metadata.get("headings", ()))
        inner: dict[int, str] = {}
        for place, block in enumerate(chunk.blocks()):
            if block.kind == "heading":
                inner = {level: text for level, text in inner.items() if level < block.level}
                if block.text in outer and not inner:
                    outer = outer[: outer.index(block.text)]
                inner[block.level] = block.text
                path = [*outer, *inner.values()]
                if sections and sections[-1].path == path[:-1]:  # what came before only introduced its subsections
                    sections[-1].whole = False
                sections.append(_Section(chunk, path))
            elif opened := _opened_by(block, chunk):
                sections.append(opened)
            elif place:
                sections[-1].blocks.append(_without_answer_mark(block) if not sections[-1].blocks else block)
            else:  # the chunk opens in the middle of a section, so neither half is the whole answer
                if sections:
                    sections[-1].whole = False
                sections.append(_Section(chunk, [], whole=False))
    return sections


def _opened_by(block: Block, chunk: Record) -> _Section | None:
    """The section that a paragraph opens, if it is a numbered article or a marked question."""
    if block.kind != "paragraph":
        return None
    if article := _ARTICLE.match(block.text):
        heading, rest = article[1], block.text[article.end() :]
    elif asked := _ASKED.match(block.text):
        heading, *answer = _ANSWERED.split(block.text[asked.end() :], maxsplit=1)
        heading, rest = heading.strip(), "".join(answer)
    else:
        return None
    return _Section(chunk, [heading], [replace(block, text=rest)] if rest else [])


def _without_answer_mark(block: Block) -> Block:
    mark = _ANSWERED.match(block.text) if block.kind == "paragraph" else None
    return replace(block, text=block.text[mark.end() :]) if mark else block


def _question(section: _Section) -> str:
    metadata = section.chunk.metadata
    title, heading = str(metadata.get("title", "")).strip("《》"), section.path[-1]
    words = WORDING[language_of(section.chunk.text, metadata)]
    names = [_NUMBERING.sub("", _ASKED.sub("", name, count=1)).strip() for name in section.path if name != title]
    if names and is_question(names[-1]) and names[-1].endswith(("？", "?")) and not leans(names[-1]):
        has_subject = len(content_words(names[-1])) > 2  # "如何安装？" has none
        return names[-1] if has_subject or not title else words.in_document.format(title=title, section=names[-1])
    if not title or heading == title or not names[-1] or _NO_MATTER.fullmatch(names[-1]):
        return ""
    if article := _ARTICLE.match(heading):
        forms, name = words.about_article, article[1]
    else:
        forms, name = words.about_section, " / ".join(filter(None, names[-2:]))
    return forms[int(id_fraction(title, name) * len(forms))].format(title=title, section=name)


def _is_answer(section: _Section, answer: str) -> bool:
    """Prose that is complete, and that needs no figure or earlier section."""
    prose = sum(len(block.text) for block in section.blocks if block.kind in ("paragraph", "item"))
    shortest = 2 if is_question(section.path[-1]) else _SHORTEST_ANSWER
    return prose >= shortest and not answer.endswith(("：", ":")) and not _POINTS_OUTSIDE.search(answer)
