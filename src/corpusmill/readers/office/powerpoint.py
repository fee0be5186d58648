"""PowerPoint: a deck is one document, with a heading and a page number for each slide."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from corpusmill.core import Block
from corpusmill.core.text import has_han
from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError
from corpusmill.readers.office.parts import Part, is_on, main_part, value, whole
from corpusmill.readers.office.slide_order import Shape, reading_order
from corpusmill.readers.office.slide_text import table_blocks, text_blocks
from corpusmill.readers.office.tables import graphic_blocks
from corpusmill.readers.text_lines import columns
from corpusmill.readers.zips import Package, open_zip

_FURNITURE = ("sldNum", "dt", "ftr", "hdr")
_TITLES = ("title", "ctrTitle")
_PLACEHOLDER = "*/nvPr/ph"
_USUAL_SIZE = 1800  # in hundredths of a point
_MAX_TITLE_COLUMNS = 80


class _Frame(NamedTuple):
    """Where a group's own coordinates lie on the slide."""

    shift: tuple[float, float] = (0, 0)
    scale: tuple[float, float] = (1, 1)

    def place(self, transform: Element | None) -> tuple[tuple[float, float], tuple[float, float]]:
        (x, y), (width, height) = _pair(transform, "off", "x", "y"), _pair(transform, "ext", "cx", "cy")
        across, down = self.scale
        return (self.shift[0] + x * across, self.shift[1] + y * down), (width * across, height * down)

    def inside(self, transform: Element | None) -> "_Frame":
        start, extent = self.place(transform)
        (x, y), (width, height) = _pair(transform, "chOff", "x", "y"), _pair(transform, "chExt", "cx", "cy")
        if not width or not height:
            return self
        across, down = extent[0] / width, extent[1] / height
        return _Frame((start[0] - x * across, start[1] - y * down), (across, down))


def _pair(transform: Element | None, tag: str, first: str, second: str) -> tuple[int, int]:
    return whole(value(transform, tag, attribute=first)), whole(value(transform, tag, attribute=second))


def read_powerpoint(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    blocks: list[Block] = []
    hidden = []
    with open_zip(path) as archive:
        deck = main_part(Package(archive, params), "presentation")
        templates: dict[str, Part] = {}
        for number, entry in enumerate(deck.root.iterfind("sldIdLst/sldId"), 1):
            if (slide := deck.follow(entry.get("r:id", ""))) is None:
                raise UnreadableError("damaged", f"slide {number} is missing: open it and save it again")
            if not is_on(slide.root.get("show", "1")):
                hidden.append(str(number))
                continue
            shapes = list(_shapes(slide.root.iterfind("cSld/spTree/*"), slide, _templates(slide, templates), _Frame()))
            found = [*_slide_blocks(shapes, is_first=number == 1), *_notes(slide)]
            blocks += (replace(block, page=number) for block in found)
    if blocks:
        yield Raw(blocks, title=blocks[0].text if blocks[0].kind == "heading" and blocks[0].level == 1 else "")
    elif not hidden:
        raise UnreadableError("empty", "its slides hold no text: if they are pictures, save it as PDF for OCR")
    if hidden:
        yield Refusal("hidden_slide", f"hidden slides were left out ({', '.join(hidden)}): unhide them")


def _templates(slide: Part, known: dict[str, Part]) -> list[Element]:
    """Its layout and its master, each parsed once for the deck."""
    chain = [slide]
    for kind in ("slideLayout", "slideMaster"):
        if template := chain[-1].related(kind):
            chain.append(known.setdefault(template.name, template))
    return [template.root for template in chain[1:]]


def _shapes(elements: Iterator[Element], slide: Part, templates: list[Element], frame: _Frame) -> Iterator[Shape]:
    for element in elements:
        if is_on(value(element, "*/cNvPr", attribute="hidden")):
            continue
        if element.tag in ("grpSp", "AlternateContent", "Choice"):
            yield from _shapes(iter(element), slide, templates, frame.inside(element.find("grpSpPr/xfrm")))
        elif element.tag in ("sp", "graphicFrame") and (role := _role(element)) not in _FURNITURE:
            models = _models(element, templates)
            if blocks := _content(element, slide, _list_styles(role, models, templates)):
                placed = (found for shape in (element, *models) for found in shape.iter("xfrm"))
                sizes = [whole(run.get("sz"), _USUAL_SIZE) for run in element.iterfind("txBody/p/r/rPr")]
                yield Shape(*frame.place(next(placed, None)), blocks, role, max(sizes, default=_USUAL_SIZE))


def _role(shape: Element) -> str:
    return "" if shape.find(_PLACEHOLDER) is None else value(shape, _PLACEHOLDER, "obj", "type")


def _models(shape: Element, templates: list[Element]) -> list[Element]:
    """The placeholders that a shape inherits from: the layout's by its index, the master's by its type."""
    if not (role := _role(shape)):
        return []
    index = value(shape, _PLACEHOLDER, "0", "idx")
    kind = "title" if role in _TITLES else "body"
    layout, master = ([s for s in t.iter("sp") if _role(s)] for t in (*templates, Element(""), Element(""))[:2])
    models = [model for model in layout if value(model, _PLACEHOLDER, "0", "idx") == index][:1]
    return models + [model for model in master if _role(model) == kind][:1]


def _list_styles(role: str, models: list[Element], templates: list[Element]) -> list[Element]:
    styles = [style for model in models for style in model.iterfind("txBody/lstStyle")]
    if role in ("body", "obj"):
        styles += (style for template in templates for style in template.iterfind("txStyles/bodyStyle"))
    return styles


def _content(shape: Element, slide: Part, styles: list[Element]) -> list[Block]:
    blocks = [block for body in shape.iterfind("txBody") for block in text_blocks(body, slide, styles)]
    for graphic in shape.iterfind("graphic/graphicData/*"):
        if graphic.tag == "tbl":
            blocks += table_blocks(graphic, slide)
        elif graphic.tag in ("chart", "relIds"):
            blocks += graphic_blocks(graphic, slide)
    return blocks


def _slide_blocks(shapes: list[Shape], *, is_first: bool) -> Iterator[Block]:
    title = next((shape for shape in shapes if shape.role in _TITLES), None) or _drawn_title(shapes)
    if title:
        yield Block("heading", " ".join(" ".join(block.text for block in title.blocks).split()), 1 if is_first else 2)
    for shape in reading_order([shape for shape in shapes if shape is not title]):
        yield from shape.blocks


def _drawn_title(shapes: list[Shape]) -> Shape | None:
    """Many decks have plain text boxes for titles: one short line, in the largest type, at the top."""
    worded = [shape for shape in shapes if any(char.isalpha() for char in shape.blocks[0].text)]
    if not worded:
        return None
    top = min(worded, key=lambda shape: (shape.start[1], -shape.size))
    is_line = len(top.blocks) == 1 and top.blocks[0].kind == "paragraph"
    is_largest = top.size > _USUAL_SIZE and all(shape.size <= top.size for shape in worded)
    return top if is_line and is_largest and columns(top.blocks[0].text) <= _MAX_TITLE_COLUMNS else None


def _notes(slide: Part) -> list[Block]:
    if (page := slide.related("notesSlide")) is None:
        return []
    bodies = (body for shape in page.root.iter("sp") if _role(shape) in ("body", "") for body in shape.iter("txBody"))
    blocks = [block for body in bodies for block in text_blocks(body, page)]
    if blocks and blocks[0].kind == "paragraph":
        blocks[0].text = ("备注：" if has_han(blocks[0].text) else "Notes: ") + blocks[0].text
    return blocks
