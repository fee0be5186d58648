"""What happened to the raw files."""

import os
from collections import defaultdict
from contextlib import suppress
from itertools import chain

from corpusmill.readers.members import file_name
from corpusmill.review.compare import Changes, Delta
from corpusmill.review.privacy import Screen
from corpusmill.review.result import FactorKind
from corpusmill.review.store import MissingDataError
from corpusmill.review.tables import RAW_FOLDERS
from corpusmill.review.version import Version


def source_name(path: str, folder: str) -> str:
    """The name of a file's source, before masking."""
    return RAW_FOLDERS[folder] + "/".join(map(file_name, os.fsencode(path.removeprefix(f"{folder}/")).split(b"/")))


def _folder_of(source: str) -> str:
    return next(folder for folder, prefix in reversed(RAW_FOLDERS.items()) if source.startswith(prefix))


class FileChanges:
    """From DVC's lists of the files where they are at hand. They are not pushed, so a clone goes by the records."""

    def __init__(self, old: Version, new: Version, clean: Changes, screen: Screen) -> None:
        self._screen = screen
        self._kinds: dict[str, FactorKind] = {}
        self.renamed: dict[str, str] = {}  # old source to new
        self._same_bytes: set[str] = set()
        self.unlisted: set[str] = set()  # folders that differ, in files unknown
        self._seen = [
            {screen.name(source) for source in chain(seen, (drop.source for drop in drops.values()))}
            for seen, drops in zip(clean.seen, (clean.old_drops, clean.new_drops), strict=True)
        ]
        for folder in RAW_FOLDERS:
            built = [version.hash_of(folder) if "clean" in version.stages else "" for version in (old, new)]
            if built[0] != built[1]:
                self.unlisted.add(folder)
                with suppress(MissingDataError):
                    self._compare(folder, old.files(folder) if built[0] else {}, new.files(folder) if built[1] else {})
                    self.unlisted.remove(folder)

    def _compare(self, folder: str, old: dict[str, str], new: dict[str, str]) -> None:
        gone = defaultdict(list)
        for path in sorted(old.keys() - new.keys(), reverse=True):
            gone[old[path]].append(path)
        for path in sorted(old | new):
            if old.get(path) != new.get(path):
                source = self._screen.name(source_name(path, folder))
                kind: FactorKind = "file_edited" if path in old else "file_added"
                kind = kind if path in new else "file_removed"
                # Names that differ only in what is masked share a source.
                self._kinds[source] = kind if self._kinds.get(source, kind) == kind else "file_edited"
                if kind == "file_added" and gone[new[path]]:
                    self._same_bytes.add(source)
                    self.renamed[self._screen.name(source_name(gone[new[path]].pop(), folder))] = source

    def note_move(self, delta: Delta) -> None:
        """A file that took over records of one that is gone is that file under a new name."""
        assert delta.old is not None
        before, after = self._screen.name(delta.old.source), self._screen.name(delta.side.source)
        if self._own_kind(before) == "file_removed" and self._own_kind(after) == "file_added":
            self.renamed.setdefault(before, after)

    def new_name(self, source: str) -> str:
        return self.renamed.get(name := self._screen.name(source), name)

    def is_same_bytes(self, source: str) -> bool:
        """Whether a file is known to be an old one under a new name, with no edit."""
        return self._screen.name(source) in self._same_bytes

    def finish(self) -> None:
        """Whatever else happened to a renamed file's records was an edit."""
        self._kinds |= dict.fromkeys(chain(*self.renamed.items()), "file_edited")

    def kind(self, source: str) -> FactorKind | None:
        return self._own_kind(self._screen.name(source))

    def _own_kind(self, source: str) -> FactorKind | None:
        if source in self._kinds or _folder_of(source) not in self.unlisted:
            return self._kinds.get(source)
        before, after = (source in seen for seen in self._seen)
        return "file_edited" if before == after else "file_added" if after else "file_removed"
