"""A small conditional random field that users train on their own labelled sentences."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.person import surname_kind
from corpusmill.core import CorpusmillError, UsageError, missing_extra

_TYPES = {
    **dict.fromkeys(("name", "per", "person", "per.nam"), "name"),
    **dict.fromkeys(("address", "loc", "gpe", "location", "loc.nam", "gpe.nam"), "address"),
}
_MAGIC = b"lCRF"
_TRAINING = {"c1": 0.02, "c2": 0.05, "max_iterations": 100, "feature.possible_transitions": True}
_MIN_PROBABILITY = 0.35  # under a half, since a missed name costs more than a masked word


class Example(NamedTuple):
    text: str
    hits: list[Hit]


def mask_type_of(label: str) -> str:
    """The mask for a label of the usual tag sets, or nothing."""
    return _TYPES.get(label.lower(), "")


def read_examples(path: Path) -> Iterator[Example]:
    """Rows of {"text", "spans": [{"start", "end", "label"}]}. Labels for other things are passed over."""
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            hits = [Hit(span["start"], span["end"], mask_type_of(span["label"])) for span in row["spans"]]
            fits = isinstance(row["text"], str) and all(row["text"][hit.start : hit.end] for hit in hits)
            fits = fits and all(0 <= hit.start < hit.end <= len(row["text"]) for hit in hits)
        except (ValueError, KeyError, TypeError, AttributeError):
            fits = False
        if not fits:
            raise UsageError(f"{path}, line {number}: expected JSON with text, and spans (start, end, label) inside it")
        yield Example(row["text"], [hit for hit in hits if hit.type])


def train_crf(examples: Iterable[Example], target: Path) -> None:
    trainer = _crfsuite().Trainer(params=_TRAINING, verbose=False)
    spans = 0
    for text, hits in examples:
        tags = ["O"] * len(text)
        for start, end, mask_type in hits:
            tags[start:end] = [f"B-{mask_type}"] + [f"I-{mask_type}"] * (end - start - 1)
        trainer.append(_features(text), tags)
        spans += len(hits)
    if not spans:
        raise UsageError(f"no span is labelled as a name or an address: use one of {', '.join(_TYPES)}")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(b"")  # the library says nothing when it cannot write
    trainer.train(str(target))


class CrfModel:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        if not data.startswith(_MAGIC) or int.from_bytes(data[4:8], "little") != len(data):
            raise CorpusmillError(f"clean.mask.model: {path} is no whole model from `corpusmill names`: train it again")
        self._tagger = _crfsuite().Tagger()
        self._tagger.open(str(path))
        self._tags = [tag for tag in self._tagger.labels() if tag != "O"]

    def __call__(self, text: str) -> Iterator[Hit]:
        self._tagger.set(_features(text))
        tags = "".join(self._tag(place) for place in range(len(text)))
        for span in re.finditer("[Nn]n+|[Aa]a+", tags):
            yield Hit(*span.span(), "name" if span[0][1] == "n" else "address")

    def _tag(self, place: int) -> str:
        """One letter: its type's initial, as a capital where a span begins."""
        if 1 - self._tagger.marginal("O", place) < _MIN_PROBABILITY:
            return "-"
        tag: str = max(self._tags, key=lambda tag: self._tagger.marginal(tag, place))
        return tag[2].upper() if tag[0] == "B" else tag[2]


def _features(text: str) -> list[list[str]]:
    """Each character's neighbours, and what the dictionary says of its word, which makes up for few examples."""
    import rjieba

    text = text.encode(errors="replace").decode()
    words = ["", ""]
    for word, tag in rjieba.tag(text):
        places = "S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E"
        words += (place + tag for place in places)
    words += ("", "")
    chars = ["^", "^", *text, "$", "$"]
    kinds = [
        surname_kind(char) or ("0" if char.isdigit() else "a" if char.isascii() else str(char.isalpha()))
        for char in chars
    ]
    return [
        [
            *(f"c{step}={chars[at + step]}" for step in range(-2, 3)),
            *(f"b{step}={chars[at + step]}{chars[at + step + 1]}" for step in range(-2, 2)),
            *(f"w{step}={words[at + step]}" for step in range(-2, 3)),
            *(f"k{step}={kinds[at + step]}" for step in range(-2, 2)),
            f"wk={words[at]}{kinds[at]}",
            f"ww={words[at - 1]}{words[at]}",
            f"wn={words[at]}{words[at + 1]}",
        ]
        for at in range(2, len(text) + 2)
    ]


def _crfsuite() -> Any:
    try:
        import pycrfsuite  # type: ignore[import-untyped]
    except ImportError:
        raise missing_extra("a CRF for names", "names") from None
    return pycrfsuite
