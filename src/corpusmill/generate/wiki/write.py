"""Drafts rewritten by a model. A part that fails its check twice keeps the source's own sentences."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from corpusmill.core import Block, Record
from corpusmill.generate.check import check_article
from corpusmill.generate.llm.writer import Outcome, Task, Writer
from corpusmill.generate.markdown import inert, map_prose
from corpusmill.generate.wiki.pages import Draft, draft_page, take_title
from corpusmill.generate.wiki.parts import join_parts, part_text, split_parts
from corpusmill.generate.wording import WORDING, language_of


class Written(NamedTuple):
    draft: Draft
    failures: list[dict[str, Any]]  # rows of failed.jsonl


def _parts(draft: Draft, part_chars: int) -> tuple[str, list[list[Block]]]:
    title, blocks = take_title(draft.record())
    return title or draft.topic, split_parts(blocks, part_chars)


def tasks_for(draft: Draft, part_chars: int, redo: int = 0) -> list[Task]:
    title, parts = _parts(draft, part_chars)
    language = language_of(draft.page.input, draft.page.metadata)
    sources = (part_text(title, blocks) for blocks in parts)
    return [Task("wiki", language, source, partial(check_article, source=source), redo) for source in sources]


def write_articles(drafts: Sequence[Draft], writer: Writer, part_chars: int, redo: int = 0) -> list[Written]:
    tasks = [tasks_for(draft, part_chars, redo) for draft in drafts]
    outcomes = iter(writer.write([task for own in tasks for task in own]))
    return [
        _assemble(draft, list(islice(outcomes, len(own))), part_chars) for draft, own in zip(drafts, tasks, strict=True)
    ]


def _assemble(draft: Draft, outcomes: list[Outcome], part_chars: int) -> Written:
    page = draft.page
    failures = [
        {
            "id": page.id,
            "source": page.metadata["source"],
            "part": number,
            "reasons": sorted({problem.reason for problem in outcome.problems}),
            "problems": [problem._asdict() for problem in outcome.problems],
        }
        for number, outcome in enumerate(outcomes, 1)
        if outcome.problems
    ]
    if len(failures) == len(outcomes):
        return Written(replace(draft, page=replace(page, metadata=page.metadata | {"method": "fallback"})), failures)
    articles = [
        map_prose(outcome.text, inert) or _own_sentences(draft, blocks)
        for outcome, blocks in zip(outcomes, _parts(draft, part_chars)[1], strict=True)
    ]
    words = WORDING[language_of(page.input, page.metadata)]
    article = join_parts(page.metadata["title"], list(filter(None, articles)), words)
    return Written(draft.with_article(article, "fallback" if failures else "model"), failures)


def _own_sentences(draft: Draft, blocks: list[Block]) -> str:
    part = draft_page(Record.from_blocks(draft.page.id, blocks, draft.page.metadata))
    return part.page.article if part else ""
