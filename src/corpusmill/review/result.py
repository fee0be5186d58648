"""What `diff` finds. All text in it is masked, and none is escaped: that is the renderer's job."""

from typing import Any, Literal

from msgspec import Struct, field

Change = Literal["added", "removed", "changed", "moved", "dropped", "undropped"]
FactorKind = Literal[
    "file_added", "file_edited", "file_removed", "file_moved", "param", "input", "code", "build", "unknown"
]
Via = Literal["", "duplicate", "paragraph", "reference", "mix"]


class Counts(Struct, kw_only=True):
    """The first four count rows of a stage's output. The last two count rows that its ledger gained and lost."""

    added: int = 0
    removed: int = 0
    changed: int = 0
    moved: int = 0
    dropped: int = 0
    undropped: int = 0

    def count(self, change: Change) -> None:
        setattr(self, change, getattr(self, change) + 1)

    @property
    def rows(self) -> int:
        return self.added + self.removed + self.changed + self.moved

    @property
    def total(self) -> int:
        return self.rows + self.dropped + self.undropped


class Factor(Struct, frozen=True):
    """One thing that differs between the two builds. Only a param has `old` and `new`; None stands for unset."""

    kind: FactorKind
    name: str = ""  # a param's dotted name, an input's path, or a stage
    old: Any = None
    new: Any = None

    def __hash__(self) -> int:
        return hash((self.kind, self.name))


class Segment(Struct):
    """A run of words. `gap` stands for unchanged text that is left out."""

    op: Literal["same", "removed", "added", "gap"]
    text: str


class Example(Struct, omit_defaults=True):
    stage: str
    change: Change
    id: str
    source: str
    old_source: str = ""  # of a moved record
    text: str = ""  # the record's opening
    words: list[Segment] = field(default_factory=list)  # of a changed text
    fields: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # changed metadata, old and new
    rule: str = ""
    detail: dict[str, Any] = field(default_factory=dict)  # of the ledger row


class StageCause(Counts, kw_only=True):
    """One cause's share of one stage."""

    kind: str  # `via`, or else the kind of the first factor
    text: str
    factors: list[Factor]
    rule: str = ""  # the ledger reason that dropped, or used to drop, these records or what they are made from
    sources: dict[str, int] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)


class StageDiff(Counts, kw_only=True):
    unit: str  # what a row is: "documents", "chunks", ...
    before: int | None = None  # rows in all, where the version's metrics are at hand
    after: int | None = None
    sources: dict[str, Counts] = field(default_factory=dict)
    causes: list[StageCause] = field(default_factory=list)


class RuleDrops(Struct):
    """Records that one rule newly drops."""

    stage: str
    rule: str
    count: int = 0
    sources: dict[str, int] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)


class Story(Struct):
    """One cause, followed down the pipeline. Its sources and examples are from the first stage that it touched."""

    kind: str
    text: str
    factors: list[Factor]
    stages: dict[str, Counts] = field(default_factory=dict)
    sources: dict[str, int] = field(default_factory=dict)
    rules: list[RuleDrops] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)

    @property
    def is_side_effect(self) -> bool:
        """Whether it took several changes together, or came by way of other records."""
        is_to_files = all(factor.kind in ("file_edited", "file_moved") for factor in self.factors)
        return (len(self.factors) > 1 and not is_to_files) or self.kind != self.factors[0].kind


class Diff(Struct):
    old: str
    new: str
    stages: dict[str, StageDiff]
    causes: list[Story]
    without_effect: list[Factor]  # params, inputs and code that differ, and changed no record
    notes: list[str]
