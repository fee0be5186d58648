"""Tables with ruled lines: words put into their cells."""

from bisect import bisect_right
from collections import defaultdict

from corpusmill.readers.labels import FIGURE
from corpusmill.readers.pdf.geometry import Box, Run, group_rows, main_style
from corpusmill.readers.pdf.grids import find_grids
from corpusmill.readers.pdf.lines import gather_runs, join_runs

Slots = list[list[Box | None]]  # the cell that covers each row and column

_MAX_HEADER_ROWS = 4


def take_ruled_tables(words: list[Run], rules: list[Box]) -> tuple[list[Run], list[Run]]:
    """The tables, and the words that are in none."""
    tables = []
    for cells in sorted(find_grids(rules), key=_area):
        table, outside = _fill(cells, words)
        if table:
            tables.append(table)
            words = outside
    return tables, words


def _area(cells: list[Box]) -> float:
    return sum((right - left) * (bottom - top) for left, top, right, bottom in cells)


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
    contents = {cell: group_rows(gather_runs(inside)) for cell, inside in held.items()}
    if len(columns) < 2 or len(held) < 0.15 * len(cells) or _is_frame(list(contents.values())):
        return None, words
    texts = {cell: "\n".join(join_runs(row).text for row in rows) for cell, rows in contents.items()}
    slots = [[owners.get((row, column)) for column in columns] for row in sorted({ys.index(cell[1]) for cell in held})]
    size, _ = main_style(word for inside in held.values() for word in inside)
    order = min(inside[0].order for inside in held.values())
    return Run("", xs[0], ys[0], xs[-1], ys[-1], size, order=order, cells=_rows(slots, texts)), outside


def _is_frame(contents: list[list[list[Run]]]) -> bool:
    """Whether the lines only frame text that has columns of its own."""
    divided = sum(len(rows) for rows in contents if sum(len(row) > 1 for row in rows) > 3)
    return divided > 0.3 * sum(map(len, contents))


def _rows(slots: Slots, texts: dict[Box, str]) -> list[list[str]]:
    """A cell that spans rows is carried to each of them. A header of several rows becomes one."""
    depth = _header_depth(slots, texts)
    stacks = zip(*slots[:depth], strict=True)
    header = [" ".join(texts[cell] for cell in dict.fromkeys(stack) if cell and cell in texts) for stack in stacks]
    rows = [header] if depth else []
    for row in slots[depth:]:
        starts = [cell if cell != before else None for before, cell in zip([None, *row], row, strict=False)]
        rows += _unstack([texts.get(cell, "") if cell else "" for cell in starts])
    return rows


def _header_depth(slots: Slots, texts: dict[Box, str]) -> int:
    """The rows of a header in which one cell spans rows and another spans columns; else 0."""
    top = slots[0]
    depth = sum(any(cell and cell == upper for upper, cell in zip(top, row, strict=True)) for row in slots)
    if not 1 < depth <= min(_MAX_HEADER_ROWS, len(slots) - 1) or len(set(top)) >= len(set(slots[depth - 1])):
        return 0
    has_figures = any(FIGURE.fullmatch(texts.get(cell, "")) for cell in top if cell)
    return 0 if has_figures else depth


def _unstack(row: list[str]) -> list[list[str]]:
    """Several rows with no rule between them show as cells that each hold a stack of figures."""
    stacks = [cell.split("\n") for cell in row]
    depth = max(map(len, stacks))
    figures = [stack for stack in stacks if len(stack) == depth and all(map(FIGURE.fullmatch, stack))]
    alike = [stack for stack in figures if len({len(line.partition(".")[2]) for line in stack}) == 1]
    if depth == 1 or len(alike) < 2 or any(1 < len(stack) < depth for stack in stacks):
        return [row]
    return [[stack[line % len(stack)] for stack in stacks] for line in range(depth)]
