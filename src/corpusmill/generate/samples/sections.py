"""Questions and answers from a document's own headings, numbered articles and FAQ paragraphs."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct, field
from msgspec.structs import replace

from corpusmill.core import Block, Record, id_fraction
from corpusmill.core.sources import file_stem
from corpusmill.core.text import has_han
from corpusmill.core.versions import stated_date
from corpusmill.generate.dialogue import is_question, leans
from corpusmill.generate.samples.answers import NO_MATTER, answer_from, stands_alone
from corpusmill.generate.samples.faq import FAQ_TITLE, is_lone_question, table_pairs
from corpusmill.generate.samples.params import SamplesParams
from corpusmill.generate.wording import WORDING, language_of
from corpusmill.generate.words import content_words

_ARTICLE = re.compile(
    r"(第[\d一二三四五六七八九十百千零〇]{1,8}条(?:之[一二三四五六七八九十]+)?|Article \d+)(?:[.:：]?\s+|$)"
)
_ASKED = re.compile(r"(?:问题?|Q|Question) ?\d{0,3} ?[：:.、]\s*")
_ANSWERED = re.compile(r"(?:^|(?<=[？?\n]))\s*(?:回?答案?|A|Answer) ?\d{0,3} ?[：:]\s*")
_OPENINGS = ("第", "Article", "问", "Q")  # of `_ARTICLE` and `_ASKED`
_NUMBERING = re.compile(
    r"(?:第.{1,6}?[章节编部]分?\s*|[一二三四五六七八九十]+、|[（(][一二三四五六七八九十\d]+[）)]|\d+(?:\.\d+)*[.、)]\s*(?!\d)"
    r"|\d+(?:\.\d+)+\s+|\d\d? (?![年月日个天种位倍分秒小元台条])(?=[^\x00-\x7f]|[A-Z][a-z]))"
)
_SHORTEST_ANSWER = 30


class _Section(Struct, gc=False):
    chunk: Record
    path: list[str]
    blocks: list[Block] = field(default_factory=list)
    whole: bool = True
    level: int = 0
    is_marked: bool = False  # as a question, by 问： or by its column


class _Heading(Struct, gc=False):
    name: str  # without its number, its mark, or the colon that led to its text
    is_marked: bool
    is_question: bool
    has_matter: bool
    article: str


class _Document:
    """What a question needs to know of the whole document. Few need its year, or whether it is a FAQ."""

    def __init__(self, first: Record, sections: list[_Section]) -> None:
        self._first, self._sections = first, sections
        self.title = _title(first, sections)
        self.cited = _cited(self.title)  # as it stands in a question

    @cached_property
    def year(self) -> int:
        """An article's number means another rule in another edition."""
        return stated_date(self._first) // 10_000

    @cached_property
    def is_faq(self) -> bool:
        headings = [section.path[-1] for section in self._sections if section.path and section.blocks]
        return bool(FAQ_TITLE.search(self.title)) or 2 * sum(map(is_question, headings)) >= len(headings)


def section_pairs(
    chunks: Sequence[Record], blocks: Sequence[list[Block]], params: SamplesParams
) -> Iterator[tuple[Record, str, str]]:
    """Chunk, question and answer, for each section that lies whole in one chunk of a grade that gives pairs.

    `blocks` are those of each chunk.
    """
    sections, document = _sections(chunks, blocks), None
    for section in sections:
        if not (section.whole and section.blocks):
            continue
        document = document or _Document(chunks[0], sections)
        heading, grade = _read_heading(section.path[-1]), section.chunk.metadata["grade"]
        # Outside a FAQ, an author's question only leads in.
        is_asked = section.is_marked or heading.is_marked or (heading.is_question and document.is_faq)
        is_wanted = grade in params.qa_grades or (is_asked and grade in params.faq_grades)
        if is_wanted and (question := _question(section, heading, document, is_asked)):
            least_chars = 2 if section.is_marked or heading.is_question else _SHORTEST_ANSWER
            if (answer := answer_from(section.blocks, least_chars)) is not None and stands_alone(answer):
                yield section.chunk, question, answer


def _title(chunk: Record, sections: list[_Section]) -> str:
    """What a question calls the document. A late h1 is no title, and a file's name is one only if it is words."""
    title, names = str(chunk.metadata.get("title", "")), [s.path[-1] for s in sections if s.level]
    if title in names[1:] and title != names[0]:
        title = ""
    if title or "key" in chunk.metadata:
        return title
    stem = file_stem(chunk.metadata.get("member") or chunk.source)
    return stem if has_han(stem) else ""


