"""Questions and answers from a document's own headings, numbered articles and FAQ paragraphs."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from corpusmill.core import Block, Record, id_fraction, render_markdown
from corpusmill.core.text import has_han
from corpusmill.core.versions import stated_date
from corpusmill.generate.cues import CuedPattern
from corpusmill.generate.dialogue import is_question, leans
from corpusmill.generate.samples.faq import FAQ_TITLE, is_lone_question, table_pairs
from corpusmill.generate.samples.params import SamplesParams
from corpusmill.generate.wording import WORDING, language_of
from corpusmill.generate.words import content_words

_ARTICLE = re.compile(
    r"(第[\d一二三四五六七八九十百千零〇]{1,8}条(?:之[一二三四五六七八九十]+)?|Article \d+)(?:[.:：]?\s+|$)"
)
_ASKED = re.compile(r"(?:问题?|Q|Question) ?\d{0,3} ?[：:.、]\s*")
_ANSWERED = re.compile(r"(?:^|(?<=[？?\n]))\s*(?:回?答案?|A|Answer) ?\d{0,3} ?[：:]\s*")
_NUMBERING = re.compile(
    r"^(?:第.{1,6}?[章节编部]分?\s*|[一二三四五六七八九十]+、|[（(][一二三四五六七八九十\d]+[）)]|\d+(?:\.\d+)*[.、)]\s*(?!\d)"
    r"|\d+(?:\.\d+)+\s+|\d\d? (?![年月日个天种位倍分秒小元台条])(?=[^\x00-\x7f]|[A-Z][a-z]))"
)
_NO_MATTER = re.compile(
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
_SHORTEST_ANSWER = 30


class _Section(Struct):
    chunk: Record
    path: list[str]
    blocks: list[Block] = field(default_factory=list)
    whole: bool = True
    level: int = 0
    is_marked: bool = False  # as a question, by 问： or by its column


class _Document(NamedTuple):
    title: str
    cited: str  # the title as it stands in a question
    year: int  # an article's number means another rule in another edition
    is_faq: bool


def section_pairs(chunks: Sequence[Record], params: SamplesParams) -> Iterator[tuple[Record, str, str]]:
    """Chunk, question and answer, for each section that lies whole in one chunk of a grade that gives pairs."""
    sections = _sections(chunks)
    title = _title(chunks[0], sections)
    answered = [section for section in sections if section.path and section.blocks]
    is_faq = bool(FAQ_TITLE.search(title)) or 2 * sum(is_question(s.path[-1]) for s in answered) >= len(answered)
    document = _Document(title, _cited(title), stated_date(chunks[0]) // 10_000, is_faq)
    for section in answered:
        if len(section.blocks) > 1 and _HATNOTE.match(section.blocks[0].text):
            del section.blocks[0]
        if not section.whole:
            continue
        is_asked = _is_asked(section, is_faq=is_faq)
        grade = section.chunk.metadata["grade"]
        is_wanted = grade in params.qa_grades or (is_asked and grade in params.faq_grades)
        if is_wanted and (question := _question(section, document, is_asked=is_asked)):
            answer = render_markdown(_without_clause_numbers(without_empty_labels(section.blocks)))
            if _is_answer(section, answer):
                yield section.chunk, question, answer


def without_empty_labels(blocks: list[Block]) -> list[Block]:
    """Without a label such as 现象： that the next one follows at once, as it does where a picture stood."""
    if not any(block.text.endswith((":", "：", "*")) for block in blocks[1:]):
        return blocks
    labels = [block.kind == "paragraph" and bool(_LABEL.fullmatch(block.text)) for block in blocks]
    return [block for place, block in enumerate(blocks) if labels[place : place + 2] != [True, True]]


def without_closing_links(blocks: list[Block]) -> list[Block]:
    """Without a last "See also" section, a last heading, or a last line that announces what is not there."""
    places = (p for p, block in enumerate(blocks) if block.kind == "heading" and _NO_MATTER.fullmatch(block.text))
    kept = blocks[: next((place for place in places if place), None)]
    while kept and (kept[-1].kind == "heading" or (kept[-1].kind != "code" and kept[-1].text.endswith(("：", ":")))):
        kept.pop()
    return kept


def _without_clause_numbers(blocks: list[Block]) -> list[Block]:
    """An answer that opens with "4.2" teaches a model to number its sentences."""
    if blocks[0].kind != "paragraph" or not _CLAUSE_NUMBER.match(blocks[0].text):
        return blocks
    numbers = ((block, block.kind == "paragraph" and _CLAUSE_NUMBER.match(block.text)) for block in blocks)
    return [replace(block, text=block.text[number.end() :]) if number else block for block, number in numbers]


def _title(chunk: Record, sections: list[_Section]) -> str:
    """What a question calls the document. A late h1 is no title, and a file's name is one only if it is words."""
    title, names = str(chunk.metadata.get("title", "")), [s.path[-1] for s in sections if s.level]
    if title in names[1:] and title != names[0]:
        title = ""
    stem = _stem(chunk.metadata.get("member") or chunk.source)
    return title or (stem if has_han(stem) and "key" not in chunk.metadata else "")


@lru_cache(16)  # the records of a file come together
def _stem(path: str) -> str:
    return PurePosixPath(path).stem


