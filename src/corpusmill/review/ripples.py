"""Changes that reach a record through another one: a twin, a shared paragraph, a cross reference or the mix."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from corpusmill.chunk.references import STAMP_DIGITS
from corpusmill.core import Drop
from corpusmill.review.compare import Changes, Delta, read_row
from corpusmill.review.factors import UNKNOWN, Cause, in_order
from corpusmill.review.result import Via
from corpusmill.review.version import Version

_END_CHARS = 24  # of a paragraph: one that is nearly the same as another mostly shares one of its ends
_VIA: dict[str, Via] = {"dedup": "duplicate", "chunk": "reference", "samples": "duplicate", "dataset": "mix"}


def _through(via: Via, causes: Iterable[Cause]) -> Cause | None:
    factors = in_order(factor for cause in causes for factor in cause.factors)
    return None if factors == (UNKNOWN,) else Cause(factors, via)


class Ripples:
    """Ask only once the stage's rows that have causes of their own have been given them."""

    def __init__(self, stage: str, changes: Changes, upstream: list[Changes], old: Version, new: Version) -> None:
        self._stage, self._changes, self._upstream, self._versions = stage, changes, upstream, (old, new)

    def of_drop(self, drop: Drop) -> Cause | None:
        if drop.reason == "low_quality_source":  # a wiki page goes with the last of its document's chunks
            return _through("", self._by_document.get(drop.id, ()))
        twin = drop.detail.get("twin", "")
        found = (one.rows[twin] for one in (*self._upstream, self._changes) if twin in one.rows)
        return next(filter(None, (_through("duplicate", [delta.cause]) for delta in found)), None)

    def of_row(self, delta: Delta, has_own: bool) -> Cause | None:
        """`has_own` says that a param could explain the change too, so that only firm evidence counts."""
        if self._stage == "dedup" and delta.change == "changed":
            holders = (one for end in self._paragraph_ends(delta) for one in self._paragraph_holders.get(end, ()))
            found = _through("paragraph", (holder.cause for holder in holders))
            return found or (None if has_own else self._guess("paragraph"))
        if self._stage == "chunk" and delta.fields == {"stamps"} and not has_own:
            stamps = (delta.side.id[:STAMP_DIGITS], *_stamps_changed(delta))
            found = _through("reference", (cause for stamp in stamps for cause in self._by_stamp.get(stamp, ())))
            return found or self._guess("reference")
        if self._stage == "samples" and not has_own:  # an answer can run on into the next chunk
            return _through("", self._by_document.get(delta.side.document, ()))
        return None

    def anything(self) -> Cause:
        """For a stage that looks at the whole corpus, whatever changed before it."""
        return (self._stage in _VIA and self._guess(_VIA[self._stage])) or Cause()

    def _guess(self, via: Via) -> Cause | None:
        return _through(via, self._upstream_causes)

    @cached_property
    def _upstream_causes(self) -> set[Cause]:
        return {delta.cause for one in self._upstream for delta in one.deltas}

    @cached_property
    def _by_document(self) -> dict[str, set[Cause]]:
        causes: dict[str, set[Cause]] = defaultdict(set)
        for delta in self._upstream[0].deltas:
            if delta.old and delta.change == "moved":  # one set under both of the document's ids
                causes[delta.old.document] = causes[delta.side.document]
        for delta in self._upstream[0].deltas:
            if delta.change in ("added", "removed") or delta.fields & {"text", "grade"}:
                causes[delta.side.document].add(delta.cause)
        return causes

    @cached_property
    def _by_stamp(self) -> dict[str, set[Cause]]:
        """By a chunk's stamp: the causes of its coming or going, and of others' beginning or ceasing to cite it."""
        causes = defaultdict(set)
        for delta in self._changes.deltas:
            own = [side.id[:STAMP_DIGITS] for side in (delta.old, delta.new) if side and delta.change != "changed"]
            for stamp in (*own, *_stamps_changed(delta)):
                causes[stamp].add(delta.cause)
        return causes

    @cached_property
    def _paragraph_holders(self) -> dict[str, list[Delta]]:
        """For the paragraphs that dedup alone took or gave back: the documents that gained or lost them too."""
        parents = self._upstream[0].rows
        touched = [d for d in self._changes.deltas if d.change == "changed" and d.side.id not in parents]
        wanted = {end for delta in touched for end in self._paragraph_ends(delta)}
        holders = defaultdict(list)
        for delta in self._changes.deltas:
            if delta.change != "changed" or delta.side.id in parents:
                before = parents.get(delta.side.id)
                for end in wanted & self._paragraph_ends(before if before and delta.change == "changed" else delta):
                    holders[end].append(delta)
        return holders

    def _paragraph_ends(self, delta: Delta) -> set[str]:
        """Of the paragraphs that one side has and the other lacks; all of them if the document moved."""
        old, new = (set(self._ends(delta, side)) for side in (0, 1))
        return old | new if delta.change == "moved" else old ^ new

    def _ends(self, delta: Delta, which: int) -> Iterator[str]:
        if side := (delta.old, delta.new)[which]:
            row = read_row(self._versions[which], side.place)
            for span in row.spans:
                if span.kind != "heading" and span.end - span.start >= _END_CHARS:
                    yield row.text[span.start : span.start + _END_CHARS]
                    yield row.text[span.end - _END_CHARS : span.end]


def _stamps_changed(delta: Delta) -> set[str]:
    return set(delta.old.stamps if delta.old else ()) ^ set(delta.new.stamps if delta.new else ())
