"""One record's page, and its entries in the merged wiki."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from corpusmill.core import Block, Drop, Record, Span
from corpusmill.core.markers import MASK
from corpusmill.core.sources import file_stem
from corpusmill.core.text import HAN, has_han, split_sentences
from corpusmill.generate.dialogue import has_sides, leans, without_idle_turns
from corpusmill.generate.markdown import as_label, keep_lines, split_title
from corpusmill.generate.wiki.arrange import Section, log_body, note_body, question_sections
from corpusmill.generate.wiki.params import WikiParams
from corpusmill.generate.wiki.titles import page_title
from corpusmill.generate.wording import WORDING, Wording, language_of
from corpusmill.generate.words import content_words, keywords

_TOPIC_FIELDS = ("topic", "category", "subject", "主题", "分类", "类别")
_NAME_JOINT = f"(?<=[{HAN}])[-_](?=[{HAN}])"  # slow to compile, and seldom needed
_TITLE_CHARS = 40


class Page(Struct):
    """A row of data/wiki/generated."""

    id: str
    input: str
    article: str
    metadata: dict[str, Any]


class Entry(Struct):
    """A piece of the merged wiki. Entries with the same `key` ask the same question."""

    key: str
    title: str
    body: str
    keywords: list[str] = field(default_factory=list)


class Draft(Struct):
    page: Page
    entries: list[Entry]
    topic: str
    spans: list[Span]
    own_title: str

    def record(self) -> Record:
        return Record(self.page.id, self.page.input, self.page.metadata | {"title": self.own_title}, self.spans)

    def with_article(self, article: str, method: str) -> "Draft":
        """Such an article can't be cut into threads, so it shares an entry only if it answers a single question."""
        article = keep_lines(article)
        title, body = split_title(article)
        title = title or self.page.metadata["title"]
        page = replace(self.page, article=article, metadata=self.page.metadata | {"title": title, "method": method})
        key = self.entries[0].key if len(self.entries) == 1 else page.id
        return replace(self, page=page, entries=[Entry(key, title, body, self.entries[0].keywords)])


class Drafts(Struct):
    """What one shard gives with no model."""

    drafts: list[Draft] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)
    skipped: int = 0


def draft_pages(records: list[Record], params: WikiParams) -> Drafts:
    made, chooses = Drafts(), cache(params.chooses)  # many records share a source
    for record in records:
        if not chooses(record.source, record.metadata.get("kind")):
            made.skipped += 1
        elif draft := draft_page(record):
            made.drafts.append(draft)
        else:
            made.drops.append(Drop(record.id, record.source, "no_content", {"message": "only small talk or a title"}))
    return made


def draft_page(record: Record) -> Draft | None:
    language = language_of(record.text, record.metadata)
    words, topic = WORDING[language], _topic(record.metadata)
    title, blocks = take_title(record)
    own_title = str(record.metadata.get("title", ""))
    if _is_interview(blocks):
        sections = question_sections(blocks, words)
        entries = [_question_entry(section, record.id) for section in sections]
        title, body = _questions_page(title or topic, sections, words)
    else:
        if record.metadata.get("kind") == "dialogue":
            blocks = without_idle_turns(blocks)
        body = (log_body(blocks, words) if record.metadata.get("kind") == "log" else "") or note_body(blocks, words)
        body = keep_lines(body)
        title = as_label(title or _stand_in_title(record, blocks))
        entries = [Entry(record.id, title, body)]
    if not body:
        return None
    kind = record.metadata.get("kind", "article")
    metadata = {"source": record.source, "document": record.id, "title": title, "kind": kind, "method": "source"}
    metadata["language"] = record.metadata.get("language", language)
    return Draft(
        Page(record.id, record.text, f"# {title}\n\n{body}", metadata), entries, topic, record.spans, own_title
    )


def _is_interview(blocks: Sequence[Block]) -> bool:
    """Whether one side asks and the other answers. A meeting, or a talk between equals, is kept as it was said."""
    turns = [block for block in blocks if block.kind == "turn"]
    return has_sides(turns) and 2 * sum(len(turn.text) for turn in turns) > sum(
        len(b.text) for b in blocks if b.kind == "paragraph"
    )


def _topic(metadata: dict[str, Any]) -> str:
    fields = {str(name).lower(): value for name, value in metadata.get("fields", {}).items()}
    values = (fields.get(name) for name in _TOPIC_FIELDS)
    return next((as_label(value) for value in values if isinstance(value, str) and value.strip()), "")


def take_title(record: Record) -> tuple[str, list[Block]]:
    """The record's title, and its blocks without the line that gave it."""
    blocks, title = record.blocks(), str(record.metadata.get("title", ""))
    if not blocks:
        return title, blocks
    first, *rest = blocks
    if first.kind == "heading":
        is_title = first.text == title or all(b.level > first.level for b in rest if b.kind == "heading")
    else:
        is_line = first.kind == "paragraph" and len(first.text) <= _TITLE_CHARS and first.text[-1].isalnum()
        is_title = is_line and bool(rest) and not any(mark in first.text for mark in "：:\n")
    return (first.text, rest) if is_title else (title, blocks)


def _stand_in_title(record: Record, blocks: Sequence[Block]) -> str:
    """A file's name; but the records of one file share that, so they take their opening words."""
    if record.metadata.get("format") in ("jsonl", "json", "csv", "tsv", "xlsx", "parquet") and blocks:
        opening = split_sentences(blocks[0].text)[0].strip().rstrip("。.")
        return opening if len(opening) <= _TITLE_CHARS else opening[:_TITLE_CHARS] + "…"
    name = file_stem(record.metadata.get("member") or record.source)
    if MASK.search(name):
        return name
    return (re.sub(_NAME_JOINT, "：", name, count=1) if has_han(name) else name).replace("_", " ")


def _question_entry(section: Section, record_id: str) -> Entry:
    question, heading, body = section
    meaning = content_words(question)
    # Two people who ask "how do I return this?" need not mean the same thing.
    key = " ".join(meaning) if meaning and not leans(question) else record_id + question
    return Entry(key, heading, body, sorted(keywords(question), key=lambda word: word not in heading))


def _questions_page(title: str, sections: list[Section], words: Wording) -> tuple[str, str]:
    if not sections:
        return title, ""
    if title.rstrip("。.") in ("", sections[0].question.rstrip("。.")):
        title = page_title([section.question for section in sections], words) or sections[0].heading
    if len(sections) == 1 and as_label(title) == sections[0].heading:
        return sections[0].heading, f"## {words.answer}\n\n{sections[0].body}"
    return as_label(title), "\n\n".join(f"## {section.heading}\n\n{section.body}" for section in sections)


def page_text(page: Page) -> str:
    """The article, then where it came from and how it was made."""
    words = WORDING[language_of(page.input, page.metadata)]
    origin = f"{words.source}{words.colon}{as_label(page.metadata['source'])}"
    return f"{page.article}\n\n---\n\n{origin} · {words.methods[page.metadata['method']]}\n"
