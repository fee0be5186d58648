"""A row that left under one id and came back under another has moved."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from pathlib import PurePosixPath

from corpusmill.core import Drop
from corpusmill.review.compare import Changes, Delta, Side
from corpusmill.review.files import FileChanges


def _pair(changes: Changes, old_key: Callable[[Side], Hashable], new_key: Callable[[Side], Hashable]) -> list[Delta]:
    """Join each added row with a removed one that has the same key. None is no key."""
    removed: dict[Hashable, deque[Delta]] = defaultdict(deque)
    for delta in changes.deltas:
        if delta.change == "removed" and (key := old_key(delta.side)) is not None:
            removed[key].append(delta)
    joined, used = [], set()
    for delta in changes.deltas if removed else ():
        if delta.change == "added" and (waiting := removed.get(new_key(delta.side))):
            used.add(id(partner := waiting.popleft()))
            delta.old = partner.old
            joined.append(delta)
    changes.deltas = [delta for delta in changes.deltas if id(delta) not in used]
    return joined


def find_moved_documents(clean: Changes, files: FileChanges) -> None:
    """By their text. Of several with the same text, those of a file that is known to be renamed pair first."""
    renamed = set(files.renamed.values())
    _pair(
        clean,
        lambda side: (name, side.in_file, side.body) if (name := files.new_name(side.source)) in renamed else None,
        lambda side: (files.new_name(side.source), side.in_file, side.body),
    )
    # A record that has a new id in the same file has had its key or its masked text edited, and has not moved.
    homes = {(d.side.source, d.side.in_file[0], d.side.body) for d in clean.deltas if d.change == "added"}

    def leaving(side: Side) -> bool:
        return (side.source, side.in_file[0], side.body) not in homes and files.kind(side.source) is not None

    def named(side: Side) -> Hashable:
        return PurePosixPath(side.source).name, side.in_file, side.body

    moved = _pair(clean, lambda side: named(side) if leaving(side) else None, named)
    moved += _pair(clean, lambda side: side.body if leaving(side) else None, lambda side: side.body)
    for delta in moved:
        files.note_move(delta)
    files.finish()


def follow_moves(changes: Changes, new_ids: dict[str, str]) -> None:
    """Pair the rows that are made from moved rows. A file's name can be in their text, so that need not be equal."""
    parents = set(new_ids.values())

    def old_home(side: Side) -> Hashable:
        return (new_ids[side.parent], side.kind) if side.parent in new_ids else None

    def new_home(side: Side) -> Hashable:
        return (side.parent, side.kind) if side.parent in parents else None

    _pair(
        changes, lambda side: old_home(side) and (old_home(side), side.body), lambda side: (new_home(side), side.body)
    )
    _pair(changes, old_home, new_home)


def settle_ledger(changes: Changes, new_ids: dict[str, str], files: FileChanges, stage: str) -> None:
    """Forget the ledger rows of what is dropped in both versions, under whatever id."""
    if stage != "clean":
        for old_id in list(changes.old_drops):
            if changes.new_drops.pop(new_ids.get(old_id, old_id), None):
                del changes.old_drops[old_id]

    def likeness(drop: Drop, is_old: bool) -> Hashable:
        if stage == "clean":  # the id of an unreadable line is only its rank among them
            return files.new_name(drop.source), drop.reason, drop.detail.get("member")
        parent = drop.detail.get("chunk") or drop.detail.get("sample")
        return (new_ids.get(parent, parent) if is_old else parent, drop.reason) if parent else (is_old, drop.id)

    sides = (changes.old_drops, True), (changes.new_drops, False)
    for exactly in (True, False):
        keys = [
            {drop.id: (likeness(drop, is_old), exactly and drop.detail.get("message")) for drop in drops.values()}
            for drops, is_old in sides
        ]
        common = Counter(keys[0].values()) & Counter(keys[1].values())
        for (drops, _), own in zip(sides, keys, strict=True):
            left = common.copy()
            for drop_id, key in own.items():
                if left[key] > 0:
                    left[key] -= 1
                    del drops[drop_id]
