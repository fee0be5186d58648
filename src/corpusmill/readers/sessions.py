"""Exports with one row a message, grouped into dialogues."""

import json
import re
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from corpusmill.readers.base import Raw
from corpusmill.readers.fields import Fields, Names
from corpusmill.readers.messages import SPEAKER_FIELDS, message_turns

SESSION_FIELDS = (
    *("session_id", "conversation_id", "dialogue_id", "dialog_id", "chat_id", "session", "ticket_id"),
    *("会话ID", "会话编号", "会话号", "对话ID", "对话编号", "工单号", "工单编号"),
)
_ORDER_FIELDS = ("turn", "turn_id", "timestamp", "time", "created_at", "轮次", "时间", "发送时间", "消息时间")
# A number, or a time that starts with its year: in other spellings the order is a guess.
_SORTABLE = re.compile(r"\d{1,20}|\d{4}[-/年]\d\d?[-/月]\d\d?日?(?:[ T]\d\d?:\d\d(?::\d\d)?Z?)?")
_IN_ORDER = "SELECT min(rowid) OVER (PARTITION BY session) AS first, session, line, row FROM said ORDER BY first, rowid"


class Sessions:
    """Sessions interleave in an export that is sorted by time, so rows wait in a database that spills to disk."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE said (session, line, row)")

    def add(self, line: int, fields: Fields, text_fields: Names) -> None:
        session = json.dumps(fields.take_text(SESSION_FIELDS))
        row = json.dumps([fields.take_text(SPEAKER_FIELDS), fields.take_text(text_fields), fields.rest])
        self._database.execute("INSERT INTO said VALUES (?, ?, ?)", (session, line, row))

    def dialogues(self) -> Iterator[Raw]:
        for session, group in groupby(self._database.execute(_IN_ORDER), itemgetter(1)):
            stored = list(group)
            rows = _by_time([json.loads(row) for *_, row in stored])
            turns = message_turns([(speaker, text) for speaker, text, _ in rows])
            yield Raw(turns, fields=_merged([rest for *_, rest in rows]), key=json.loads(session), line=stored[0][2])

    def close(self) -> None:
        self._database.close()


def _by_time(rows: list[Any]) -> list[Any]:
    times = [Fields(rest).take_text(_ORDER_FIELDS) for *_, rest in rows]
    if not all(map(_SORTABLE.fullmatch, times)):
        return rows
    numbers = [list(map(int, re.findall(r"\d+", time))) for time in times]
    return [row for _, row in sorted(zip(numbers, rows, strict=True), key=itemgetter(0))]


def _merged(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """A column's value if all messages share it, and else the list of its values."""
    columns: dict[str, list[Any]] = {}
    for row in rows:
        for name, value in row.items():
            columns.setdefault(name, []).append(value)
    return {name: values[0] if values.count(values[0]) == len(values) else values for name, values in columns.items()}
