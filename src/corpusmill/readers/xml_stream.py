"""XML as a stream of small trees, with no entity expanded and nothing fetched."""

import re
from collections.abc import Iterator
from html import unescape
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement
from xml.parsers import expat

from corpusmill.readers.base import UnreadableError, require_size
from corpusmill.readers.decoding import BAD_BYTE

_CHUNK_CHARS = 1 << 16
_MAX_DEPTH = 200
# XML forbids control characters, and real dumps hold them all the same.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#x(?:0?[0-8BCEFbcef]|1[0-9A-Fa-f]);")


class XmlStream:
    """`root` is the root's name. A name keeps its prefix (`content:encoded`), unless that is the root's own."""

    def __init__(self, text: TextIO, max_record_mb: int) -> None:
        self._text, self._max_record_mb = text, max_record_mb
        self._open: list[Element] = []
        self._closed: list[tuple[Element, Element, int]] = []  # with its parent and its line
        self._lines: list[int] = []
        self._characters: list[str] = []
        self._held = 0
        self._prefix = self.root = ""
        self._error: UnreadableError | None = None
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # so that a feed's &nbsp; is passed on, and is no error
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters.append
        parser.SkippedEntityHandler = lambda name, _: self._characters.append(unescape(f"&{name};"))
        parser.EntityDeclHandler = _refuse_entity
        while not self.root and self._feed():
            pass
        if self._error and not self.root:
            raise self._error

    def elements(self, *names: str) -> Iterator[tuple[int, Element]]:
        """Each element with one of these names, with its line. It is then taken out of the tree."""
        more = True
        while True:
            closed, self._closed = self._closed, []
            taken = [(element, parent, line) for element, parent, line in closed if element.tag in names]
            for parent in {parent for _, parent, _ in taken}:
                unfinished = parent[-1] if parent[-1] in self._open else None
                parent[:] = [child for child in parent if child.tag not in names or child is unfinished]
                self._held = 0
            yield from ((line, element) for element, _, line in taken)
            if not more:
                break
            more = self._feed()
        if self._error:
            raise self._error

    def _feed(self) -> bool:
        """Parse one more chunk. A fault is kept until the records before it have been given out."""
        if self._error:
            return False
        chunk = ""
        try:
            chunk = self._text.read(_CHUNK_CHARS) + self._text.readline(_CHUNK_CHARS)
            chunk = chunk.replace(BAD_BYTE, "\ufffd")
            require_size(self._held, self._max_record_mb, "max_document_mb")
            self._parser.Parse(_CONTROLS.sub("", chunk if self._held or self.root else chunk.lstrip()), not chunk)
            self._held += len(chunk)
        except UnreadableError as error:
            self._error = error
        except expat.ExpatError as error:
            self._error = self._explain(error, at_end=not chunk)
        return bool(chunk) and not self._error

    def _explain(self, error: expat.ExpatError, at_end: bool) -> UnreadableError:
        if not self.root:
            return UnreadableError("mislabelled", "it does not start as XML does: give it the suffix of its format")
        if at_end:
            return UnreadableError("truncated", "the XML ends early: copy or download it again")
        cause = expat.ErrorString(error.code)
        return UnreadableError("damaged", f"line {error.lineno} is not valid XML ({cause}): mend it to read the rest")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self.root:
            prefix, colon, self.root = name.rpartition(":")
            self._prefix = prefix + colon
        if len(self._open) >= _MAX_DEPTH:
            raise UnreadableError("too_deep", f"its elements are nested over {_MAX_DEPTH} deep: flatten them")
        self._place_characters()
        name = name.removeprefix(self._prefix)
        self._open.append(SubElement(self._open[-1], name, attributes) if self._open else Element(name))
        self._lines.append(self._parser.CurrentLineNumber)

    def _end(self, name: str) -> None:
        self._place_characters()
        element, line = self._open.pop(), self._lines.pop()
        if self._open:
            self._closed.append((element, self._open[-1], line))

    def _place_characters(self) -> None:
        if self._characters and self._open:
            parent, text = self._open[-1], "".join(self._characters)
            if len(parent):
                parent[-1].tail = text
            else:
                parent.text = text
        self._characters.clear()


def _refuse_entity(*declaration: object) -> None:
    raise UnreadableError("unsupported", "it declares XML entities, which are never expanded: save it without them")
