"""The user's own word lists and labelled texts."""

import io
from collections import Counter
from pathlib import Path
from typing import Literal

import msgspec

from corpusmill.core import UsageError
from corpusmill.filter.params import FilterParams
from corpusmill.readers import UnreadableError
from corpusmill.readers.decoding import decode_text

_MIN_EXAMPLES = 20


class Example(msgspec.Struct):
    text: str
    label: Literal["human", "machine"]


class Lists(msgspec.Struct, frozen=True):
    """A list's entries are in lower case and at their line's position, with "" for a comment or an empty line."""

    advert_words: tuple[str, ...] = ()
    blocked_words: tuple[str, ...] = ()
    boilerplate_lines: tuple[str, ...] = ()
    sensitive_words: tuple[str, ...] = ()
    machine_weights: bytes = b""


def load_lists(folder: Path | str, params: FilterParams) -> Lists:
    """A list that is missing is empty. The classifier is trained only if some source uses it."""
    from corpusmill.filter.classifier import train  # needs NumPy

    folder = Path(folder)
    variants = [params, *(msgspec.convert(params.overridden([name]), FilterParams) for name in params.by_source)]
    classifies = any(variant.machine_text.enabled for variant in variants)
    return Lists(
        advert_words=read_entries(folder / "advert_words.txt"),
        blocked_words=read_entries(folder / "blocked_words.txt"),
        boilerplate_lines=read_entries(folder / "boilerplate_lines.txt"),
        sensitive_words=read_entries(folder / "sensitive_words.txt"),
        machine_weights=train(read_examples(folder / "machine_text.jsonl")) if classifies else b"",
    )


def read_examples(path: Path) -> list[Example]:
    examples = []
    for number, line in enumerate(_lines(path), 1):
        try:
            examples += [msgspec.json.decode(line, type=Example)] if line else []
        except msgspec.DecodeError:
            raise UsageError(f'{path}, line {number}: write {{"text": "…", "label": "human" or "machine"}}') from None
    labels = Counter(example.label for example in examples)
    if min(labels["human"], labels["machine"]) < _MIN_EXAMPLES:
        raise UsageError(
            f"filter.machine_text learns from {path}, which has {labels['human']} human and {labels['machine']} "
            f"machine texts: give it {_MIN_EXAMPLES} or more of each, or switch the rule off"
        )
    return examples


def read_entries(path: Path) -> tuple[str, ...]:
    entries = tuple("" if line.startswith("#") else line.lower() for line in _lines(path))
    return entries if any(entries) else ()


def _lines(path: Path) -> list[str]:
    try:
        text = decode_text(path.read_bytes()) if path.is_file() else ""
    except UnreadableError as error:
        raise UsageError(f"{path}: {error}") from None
    return [line.strip() for line in io.StringIO(text, newline=None)]
