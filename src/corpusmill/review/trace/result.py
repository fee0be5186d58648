"""What `why` finds. All text in it is masked, and none is escaped: that is the renderer's job."""

from typing import Any, Literal

from msgspec import Struct, field

Outcome = Literal["kept", "partly", "dropped", "skipped", "not built"]


class Verdict(Struct):
    """Why one record, or one passage of it, went no further."""

    id: str
    source: str
    reason: str
    detail: dict[str, Any]
    remedy: str  # what would change it
    text: str = ""  # the record's opening


class Step(Struct):
    """What one stage did. `drops` holds a few examples of each of the `reasons`."""

    stage: str
    outcome: Outcome
    unit: str
    kept: int = 0
    reasons: dict[str, int] = field(default_factory=dict)
    facts: list[str] = field(default_factory=list)
    drops: list[Verdict] = field(default_factory=list)


class Origin(Struct, omit_defaults=True):
    """Where in which file. `lines` and `pages` are the first and the last, counted from 1."""

    file: str
    member: str = ""
    key: str = ""
    url: str = ""
    lines: tuple[int, int] | None = None
    pages: tuple[int, int] | None = None
    headings: list[str] = field(default_factory=list)


class Trail(Struct):
    """The way of one document, or of the part of it that was asked about. A summary of many has no id."""

    subject: str  # such as "qa sample"
    id: str
    text: str
    origin: Origin | None
    result: str
    steps: list[Step]


class Match(Struct):
    id: str
    source: str
    text: str
    result: str


class Answer(Struct):
    version: str
    found_as: Literal["file", "id", "text"]
    records: int  # how many documents, or unreadable files and lines, were found
    trails: list[Trail]
    matches: list[Match]  # the first of them, where there are too many for a trail each
    notes: list[str]
