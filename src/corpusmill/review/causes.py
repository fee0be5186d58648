"""Gives each changed row its cause: that of the row it is made from, this stage's own differences, or both."""

from collections import ChainMap
from collections.abc import Collection, Mapping

from corpusmill.core import Drop
from corpusmill.review.compare import Changes, Delta, read_row
from corpusmill.review.factors import Cause, in_order
from corpusmill.review.files import FileChanges
from corpusmill.review.reach import Suspects
from corpusmill.review.result import Change, Factor
from corpusmill.review.ripples import Ripples
from corpusmill.review.version import Version
from corpusmill.review.words import differ_only_in_masks

_MOVED = Factor("file_moved")

# The fields of a row that decide what a stage makes of it. The others are only passed on.
_READS = {
    "filter": {"text", "spans", "title", "source", "fields"},
    "dedup": {"text", "spans", "title", "source", "fields", "kind"},
    "chunk": {"text", "spans", "title", "source"},
    "score": {"text", "spans", "source"},
    "wiki": {"text", "spans", "title", "source", "fields", "kind", "language"},
    "samples": {"text", "spans", "title", "headings", "language", "grade"},
    "dataset": {"text", "kind", "language", "grade", "difficulty_band", "trust_score", "domain", "domain_weight"},
}
_PASSED_ON_AS = {"stamps": "text", "quality": "quality_score", "kind": "document_kind"}
_BLIND_RULES = ("excluded_source",)  # no edit to a record can sway them
_REWRITES = ("chunk", "wiki")  # their text is their own, whereas other stages pass on the text that they get


def explain_clean(
    changes: Changes, suspects: Suspects, files: FileChanges, collecting: list[Factor], old: Version, new: Version
) -> None:
    """`collecting` holds the differences of the `collect` stage."""
    refused = [  # a whole file's ledger row has an id that none of its records has
        {drop.source: drop for drop in drops.values() if "line" not in drop.detail}
        for drops in (changes.old_drops, changes.new_drops)
    ]

    def cause(source: str, aspects: Collection[str], drop: Drop | None) -> Cause:
        kind, own = files.kind(source), suspects.of(source, {drop.reason} if drop else aspects)
        if kind is None or (files.unlisted and drop and own and kind == "file_edited"):
            factors = own + suspects.code or suspects.last_resort(source)
        elif kind == "file_edited":
            factors = [Factor(kind), *own, *(suspects.code if files.unlisted else ())]
        else:
            factors = [Factor(kind)]
        if kind and source.startswith("collected/"):
            factors += collecting
        return Cause(in_order(factors), rule=drop.reason if drop else "")

    for delta in changes.deltas:
        side, is_removed = delta.side, delta.new is None
        if delta.old and delta.change == "moved":
            edit = () if delta.old.body == side.body else _edit_in_move(delta, suspects, files)
            delta.cause = Cause(in_order((_MOVED, *edit)))
        elif delta.old and delta.new:
            only_masks = "masks" in delta.fields and (
                not suspects.of(side.source, {"text"})
                or differ_only_in_masks(read_row(old, delta.old.place).text, read_row(new, side.place).text)
            )
            delta.cause = cause(side.source, {"masks"} if only_masks else delta.fields, None)
        else:
            drops = changes.new_drops if is_removed else changes.old_drops
            delta.cause = cause(side.source, {"rows"}, drops.get(side.id) or refused[is_removed].get(side.source))
    for change, drops in _ledgers(changes):
        for drop in drops.values():
            changes.drop_causes[change, drop.id] = cause(drop.source, (), drop)


def _edit_in_move(delta: Delta, suspects: Suspects, files: FileChanges) -> list[Factor]:
    own = suspects.of(delta.side.source, {"text", "masks"})
    return own + suspects.code if files.is_same_bytes(delta.side.source) else [Factor("file_edited"), *own]


def _ledgers(changes: Changes) -> tuple[tuple[Change, dict[str, Drop]], ...]:
    return ("dropped", changes.new_drops), ("undropped", changes.old_drops)


