"""A mistune plugin for tables as people write them. Its own refuses a table in which one row is ragged."""

import re

from mistune import BlockParser, BlockState, Markdown

_TABLE_START = r"^ {0,3}(?=[^\n|]*\|)[^\n]+\n(?=[^\n|]*\|)[ \t|:]*-[ \t|:-]*$"
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def lenient_tables(md: Markdown) -> None:
    parser = md.block
    parser.register("table", _TABLE_START, _parse_table, before="paragraph")
    for rules in (parser.list_rules, parser.block_quote_rules):
        parser.insert_rule(rules, "table", before="paragraph")


def _parse_table(parser: BlockParser, start: re.Match[str], state: BlockState) -> int:
    lines = [start[0].partition("\n")[0]]
    position = start.end() + 1
    while position < state.cursor_max and "|" in (line := state.get_line(position)):
        lines.append(line)
        position += len(line)
    state.append_token({"type": "table", "rows": [_cells(line) for line in lines]})
    return position


def _cells(line: str) -> list[str]:
    line = line.strip().removeprefix("|")
    cells = _CELL_BORDER.split(line)
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.strip().replace("\\|", "|") for cell in cells]