@lru_cache(16)
def _is_named_faq(title: str, source: str) -> bool:
    return FAQ_TITLE.search(f"{title} {file_stem(source)}") is not None


def _cited(title: str) -> str:
    cited = title[1:-1] if title.startswith("《") and title.find("》") == len(title) - 1 else title
    return cited.replace("《", "〈").replace("》", "〉").rstrip("：: ")


def _sections(chunks: Sequence[Record], blocks: Sequence[list[Block]]) -> list[_Section]:
    sections: list[_Section] = []
    above: list[Block] = []
    rows: list[_Section] = []
    title = chunks[0].metadata.get("title", "")
    for chunk, own in zip(chunks, blocks, strict=True):
        if above:  # the chunk before this one may have been dropped, with headings of its own
            headings = chunk.metadata.get("headings", ())
            above = [heading for heading in above if heading.text in headings]
        in_faq = ("？" in chunk.text or "?" in chunk.text) and _is_named_faq(str(title), chunks[0].source)
        section = None
        for block in own:
            kind = block.kind
            if kind == "table":
                pairs = table_pairs(block)
                rows += (_Section(chunk, [asked], [Block("paragraph", told)], is_marked=True) for asked, told in pairs)
            if kind == "heading":
                while above and above[-1].level >= block.level:
                    above.pop()
                above.append(block)
                if sections and 0 < sections[-1].level < block.level:  # that only introduced its subsections
                    sections[-1].whole = False
                section = _Section(chunk, [heading.text for heading in above], [], True, block.level)
            elif kind == "paragraph" and block.text.startswith(_OPENINGS) and (opened := _opened_by(block, chunk)):
                section = opened
            elif in_faq and is_lone_question(block) and not (sections and _is_under_question(sections[-1])):
                section = _Section(chunk, [block.text])
            elif section:
                section.blocks.append(block if section.blocks else _without_answer_mark(block))
                continue
            else:  # the chunk opens in the middle of a section, so neither half is the whole answer
                if sections:
                    sections[-1].whole = False
                section = _Section(chunk, [], [], False)
            sections.append(section)
    return sections + rows


def _is_under_question(section: _Section) -> bool:
    """Where headings or marks set the questions apart, any other question is part of an answer."""
    return section.is_marked or (bool(section.level) and is_question(section.path[-1]))


def _opened_by(block: Block, chunk: Record) -> _Section | None:
    """The section that a paragraph opens, if it is a numbered article or a marked question."""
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


@lru_cache(4096)  # a heading is looked at for each section below it, and articles' numbers recur
def _read_heading(text: str) -> _Heading:
    mark, article = _ASKED.match(text), _ARTICLE.match(text)
    name = text[mark.end() :] if mark else text
    name = (name[number.end() :] if (number := _NUMBERING.match(name)) else name).strip().rstrip("：: ")
    has_matter = bool(name) and not NO_MATTER.fullmatch(name)
    return _Heading(name, bool(mark), is_question(name), has_matter, article[1] if article else "")


def _question(section: _Section, heading: _Heading, document: _Document, is_asked: bool) -> str:
    title, metadata, name = document.title, section.chunk.metadata, heading.name
    words = WORDING[language_of(section.chunk.text, metadata)]
    outer = (title, metadata.get("title"))
    is_title = section.path[-1] in outer
    if is_asked or (name.endswith(("？", "?")) and any(text not in outer for text in section.path) and not leans(name)):
        if not name or leans(name):
            return ""
        # "如何安装？" has no subject; and outside a FAQ, an author asks "Why not add a lint?" about the matter in hand.
        is_faq = document.is_faq
        if (is_faq or not section.level) and (not title or len(content_words(name)) > (2 if is_faq else 4)):
            return name
        if is_title:  # a page of one question, under that question
            return name if len(content_words(name)) > 1 else ""
        return words.in_document.format(title=document.cited, section=name) if title else ""
    if not title or is_title or not heading.has_matter:
        return ""
    if heading.article:
        forms, name = words.about_article, heading.article
        edition = words.edition.format(document.year) if document.year else ""
    else:
        parent = _parent(section.path, outer)
        forms, edition = words.about_section, ""
        name = (words.section if parent in name else words.subsection).format(parent, name)
    form = forms[int(id_fraction(title, name) * len(forms))]
    return form.format(title=document.cited, section=name, edition=edition)


def _parent(path: list[str], titles: tuple[object, ...]) -> str:
    for text in reversed(path[:-1]):
        if text not in titles:
            return _read_heading(text).name
    return ""