def _cited(title: str) -> str:
    cited = title[1:-1] if title.startswith("《") and title.find("》") == len(title) - 1 else title
    return cited.replace("《", "〈").replace("》", "〉").rstrip("：: ")


def _sections(chunks: Sequence[Record]) -> list[_Section]:
    sections: list[_Section] = []
    above: list[Block] = []
    rows: list[_Section] = []
    in_faq = FAQ_TITLE.search(f"{chunks[0].metadata.get('title', '')} {_stem(chunks[0].source)}")
    for chunk in chunks:
        # The chunk before this one may have been dropped, with headings of its own.
        above = [heading for heading in above if heading.text in chunk.metadata.get("headings", ())]
        for place, block in enumerate(chunk.blocks()):
            for question, answer in table_pairs(block) if block.kind == "table" else ():
                rows.append(_Section(chunk, [question], [Block("paragraph", answer)], is_marked=True))
            if block.kind == "heading":
                above = [*(heading for heading in above if heading.level < block.level), block]
                if sections and 0 < sections[-1].level < block.level:  # that only introduced its subsections
                    sections[-1].whole = False
                sections.append(_Section(chunk, [heading.text for heading in above], level=block.level))
            elif opened := _opened_by(block, chunk):
                sections.append(opened)
            elif in_faq and is_lone_question(block) and not (sections and _is_under_question(sections[-1])):
                sections.append(_Section(chunk, [block.text]))
            elif place:
                sections[-1].blocks.append(_without_answer_mark(block) if not sections[-1].blocks else block)
            else:  # the chunk opens in the middle of a section, so neither half is the whole answer
                if sections:
                    sections[-1].whole = False
                sections.append(_Section(chunk, [], whole=False))
    return sections + rows


def _is_under_question(section: _Section) -> bool:
    """Where headings or marks set the questions apart, any other question is part of an answer."""
    return section.is_marked or (bool(section.level) and is_question(section.path[-1]))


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
    return _Section(chunk, [heading], [replace(block, text=rest)] if rest else [], is_marked=not article)


def _without_answer_mark(block: Block) -> Block:
    mark = _ANSWERED.match(block.text) if block.kind == "paragraph" else None
    return replace(block, text=block.text[mark.end() :]) if mark else block


def _is_asked(section: _Section, *, is_faq: bool) -> bool:
    """Whether it is marked as a question, or is one in a FAQ. Elsewhere, an author's question only leads in."""
    is_marked = section.is_marked or _ASKED.match(section.path[-1]) is not None
    return is_marked or (is_faq and is_question(_name(section.path[-1])))


@lru_cache(1024)  # a heading is looked at for each section below it
def _name(heading: str) -> str:
    """A heading without its number, its mark, or the colon that led to its text."""
    heading = heading[mark.end() :] if (mark := _ASKED.match(heading)) else heading
    return _NUMBERING.sub("", heading).strip().rstrip("：: ")


def _question(section: _Section, document: _Document, *, is_asked: bool) -> str:
    title, cited, year, is_faq = document
    heading, words = section.path[-1], WORDING[language_of(section.chunk.text, section.chunk.metadata)]
    outer = (title, section.chunk.metadata.get("title"))
    names = [_name(name) for name in section.path if name not in outer]
    asked = _name(heading)
    if is_asked or (names and asked.endswith(("？", "?")) and not leans(asked)):
        if not asked or leans(asked):
            return ""
        # "如何安装？" has no subject; and outside a FAQ, an author asks "Why not add a lint?" about the matter in hand.
        if (is_faq or not section.level) and (len(content_words(asked)) > (2 if is_faq else 4) or not title):
            return asked
        if heading in outer:  # a page of one question, under that question
            return asked if len(content_words(asked)) > 1 else ""
        return words.in_document.format(title=cited, section=asked) if title else ""
    if not title or heading in outer or not names[-1] or _NO_MATTER.fullmatch(names[-1]):
        return ""
    if article := _ARTICLE.match(heading):
        forms, name = words.about_article, article[1]
    else:
        parent = names[-2] if len(names) > 1 and names[-2] not in names[-1] else ""
        forms, name = words.about_section, (words.subsection if parent else words.section).format(parent, names[-1])
    form = forms[int(id_fraction(title, name) * len(forms))]
    return form.format(title=cited, section=name, edition=words.edition.format(year) if year else "")


def _is_link(block: Block) -> bool:
    """Links have lost their targets, so a list of them names documents and says nothing."""
    return bool(block.links) and block.links[0].startswith(f"[{block.text}](")


def _is_answer(section: _Section, answer: str) -> bool:
    """Prose that is complete, and that needs no figure or earlier section."""
    prose = sum(
        len(block.text) for block in section.blocks if block.kind in ("paragraph", "item") and not _is_link(block)
    )
    if prose < _SHORTEST_ANSWER and not (prose >= 2 and (section.is_marked or is_question(_name(section.path[-1])))):
        return False
    elsewhere = answer.startswith(_POINTS_BACK) or _POINTS_OUTSIDE.is_in(answer) or _ONLY_REFERS.fullmatch(answer)
    return not answer.endswith(("：", ":")) and not elsewhere
