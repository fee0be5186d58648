"""Stack Exchange's Posts.xml: one document for each question, with its answers."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from html import escape

from corpusmill.core.text import has_han
from corpusmill.readers.base import Raw, Refusal, UnreadableError
from corpusmill.readers.xml_stream import XmlStream

Post = dict[str, str]

_QUESTION, _ANSWER = "1", "2"
_TAG = re.compile(r"[^<>|]+")  # older dumps write <a><b>, and newer ones |a|b|
_NUMBER = re.compile(r"-?\d{1,18}")
_ORPHANS = "SELECT line FROM answers WHERE parent NOT IN (SELECT id FROM questions) ORDER BY rowid"


def read_questions(dump: XmlStream) -> Iterator[Raw | Refusal]:
    """An answer can come years of rows after its question, so the rows wait in a temporary database on disk."""
    with closing(sqlite3.connect("")) as posts:
        posts.execute("CREATE TABLE questions (id TEXT, line INTEGER, post TEXT)")
        posts.execute("CREATE TABLE answers (parent TEXT, line INTEGER, post TEXT)")
        try:
            yield from _store(dump, posts)
        except UnreadableError as error:  # the rows before the fault are still good
            yield error.refusal
        posts.execute("CREATE INDEX by_parent ON answers (parent)")
        for question, line, post in posts.execute("SELECT * FROM questions ORDER BY rowid"):
            answers = posts.execute("SELECT post FROM answers WHERE parent = ? ORDER BY rowid", (question,))
            yield _thread(json.loads(post), [json.loads(answer) for (answer,) in answers], line)
        for (line,) in posts.execute(_ORPHANS):
            yield Refusal("no_question", "an answer whose question is not in the file, skipped", line=line)


def _store(dump: XmlStream, posts: sqlite3.Connection) -> Iterator[Refusal]:
    line = 0
    for line, row in dump.elements("row"):
        kind, post = row.get("PostTypeId"), json.dumps(row.attrib, ensure_ascii=False)
        if kind == _QUESTION:
            posts.execute("INSERT INTO questions VALUES (?, ?, ?)", (row.get("Id", ""), line, post))
        elif kind == _ANSWER:
            posts.execute("INSERT INTO answers VALUES (?, ?, ?)", (row.get("ParentId", ""), line, post))
        else:
            yield Refusal("not_an_article", "neither a question nor an answer, skipped", line=line)
    if not line:
        raise UnreadableError("unsupported", "it has no <row> as Stack Exchange's Posts.xml does: export it as JSONL")


def _score(post: Post) -> int:
    return int(post["Score"]) if _NUMBER.fullmatch(post.get("Score", "")) else 0


def _thread(question: Post, answers: list[Post], line: int) -> Raw:
    """The accepted answer comes first, then the others by score."""
    accepted, title = question.get("AcceptedAnswerId", ""), question.get("Title", "")
    answers.sort(key=lambda answer: (answer.get("Id") != accepted, -_score(answer)))
    word = "回答" if has_han(title) else "Answer"
    sections = [f"<h1>{escape(title)}</h1><div>{question.get('Body', '')}</div>"]
    sections += (f"<h2>{word} {n}</h2><div>{answer.get('Body', '')}</div>" for n, answer in enumerate(answers, 1))
    fields = {
        "score": _score(question),
        "answer_scores": [_score(answer) for answer in answers],
        "accepted": bool(answers) and answers[0].get("Id") == accepted,
        "tags": _TAG.findall(question.get("Tags", "")),
        "license": question.get("ContentLicense", ""),
    }
    markup = "".join(sections)
    return Raw(markup=markup, syntax="html_fragment", title=title, fields=fields, key=question.get("Id", ""), line=line)
