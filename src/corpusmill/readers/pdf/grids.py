"""The cells that ruled lines enclose. pdfplumber finds them, from lines that have already been read."""

from typing import Any

from corpusmill.readers.pdf.geometry import Box

_SNAP = 3.0  # points within which two rules are one
_MAX_CROSSINGS = 20_000  # more is a chart or a map, and finding cells takes more than linear time


def find_grids(rules: list[Box]) -> list[list[Box]]:
    """The cells of each grid."""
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
            ends = sorted(column["top"] for column in columns)[1], sorted(column["bottom"] for column in columns)[-2]
            sides.update((row["x0"], y, row["x1"], y) for y in ends)
    return [_edge(side) for side in sorted(sides)]
