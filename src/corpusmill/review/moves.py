"""A row that left under one id and came back under another has moved."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from pathlib import PurePosixPath

from xxhash import xxh3_64_intdigest

from corpusmill.core import Drop
from corpusmill.core.text import split_sentences
from corpusmill.review.compare import Changes, Delta, Side, read_row
from corpusmill.review.files import FileChanges
from corpusmill.review.version import Version

_LEAST_SHARED = 0.6  # of the longer text
_MOST_HOLDERS = 8  # a sentence that more documents have tells none of them apart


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


def find_moved_documents(clean: Changes, files: FileChanges, old: Version, new: Version) -> None:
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
    alike = _alike(clean, files, old, new)
    moved += _pair(clean, lambda side: alike.get(side.id), lambda side: side.id)
    for delta in moved:
        files.note_move(delta)
    renamed = set(files.renamed.values())
    _pair(  # an edited record of a renamed file still has its key
        clean,
        lambda side: (
            (name, side.in_file) if (name := files.new_name(side.source)) in renamed and any(side.in_file) else None
        ),
        lambda side: (files.new_name(side.source), side.in_file),
    )
    files.finish()


def _alike(clean: Changes, files: FileChanges, old: Version, new: Version) -> dict[str, str]:
    """For a deleted file's document, the id of the new file's that has most of its sentences."""
    gone, come = (
        [
            d.side
            for d in clean.deltas
            if d.change == change and not d.side.in_file[1] and files.kind(d.side.source) == kind
        ]
        for change, kind in (("removed", "file_removed"), ("added", "file_added"))
    )
    holders: dict[int, list[str]] = defaultdict(list)
    sizes = {}
    for side in gone if come else ():
        sizes[side.id] = sum((sentences := _sentences(old, side)).values())
        for sentence in sentences:
            holders[sentence].append(side.id)
    pairs = []
    for side in come if gone else ():
        sentences, shared = _sentences(new, side), Counter[str]()
        for sentence, size in sentences.items():
            own = holders.get(sentence, ())
            shared.update(dict.fromkeys(own if len(own) <= _MOST_HOLDERS else (), size))
        total = sum(sentences.values())
        pairs += [
            (size / max(total, sizes[other]), other, side.id) for other, size in shared.most_common(_MOST_HOLDERS)
        ]
    alike: dict[str, str] = {}
    taken = set()
    for share, old_id, new_id in sorted(pairs, reverse=True):
        if share >= _LEAST_SHARED and old_id not in alike and new_id not in taken:
            alike[old_id] = new_id
            taken.add(new_id)
    return alike


def _sentences(version: Version, side: Side) -> dict[int, int]:
    """The length of each, by its hash."""
    sentences = map(str.strip, split_sentences(read_row(version, side.place).text))
    return {xxh3_64_intdigest(sentence.encode()): len(sentence) for sentence in sentences if sentence}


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
        parent = drop.detail.get("chunk") if stage == "samples" else None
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
