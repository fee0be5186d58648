"""Tables of Word and PowerPoint, and the data of their charts and diagrams."""

from collections import defaultdict
from datetime import datetime
from xml.etree.ElementTree import Element

from corpusmill.core import Block, table_block
from corpusmill.readers.base import UnreadableError
from corpusmill.readers.cell_formats import display
from corpusmill.readers.grid import MAX_VALUE_CHARS, Covered, Row
from corpusmill.readers.office.parts import Part, whole

_EPOCH = datetime(1899, 12, 30)
_MAX_CARRIED_CHARS = 20_000_000


def merged_table(rows: list[list[str]]) -> list[Block]:
    """Title rows as paragraphs, then the table. `rows` has a merged cell's text in each of its places."""
    rows = [row for row in rows if any(row)]
    width = max(map(len, rows), default=0)
    if width * len(rows) + sum(len(cell) for row in rows for cell in row) > _MAX_CARRIED_CHARS:
        raise UnreadableError("too_large", f"a table unfolds into over {_MAX_CARRIED_CHARS:,} characters: split it")
    rows = [row + [""] * (width - len(row)) for row in rows]
    blocks = []
    while len(rows) > 2 and (first := Row(0, rows[0])).width == 1 and all(first.cells):
        blocks.append(Block("paragraph", rows.pop(0)[0]))
    used = sorted(set().union(*(Row(0, row).columns for row in rows)))
    rows = [[row[column] for column in used] for row in rows]
    while len(rows) > 2 and _is_upper_header(rows[0], rows[1]):
        rows[:2] = [[" ".join(dict.fromkeys(filter(None, names))) for names in zip(*rows[:2], strict=True)]]
    return [*blocks, table_block([_said_once(row, rows[0]) for row in rows])] if used else blocks


def _is_upper_header(upper: list[str], lower: list[str]) -> bool:
    """One cell spans columns that the row below names, while the corner is empty or another cell spans both rows."""
    pairs = list(zip(upper, lower, strict=True))
    spanning = any(isinstance(above, Covered) and below and not isinstance(below, Covered) for above, below in pairs)
    return spanning and (not lower[0] or any(above and above == below for above, below in pairs))


def _said_once(row: list[str], header: list[str]) -> list[str]:
    """A short value holds for each named column that it spans. In a form, cells span only to line up."""
    repeats = Row(0, row).width > 1 and all(header[1:]) and not Row(0, header).is_merged
    longest = MAX_VALUE_CHARS if repeats else 0
    return ["" if isinstance(cell, Covered) and len(cell) > longest else cell for cell in row]


def one_line(blocks: list[Block]) -> str:
    """A cell's content."""
    return " ".join(map(_inline, blocks))


def _inline(block: Block) -> str:
    if block.kind == "table":
        return "; ".join(
            line.strip("| ").replace(" | ", ", ") for line in block.text.split("\n") if "--- |" not in line
        )
    fence = {"code": "`", "formula": "$"}.get(block.kind, "")
    return f"{fence}{block.text}{fence}" if fence else f"{block.label} {block.text}".lstrip()


def graphic_blocks(graphic: Element, part: Part) -> list[Block]:
    """What a `chart` element or a SmartArt's `relIds` leads to."""
    source = part.follow(graphic.get("r:id") or graphic.get("r:dm", ""))
    if source is None:
        return []
    return _chart(source.root) if graphic.tag == "chart" else _diagram(source.root)


def _words(element: Element | None) -> str:
    lines = [] if element is None else element.iter("p")
    return " ".join(filter(None, ("".join(run.text or "" for run in line.iter("t")).strip() for line in lines)))


def _chart(chart: Element) -> list[Block]:
    """Its title, and the values that it shows, with a column for each series."""
    header, categories, columns = [""], dict[int, str](), []
    for series in chart.iter("ser"):
        header.append(" ".join(name.text or "" for name in series.iterfind("tx//v")))
        categories = _points(series, "cat", "xVal") | categories
        columns.append(_points(series, "val", "yVal"))
    rows = [[column.get(index, "") for column in (categories, *columns)] for index in sorted(set().union(*columns))]
    title = _words(chart.find("chart/title"))
    return [Block("paragraph", title)] * bool(title) + (merged_table([header, *rows]) if rows else [])


def _points(series: Element, *tags: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for data in (child for child in series if child.tag in tags):
        code = data.findtext(".//formatCode")
        for point in data.iter("pt"):
            text = point.findtext("v", "")
            is_number = code and text.lstrip("-").replace(".", "", 1).isdecimal()
            shown = display(float(text), code, _EPOCH) if code and is_number else text
            points.setdefault(whole(point.get("idx")), shown)
    return points


def _diagram(model: Element) -> list[Block]:
    """SmartArt is a tree of texts, so it becomes a nested list."""
    points = {point.get("modelId"): point for point in model.iter("pt")}
    children = defaultdict(list)
    for link in sorted(model.iter("cxn"), key=lambda link: whole(link.get("srcOrd"))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")].append(link.get("destId"))
    blocks = []
    pending = [(key, 0) for key, point in points.items() if point.get("type") == "doc"]
    while pending:
        key, depth = pending.pop()
        if text := _words(points.pop(key, None)):
            blocks.append(Block("item", text, depth))
        pending += [(child, depth + bool(text)) for child in reversed(children.pop(key, []))]
    return blocks
