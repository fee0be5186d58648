"""The raw files, read again for line numbers. No record holds one, or an inserted line would change all later ones."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import msgspec

from corpusmill.clean.entries import item_id
from corpusmill.clean.normalise import Glossary, NormaliseParams, normaliser, read_glossary
from corpusmill.clean.rules import GLOSSARY
from corpusmill.core import CorpusmillError, make_id
from corpusmill.core.project import RAW
from corpusmill.readers import ReadParams, UnreadableError
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.formats import FORMATS, format_suffix, read_file
from corpusmill.review.files import source_name
from corpusmill.review.privacy import Screen
from corpusmill.review.store import MissingDataError
from corpusmill.review.version import Version

_TEXT_READERS = ("markdown", "text", "html")
_TAG = re.compile(r"<(script|style|title)\b.*?</\1\s*>|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*\)")


def _reader(name: str) -> str:
    suffix = format_suffix(name)
    return FORMATS[suffix].reader.partition(":")[0] if suffix in FORMATS and suffix.count(".") == 1 else ""


def has_lines_of_text(source: str) -> bool:
    return _reader(source) in _TEXT_READERS


class RawFiles:
    """As the version was built from them. `are_missing` turns true if one was wanted and is not at hand."""

    def __init__(self, version: Version, screen: Screen) -> None:
        self._version, self._screen = version, screen
        self._params = version.stage_params("clean").get("clean", {})
        self.are_missing = False

    def _files(self, source: str) -> dict[str, Path]:
        """By their unmasked names. Names that differ only in what is masked share a source."""
        folder = RAW.as_posix()
        try:
            paths = {source_name(path, folder): path for path in self._version.files(folder)}
            names = [source] if source in paths else [name for name in paths if self._screen.name(name) == source]
            return {name: self._version.path(paths[name]) for name in names}
        except MissingDataError:
            self.are_missing = True
            return {}

    @cached_property
    def _glossary(self) -> Glossary:
        with suppress(CorpusmillError):
            return read_glossary(self._version.path(GLOSSARY.as_posix()))
        return ()

    def normaliser(self, document: str) -> Callable[[str], str]:
        own = self._params.get("normalise", {})
        params = NormaliseParams(**{key: own[key] for key in NormaliseParams.__struct_fields__ if key in own})
        return normaliser(document, params, self._glossary)

    def lines(self, source: str, document: str) -> list[str]:
        """Of a text file that is one document, spelt as `clean` spells it. They are not masked."""
        for name, path in self._files(source).items() if has_lines_of_text(source) else ():
            with suppress(UnreadableError):
                if make_id(name) == document:
                    text = decode_text(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
                    if _reader(name) == "html":
                        text = _TAG.sub(lambda tag: "\n" * tag[0].count("\n"), text)
                    lines = [html.unescape(line) for line in _LINK_TARGET.sub("", text).split("\n")]
                    return list(map(self.normaliser(text), lines))
        return []

    def record_lines(self, source: str) -> Iterator[tuple[str, int]]:
        """The id and the first line of each record in a file of many."""
        known = {
            key: value for key, value in self._params.get("read", {}).items() if key in ReadParams.__struct_fields__
        }
        params = msgspec.convert(known | {"ocr": False}, ReadParams)
        for name, path in self._files(source).items():
            repeats: Counter[str] = Counter()
            with TemporaryDirectory() as scratch:
                (named := Path(scratch, f"file{format_suffix(PurePosixPath(name).name)}")).symlink_to(path.absolute())
                for item in read_file(named, params):
                    own = item_id(item, name)
                    yield make_id(own, repeats[own]) if repeats[own] else own, item.line
                    repeats[own] += 1
