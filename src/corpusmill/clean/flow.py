"""Files in, entries out: reading and cleaning as cached jobs, where a hang or a crash costs one file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from corpusmill.clean.document import clean_name
from corpusmill.clean.entries import Cleaned, Entry, clean_piece, item_id, ledger_row
from corpusmill.clean.files import InputFile, group_files
from corpusmill.clean.rules import Rules
from corpusmill.core import Executor, Failure, make_id
from corpusmill.core.executor import Job
from corpusmill.readers import ReadParams, Refusal
from corpusmill.readers.pieces import Piece, Reading, load_piece, read_into_pieces

Group = list[InputFile]


@dataclass
class Flow:
    executor: Executor
    params: ReadParams
    rules: Rules
    counts: Counter[str] = field(default_factory=Counter)

    def entries(self, files: Iterable[InputFile]) -> Iterator[Entry]:
        """Every record and ledger row of `files`, ordered by source, each with an id of its own."""
        ordered = sorted(files, key=lambda file: (clean_name(file.name, self.rules), file.name))
        readings = list(self._read(list(group_files(ordered))))
        jobs = [
            self._job(piece, group) for group, read in readings if isinstance(read, Reading) for piece in read.pieces
        ]
        results = self.executor.attempt(clean_piece, jobs, self.params.max_seconds)
        for group, read in readings:
            if isinstance(read, Refusal):
                yield self._refused(read, make_id(group[0].name), group[0].name)
                continue
            repeats: Counter[str] = Counter()
            for piece in read.pieces:
                for entry, line in zip(self._unpack(next(results), piece, group), piece.lines, strict=True):
                    yield _placed(entry, line, repeats)

    def _read(self, groups: list[Group]) -> Iterator[tuple[Group, Reading | Refusal]]:
        store = self.executor.cache.folder
        refusals = [group[0].refusal() for group in groups]
        jobs = [
            ([(file.path, file.suffix) for file in group], self.params, str(store))
            for group, refusal in zip(groups, refusals, strict=True)
            if refusal is None
        ]
        results = self.executor.attempt(
            read_into_pieces, jobs, self.params.max_seconds, lambda reading: reading.is_reusable(store)
        )
        for group, refusal in zip(groups, refusals, strict=True):
            result = refusal or next(results)
            if not isinstance(result, Failure):
                yield group, result
            elif len(group) > 1:
                yield from self._read([[file] for file in group])
            else:
                yield group, self._refusal(result)

    def _job(self, piece: Piece, group: Group, only: int | None = None) -> Job:
        return self.executor.cache.entry(piece.name), [file.name for file in group], self.rules, only

    def _unpack(self, result: Cleaned | Failure, piece: Piece, group: Group) -> Iterator[Entry]:
        if isinstance(result, Cleaned):
            self.counts.update(result.counts)
            yield from result.entries
            return
        jobs = [self._job(piece, group, position) for position in range(len(piece.lines))]
        for position, alone in enumerate(self.executor.attempt(clean_piece, jobs, self.params.max_seconds)):
            if isinstance(alone, Cleaned):
                yield from self._unpack(alone, piece, group)
            else:
                file, item = next(islice(load_piece(self.executor.cache.entry(piece.name)), position, None))
                yield self._refused(
                    self._refusal(alone, item.member), item_id(item, group[file].name), group[file].name
                )

    def _refusal(self, failure: Failure, member: str = "") -> Refusal:
        if failure.cause == "timeout":
            message = f"not read within {self.params.max_seconds} s: split it, or raise clean.read.max_seconds"
        else:
            message = "its reader crashed or ran out of memory: open it and save it again, or split it"
        return Refusal(failure.cause, message, member)

    def _refused(self, refusal: Refusal, row_id: str, name: str) -> Entry:
        return Entry(row_id, drop=ledger_row(row_id, name, refusal, self.rules))


def _placed(entry: Entry, line: int, repeats: Counter[str]) -> Entry:
    """Add what depends on the entry's place in its file: its line, and a new id if its own is taken."""
    first_id = entry.id
    if earlier := repeats[first_id]:
        entry.id = make_id(first_id, earlier)
        entry.line = entry.line.replace(first_id.encode(), entry.id.encode(), 1)
    repeats[first_id] += 1
    if entry.drop is not None:
        entry.drop.id = entry.id
        if line:
            entry.drop.detail["line"] = line
    return entry