class Explainer:
    """For any stage after `clean`."""

    def __init__(self, changes: Changes, upstream: list[Changes], suspects: Suspects, ripples: Ripples) -> None:
        self._changes, self._suspects, self._ripples = changes, suspects, ripples
        self._stage = suspects.settings.stage
        self._parents: Mapping[str, Delta] = ChainMap(*(one.rows for one in upstream))

    def explain(self) -> None:
        """What needs no other row's cause comes first, so that the rest can lean on it."""
        changes = self._changes
        if not self._suspects.settings.both_built:
            self._built_once()
            return
        for with_ripples in (False, True):
            for change, drops in _ledgers(changes):
                for drop in drops.values():
                    changes.drop_causes[change, drop.id] = self._of_drop(drop, change == "dropped", with_ripples)
            for delta in changes.deltas:
                delta.cause = self._of_row(delta, with_ripples)

    def _built_once(self) -> None:
        def cause(parent_id: str) -> Cause:
            parent = self._parents.get(parent_id)
            whole = parent and parent.change in ("added", "removed")
            return parent.cause if parent and whole else Cause((Factor("build"),))

        for delta in self._changes.deltas:
            delta.cause = cause(delta.side.parent)
        for change, drops in _ledgers(self._changes):
            for drop in drops.values():
                self._changes.drop_causes[change, drop.id] = cause(_parent_of(drop, self._stage))._replace(
                    rule=drop.reason
                )

    def _matters(self, parent: Delta | None) -> bool:
        return bool(parent and (parent.change != "changed" or parent.fields & _READS[self._stage]))

    def _of_drop(self, drop: Drop, is_new: bool, with_ripples: bool) -> Cause:
        parent = self._parents.get(_parent_of(drop, self._stage))
        own, proven = self._suspects.of_drop(drop, is_new)
        is_blind = own and drop.reason in _BLIND_RULES
        if parent and parent.change in ("added", "removed"):
            cause = parent.cause.plus(own if is_new and proven else ())
            return cause._replace(rule=drop.reason)
        if parent and self._matters(parent) and not (proven and parent.change == "moved") and not is_blind:
            return parent.cause.plus(own)._replace(rule=drop.reason)
        if with_ripples and not proven and (ripple := self._ripples.of_drop(drop)):
            return ripple.plus(own)._replace(rule=drop.reason)
        return self._own(drop.source, own, proven, parent, with_ripples)._replace(rule=drop.reason)

    def _of_row(self, delta: Delta, with_ripples: bool) -> Cause:
        side, parent = delta.side, self._parents.get(delta.side.parent)
        if parent and parent.change in ("added", "removed"):
            return parent.cause
        if parent and delta.old and delta.change == "moved":
            is_cut_anew = self._stage == "chunk" and delta.old.body != side.body
            return parent.cause.plus(self._suspects.of(side.source, {"text"} if is_cut_anew else ()))
        if delta.change in ("added", "removed"):
            if cause := self._by_ledger(delta, parent):
                return cause
            aspects = {"rows", "text_sample" if side.kind == "text" else side.kind}
            explains = self._matters(parent)
        else:
            aspects, explains = self._own_fields(delta, parent)
        own = self._suspects.of(side.source, aspects)
        is_remade = parent and parent.change == "moved" and self._stage == "samples"
        if is_remade and with_ripples and (neighbour := self._ripples.of_row(delta, bool(own))):
            return neighbour
        if parent and explains and (parent.change != "moved" or not own):
            return parent.cause.plus(own)
        if with_ripples and (ripple := self._ripples.of_row(delta, bool(own))):
            return ripple.plus(own)
        return self._own(side.source, own, False, parent, with_ripples)

    def _by_ledger(self, delta: Delta, parent: Delta | None) -> Cause | None:
        """The ledger may know a row by its parent's id, and a moved parent has two."""
        ids = [delta.side.id, delta.side.parent]
        ids += (side.id for side in (parent.old, parent.new) if side) if parent else ()
        change: Change = "dropped" if delta.change == "removed" else "undropped"
        return next(filter(None, (self._changes.drop_causes.get((change, one)) for one in ids)), None)

    def _own_fields(self, delta: Delta, parent: Delta | None) -> tuple[set[str], bool]:
        """The changed fields that were not simply passed on, and whether the parent's change explains any."""
        passed = set(parent.fields) if parent else set()
        passed |= {_PASSED_ON_AS[name] for name in passed if name in _PASSED_ON_AS}
        if self._stage in _REWRITES:
            passed -= {"text", "spans"}
        own = set(delta.fields - passed)
        if delta.side.kind == "page" and "text" in delta.fields:  # `dataset` cuts a page as `chunk` does a document
            own.add("page_text")
        passes_only = self._stage == "dataset" and "page_text" not in own
        return own, (self._matters(parent) and not passes_only) or not passed.isdisjoint(delta.fields)

    def _own(self, source: str, own: list[Factor], proven: bool, parent: Delta | None, is_last: bool) -> Cause:
        """New code is named beside a param, unless the param is known to be enough."""
        if own:
            return Cause(in_order(own if proven else own + self._suspects.code))
        if parent and not self._suspects.code:
            return parent.cause
        if not is_last:
            return Cause()
        if factors := self._suspects.last_resort(source):
            return Cause(in_order(factors))
        return self._ripples.anything()


def _parent_of(drop: Drop, stage: str) -> str:
    """Every other ledger knows a record by the id that it came in with."""
    return str(drop.detail.get("chunk", drop.id)) if stage == "samples" else drop.id
