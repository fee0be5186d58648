"""Tables with ruled lines. pdfplumber finds the cells, from lines that PDFium has already read."""

import re
from bisect import bisect_right
from collections import defaultdict
from typing import Any

from corpusmill.readers.pdf.geometry import Box, Run, main_style
from corpusmill.readers.pdf.lines import gather_runs, text_lines

_SNAP = 3.0  # points within which two rules are one
_MAX_CROSSINGS = 20_000  # more is a chart or a map, and finding cells takes more than linear time
_FIGURE = re.compile(r"[-−+(]?[\d,.]*\d[%)]?")


def take_ruled_tables(words: list[Run], rules: list[Box]) -> tuple[list[Run], list[Run]]:
    """The tables, and the words that are in none."""
    tables = []
    for cells in sorted(_find_grids(rules), key=_area):
        table, outside = _fill(cells, words)
        if table:
            tables.append(table)
            words = outside
    return tables, words


def _area(cells: list[Box]) -> float:
    return sum((right - left) * (bottom - top) for left, top, right, bottom in cells)


def _find_grids(rules: list[Box]) -> list[list[Box]]:
    across = [rule for rule in rules if rule[2] - rule[0] > rule[3] - rule[1]]
    if len(across) < 2 or len(across) == len(rules):
        return []
    from pdfplumber import table

    edges = table.merge_edges([_edge(rule) for rule in rules], _SNAP, _SNAP, _SNAP, _SNAP)
    flat = [edge for edge in edges if edge["orientation"] == "h" and edge["x1"] - edge["x0"] > 2 * _SNAP]
    upright = [edge for edge in edges if edge["orientation"] == "v" and edge["bottom"] - edge["top"] > 2 * _SNAP]
    if len(flat) * len(upright) > _MAX_CROSSINGS:
        return []
    edges = table.merge_edges(flat + upright + _open_sides(flat, upright), _SNAP, _SNAP, _SNAP, _SNAP)
    return table.cells_to_tables(table.intersections_to_cells(table.edges_to_intersections(edges, _SNAP, _SNAP)))


def _edge(rule: Box) -> dict[str, Any]:
    left, top, right, bottom = rule
    if flat := right - left > bottom - top:
        top = bottom = (top + bottom) / 2
    else:
        left = right = (left + right) / 2
    sizes = {"width": right - left, "height": bottom - top, "orientation": "h" if flat else "v"}
    return {"object_type": "line", "x0": left, "x1": right, "top": top, "bottom": bottom, **sizes}


def _open_sides(flat: list[dict[str, Any]], upright: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The borders that a table leaves out: at its sides by design, or above and below at a page break."""

    def meet(row: dict[str, Any], column: dict[str, Any]) -> bool:
        within_row = row["x0"] - _SNAP <= column["x0"] <= row["x1"] + _SNAP
        return bool(within_row and column["top"] - _SNAP <= row["top"] <= column["bottom"] + _SNAP)

    sides: set[Box] = set()
    for column in upright:
        if len(rows := [row for row in flat if meet(row, column)]) > 1:
            ends = sorted(row["x0"] for row in rows)[1], sorted(row["x1"] for row in rows)[-2]
            sides.update((x, column["top"], x, column["bottom"]) for x in ends)
    for row in flat:
        if len(columns := [column for column in upright if meet(row, column)]) > 2:
            ends = max(column["top"] for column in columns), min(column["bottom"] for column in columns)
            sides.update((row["x0"], y, row["x1"], y) for y in ends)
    return [_edge(side) for side in sorted(sides)]


def _fill(cells: list[Box], words: list[Run]) -> tuple[Run | None, list[Run]]:
    xs = sorted({x for cell in cells for x in cell[::2]})
    ys = sorted({y for cell in cells for y in cell[1::2]})
    owners = {
        (row, column): cell
        for cell in cells
        for row in range(ys.index(cell[1]), ys.index(cell[3]))
        for column in range(xs.index(cell[0]), xs.index(cell[2]))
    }
    held: dict[Box, list[Run]] = defaultdict(list)
    outside: list[Run] = []
    for word in words:
        cell = owners.get((bisect_right(ys, word.middle) - 1, bisect_right(xs, (word.left + word.right) / 2) - 1))
        (held[cell] if cell else outside).append(word)
    columns = sorted({xs.index(cell[0]) for cell in held})
    if len(columns) < 2 or len(held) < 0.15 * len(cells):  # a frame around text, or a chart's grid
        return None, words
    texts = {cell: "\n".join(text_lines(gather_runs(inside))) for cell, inside in held.items()}
    rows = []
    for row in sorted({ys.index(cell[1]) for cell in held}):
        rows += _unstack(_row_texts([owners.get((row, column)) for column in columns], texts, heading=not rows))
    size, _ = main_style(word for inside in held.values() for word in inside)
    order = min(inside[0].order for inside in held.values())
    return Run("", xs[0], ys[0], xs[-1], ys[-1], size, order=order, cells=rows), outside


def _row_texts(cells: list[Box | None], texts: dict[Box, str], heading: bool) -> list[str]:
    """A cell that spans rows is carried to each. One that spans columns is carried only in a header of several."""
    carry = heading and len({cell for cell in cells if cell in texts}) > 1
    return [
        texts.get(cell, "") if cell and (carry or not column or cell != cells[column - 1]) else ""
        for column, cell in enumerate(cells)
    ]


def _unstack(row: list[str]) -> list[list[str]]:
    """Several rows with no rule between them show as cells that each hold a stack of figures."""
    stacks = [cell.split("\n") for cell in row]
    depth = max(map(len, stacks))
    figures = [stack for stack in stacks if len(stack) == depth and all(map(_FIGURE.fullmatch, stack))]
    alike = [stack for stack in figures if len({len(line.partition(".")[2]) for line in stack}) == 1]
    if depth == 1 or len(alike) < 2 or any(1 < len(stack) < depth for stack in stacks):
        return [row]
    return [[stack[line % len(stack)] for stack in stacks] for line in range(depth)]
