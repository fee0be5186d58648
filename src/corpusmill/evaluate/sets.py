"""The held-out rows and the questions."""

import io
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from corpusmill.clean import MaskParams, mask_text
from corpusmill.core import Message, UsageError
from corpusmill.core.sources import top_folder
from corpusmill.readers.base import UnreadableError
from corpusmill.readers.decoding import decode_text
from corpusmill.train.examples import Example, read_examples

_SHOWN = ("source", "document", "chunk", "scenario")


@dataclass(frozen=True)
class Question:
    text: str
    system: str = ""
    reference: str = ""


class HeldOut:
    """The rows of some files, or a sample of them. `mask` is for files that did not come through `clean`."""

    def __init__(self, files: Sequence[Path], max_rows: int, mask: MaskParams | None = None) -> None:
        self._files, self._mask = files, mask
        self._sample = spread_sample(self._read(), max_rows) if max_rows else None
        self.size = sum(1 for _ in self)

    def _read(self) -> Iterator[Example]:
        rows = chain.from_iterable(map(read_examples, self._files))
        return (_masked(row, self._mask) if self._mask else row for row in rows)

    def __iter__(self) -> Iterator[Example]:
        return self._read() if self._sample is None else iter(self._sample)

    def count_in(self, training_files: Iterable[Path]) -> int:
        """How many rows were trained on, or come from a document that was."""
        keys = [{row.content_id(), row.metadata.get("document")} - {None, ""} for row in self]
        unseen = set().union(*keys)
        for row in chain.from_iterable(map(read_examples, training_files if keys else ())):
            unseen -= {row.content_id(), row.metadata.get("document")}
        return sum(not own <= unseen for own in keys)


def groups_of(row: Example) -> dict[str, str]:
    folder = top_folder(row.source)
    return {"stage": row.stage, "source": folder, "scenario": str(row.metadata.get("scenario") or folder)}


def spread_sample(rows: Iterable[Example], size: int) -> list[Example]:
    """Rows from each group in turn, so that a small group is measured too.

    A group's rows go by a hash of their text, so most of the sample stays when the corpus grows.
    """
    groups: defaultdict[tuple[str, ...], list[Example]] = defaultdict(list)
    for row in rows:
        group = groups[tuple(groups_of(row).values())]
        insort(group, row, key=Example.content_id)
        del group[size:]
    rounds = zip_longest(*sorted(groups.values(), key=lambda group: group[0].content_id()))
    return list(islice(filter(None, chain.from_iterable(rounds)), size))


def _masked(row: Example, params: MaskParams) -> Example:
    def mask(text: str) -> str:
        return mask_text(text, params, Counter())

    metadata = {key: mask(str(row.metadata[key])) for key in _SHOWN if row.metadata.get(key)}
    turns = [Message(turn.role, mask(turn.content)) for turn in row.turns]
    return replace(row, id=mask(row.id), metadata=metadata, text=mask(row.text), system=mask(row.system), turns=turns)


def read_questions(path: Path, mask: MaskParams) -> list[Question]:
    try:
        text = decode_text(path.read_bytes()) if path.is_file() else ""
    except UnreadableError as error:
        raise UsageError(f"{path}: {error}") from None
    lines = dict.fromkeys(map(str.strip, io.StringIO(text, newline=None)))
    return [Question(mask_text(line, mask, Counter())) for line in lines if line and not line.startswith("#")]


def sample_questions(file: Path, count: int, max_chars: int) -> list[Question]:
    """Held-out questions, with their own answers as references."""
    rows = (row for row in read_examples(file) if row.turns and len(row.turns[0].content) <= max_chars)
    return [Question(row.turns[0].content, row.system, row.turns[1].content) for row in spread_sample(rows, count)]
