"""The text of a Word paragraph, as it shows with every tracked change accepted."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from corpusmill.readers.fonts import describe_font
from corpusmill.readers.office.equations import tex
from corpusmill.readers.office.parts import Part, has_flag, is_on, value
from corpusmill.readers.office.word_styles import Settings, Styles, run_settings

_UNREAD = frozenset(("pPr", "rPr", "sdtPr", "del", "moveFrom", "rt"))
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ASIDES = frozenset(("txbxContent", "chart", "relIds", "footnoteReference", "endnoteReference"))
_GENERATED = re.compile(r"\s*(?:TOC|INDEX)\b")
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
_OVERSTRUCK = re.compile(r"\s*EQ\b[^(]*\\o[^(]*\((?:\\s[^(]*\([^()]*\)|[○□△◇])[,;]([^()]*)\)", re.IGNORECASE)
_INDEX = re.compile(r"[-+−]?[0-9A-Za-z]{1,3}[-+]?")
_PRIVATE_USE = re.compile("[\uf020-\uf0ff]")
_NO_INDEX = ("st", "nd", "rd", "th", "TM")


@dataclass
class Content:
    """What has been gathered of a paragraph."""

    settings: Settings
    parts: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)
    asides: list[Element] = field(default_factory=list)  # notes, text boxes and charts, to be read after it
    sizes: Counter[float] = field(default_factory=Counter)  # in characters
    all_bold: bool = True
    all_mono: bool = True


@dataclass
class _Field:
    start: int
    code: str = ""
    shows: bool = False  # its code has ended, and its result begun


class RunReader:
    """Fields run on over paragraphs, so one of these reads a whole part."""

    def __init__(self, part: Part, styles: Styles) -> None:
        self.part, self._styles = part, styles
        self._fields: list[_Field] = []

    def gather(self, elements: Iterable[Element], content: Content) -> None:
        for child in elements:
            if child.tag in _UNREAD or is_placeholder(child):
                continue
            if child.tag == "r":
                self._run(child, content)
            elif child.tag in ("oMath", "oMathPara"):
                if formula := tex(child).strip():
                    content.formulas.append(formula)
                    content.parts.append(f"${formula}$")
            elif child.tag in _ASIDES:
                content.asides.append(child)
            else:
                start = len(content.parts)
                self.gather(child, content)
                if child.tag == "hyperlink":
                    _add_link(content, start, self.part.address(child.get("r:id", "")))
                elif child.tag == "fldSimple":
                    _end_field(_Field(start, child.get("instr", "")), content)

    def _run(self, run: Element, content: Content) -> None:
        settings = content.settings | self._styles.settings(value(run, "rPr/rStyle")) | run_settings(run)
        for child in run:
            if child.tag == "fldChar":
                self._field_mark(child, content)
            elif child.tag == "instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif child.tag == "rPr" or is_on(settings.get("vanish")) or self._is_muted():
                continue
            elif text := _text(child, settings):
                _add_text(text, settings, content)
            else:
                self.gather([child], content)

    def _is_muted(self) -> bool:
        return any(not open_field.shows or _GENERATED.match(open_field.code) for open_field in self._fields)

    def _field_mark(self, mark: Element, content: Content) -> None:
        kind = mark.get("fldCharType")
        if kind == "begin":
            self._fields.append(_Field(len(content.parts)))
            if (box := mark.find("ffData/checkBox")) is not None:
                is_ticked = has_flag(box, "default" if box.find("checked") is None else "checked")
                content.parts.append("☑" if is_ticked else "□")
        elif self._fields and kind == "separate":
            self._fields[-1].shows = True
        elif self._fields:
            _end_field(self._fields.pop(), content)


def is_placeholder(element: Element) -> bool:
    """A control that still shows its prompt, or that holds a table of contents."""
    if element.tag != "sdt":
        return False
    return has_flag(element, "sdtPr/showingPlcHdr") or value(element, "sdtPr//docPartGallery") == "Table of Contents"


def _text(element: Element, settings: Settings) -> str:
    match element.tag:
        case "t":
            text = (element.text or "").replace("\n", " ")
            signs = describe_font(settings.get("font", "").encode()).signs
            return _PRIVATE_USE.sub(lambda sign: sign[0].translate(signs), text) if signs else text
        case "sym":
            code = int(element.get("char", "20"), 16)
            return describe_font(element.get("font", "").encode()).signs.get(code, chr(code))
        case "AlternateContent" if emoji := value(element, "*/symEx", attribute="char"):
            return chr(int(emoji, 16))
        case "br" if element.get("type") in ("page", "column"):
            return ""
    return _SIGNS.get(element.tag, "")


def _add_text(text: str, settings: Settings, content: Content) -> None:
    """Without a mark, 10 with a raised 6 would read as 106."""
    before = content.parts[-1] if content.parts else ""
    mark = {"superscript": "^", "subscript": "_"}.get(settings.get("vertAlign", ""), "")
    if mark and before[-1:].isalnum() and not before.startswith(mark) and _INDEX.fullmatch(text.rstrip()):
        text = text if text.rstrip() in _NO_INDEX else mark + text
    content.parts.append(text)
    if not text.isspace():
        size = settings.get("sz", "")
        content.sizes[int(size) / 2 if size.isdecimal() else 10] += len(text)
        content.all_bold &= is_on(settings.get("b"))
        content.all_mono &= describe_font(settings.get("font", "").encode()).face == "mono"


def _end_field(ended: _Field, content: Content) -> None:
    if link := _LINK_FIELD.match(ended.code):
        _add_link(content, ended.start, link[1])
    elif (overstruck := _OVERSTRUCK.match(ended.code)) and ended.start >= len(content.parts):
        content.parts.append(overstruck[1])  # a character under pinyin or in a ring exists only in the code


def _add_link(content: Content, start: int, target: str) -> None:
    if target and (words := "".join(content.parts[start:]).strip()):
        content.links.append(f"[{words}]({target})")
