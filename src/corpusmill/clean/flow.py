"""Files in, parts out: reading and cleaning as cached jobs, where a hang or a crash costs one file."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from corpusmill.clean.files import InputFile, group_files
from corpusmill.clean.jobs import clean_piece, ledger_rows, mask_names
from corpusmill.clean.parts import Part
from corpusmill.clean.rules import Rules
from corpusmill.core import Executor, Failure
from corpusmill.core.executor import Job
from corpusmill.core.shards import is_boundary
from corpusmill.readers import ReadParams, Refusal
from corpusmill.readers.pieces import Piece, Reading, load_piece, read_into_pieces
from corpusmill.readers.store import is_intact

Group = list[InputFile]

_NAMES_PER_JOB = 5000


@dataclass
class Flow:
    executor: Executor
    params: ReadParams
    rules: Rules
    trusts_store: bool = False  # checks an entry only as it is used, when a damaged one raises LostEntryError

    @property
    def store(self) -> str:
        return str(self.executor.cache.folder)

    def parts(self, files: Iterable[InputFile]) -> Iterator[Part]:
        """Every record and ledger row of `files`, ordered by source, each with an id of its own."""
        readings = list(self._read(list(group_files(self._ordered(files)))))
        refused = [(group[0].id, group[0].name, read) for group, read in readings if isinstance(read, Refusal)]
        drops = chain.from_iterable(self.executor.run(ledger_rows, [(refused, self.rules)] if refused else []))
        results = self._clean(
            self._job(piece, group) for group, read in readings if isinstance(read, Reading) for piece in read.pieces
        )
        for group, read in readings:
            if isinstance(read, Refusal):
                yield Part(drops={0: next(drops)})
                continue
            for piece in read.pieces:
                result = next(results)
                yield from [self._placed(result, piece.lines)] if isinstance(result, Part) else self._each(piece, group)

    def _ordered(self, files: Iterable[InputFile]) -> list[InputFile]:
        """By their masked names, or the order of the output would tell something of what is masked."""
        ordered = sorted(files, key=lambda file: file.name)
        batches: list[list[str]] = []
        for file in ordered:
            if not batches or is_boundary(file.id, 1, len(batches[-1]), _NAMES_PER_JOB):
                batches.append([])
            batches[-1].append(file.name)
        results = self.executor.run(mask_names, [(names, self.rules) for names in batches], first_here=True)
        masked = {name: spelling for own in results for name, spelling in own.items()}
        return sorted(ordered, key=lambda file: masked.get(file.name, file.name))

    def _read(self, groups: list[Group]) -> Iterator[tuple[Group, Reading | Refusal]]:
        def is_reusable(reading: Reading) -> bool:
            return not reading.retry and all(self._holds(piece.name) for piece in reading.pieces)

        def job(group: Group) -> Job:
            before = ["", *(file.name for file in group)]
            files = [(file.path, file.suffix, file.name == name) for file, name in zip(group, before, strict=False)]
            return files, self.params, self.store

        jobs = [job(group) for group in groups if group[0].refusal is None]
        results = self.executor.attempt(read_into_pieces, jobs, self.params.max_seconds, is_reusable)
        for group in groups:
            result = group[0].refusal or next(results)
            if not isinstance(result, Failure):
                yield group, result
            elif len(group) > 1:
                yield from self._read([[file] for file in group])
            else:
                yield group, self._refusal(result)

    def _holds(self, name: str) -> bool:
        return os.path.exists(f"{self.store}/{name}") if self.trusts_store else is_intact(Path(self.store, name))

    def _job(self, piece: Piece, group: Group, only: int | None = None) -> Job:
        self.executor.cache.entry(piece.name)  # keeps it in the cache
        return self.store, piece.name, [file.name for file in group], self.rules, only

    def _clean(self, jobs: Iterable[Job]) -> Iterator[Part | Failure]:
        return self.executor.attempt(
            clean_piece, jobs, self.params.max_seconds, lambda part: not part.records or self._holds(part.records)
        )

    def _each(self, piece: Piece, group: Group) -> Iterator[Part]:
        """The items of a piece that failed, one to a job."""
        from corpusmill.clean.entries import item_id, ledger_row

        results = self._clean(self._job(piece, group, position) for position in range(len(piece.lines)))
        for position, (result, line) in enumerate(zip(results, piece.lines, strict=True)):
            if isinstance(result, Failure):
                ((file, earlier, item),) = load_piece(self.store, piece.name, position)
                name, refusal = group[file].name, self._refusal(result, item.member)
                result = Part(drops={0: ledger_row(item_id(item, name, earlier), name, refusal, self.rules)})
            yield self._placed(result, [line])

    def _placed(self, part: Part, lines: list[int]) -> Part:
        """With the lines of its ledger rows, which its job must not depend on."""
        self.executor.cache.entry(part.records)  # keeps them in the cache
        for position, drop in part.drops.items():
            if lines[position]:
                drop.detail["line"] = lines[position]
        return part

    def _refusal(self, failure: Failure, member: str = "") -> Refusal:
        if failure.cause == "timeout":
            message = f"not read within {self.params.max_seconds} s: split it, or raise clean.read.max_seconds"
        else:
            message = "its reader crashed or ran out of memory: open it and save it again, or split it"
        return Refusal(failure.cause, message, member)
