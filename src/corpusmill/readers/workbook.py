"""Excel workbooks, old and new, with each value as it is displayed."""

import io
import re
import struct
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

import openpyxl  # type: ignore[import-untyped]
import xlrd  # type: ignore[import-untyped]
from openpyxl.utils.cell import range_boundaries  # type: ignore[import-untyped]
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel  # type: ignore[import-untyped]
from xlrd.compdoc import CompDocError  # type: ignore[import-untyped]

from corpusmill.readers.base import (
    Raw,
    ReadParams,
    Refusal,
    UnreadableError,
    cut_short,
    require_size,
    require_unpackable,
)
from corpusmill.readers.cell_formats import LOCAL_FORMATS, display
from corpusmill.readers.grid import Covered, Row, clean_cell
from corpusmill.readers.sheets import Sheet, read_sheets
from corpusmill.readers.signatures import COMPOUND_FILE, encrypted

Cells = dict[int, dict[int, str]]  # the filled cells by row and column, from 0
Merge = tuple[int, int, int, int]  # first row, row after the last, first column, column after the last

_MERGE = re.compile(rb"<(?:\w+:)?mergeCell ref=\"([A-Z]+\d+:[A-Z]+\d+)\"")
_UNCALCULATED = re.compile(rb"<c r=\"([A-Z]+\d+)\"(?![^>]*t=\"str\")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>")
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")  # Excel's spelling of a control character
_MAX_CELLS = 20_000_000


def read_workbook(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    with path.open("rb") as file:
        signature = file.read(4)
    if signature != COMPOUND_FILE and not signature.startswith(b"PK"):
        message = "it is not an Excel workbook, perhaps text or XML: rename it to .csv, or save it from Excel as .xlsx"
        raise UnreadableError("mislabelled", message)
    left_out: list[Refusal] = []
    sheets = _old_sheets(path, left_out) if signature == COMPOUND_FILE else _new_sheets(path, left_out, params)
    yield from read_sheets(sheets, params)
    yield from left_out


def _new_sheets(path: Path, left_out: list[Refusal], params: ReadParams) -> Iterator[Sheet]:
    _check_package(path, params)
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # of styles and charts that it skips
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                left_out.append(_hidden(sheet.title))
                continue
            with sheet._get_source() as source:  # the streaming mode tells of neither merges nor formulas
                xml = source.read()
            if formula := _UNCALCULATED.search(xml):
                message = f"formulas from {sheet.title}!{formula[1].decode()} on have no value: save it in Excel"
                left_out.append(Refusal("uncalculated", message))
            bounds = (range_boundaries(found.decode()) for found in _MERGE.findall(xml))
            merges = [(top - 1, bottom, left - 1, right) for left, top, right, bottom in bounds]
            yield Sheet(sheet.title, _rows(_new_cells(sheet, book.epoch), merges))


def _check_package(path: Path, params: ReadParams) -> None:
    if not zipfile.is_zipfile(path):
        raise cut_short("workbook")
    with zipfile.ZipFile(path) as package:
        parts = [part for part in package.infolist() if part.filename.endswith(".xml")]
    if not any(part.filename.startswith("xl/") for part in parts):
        raise UnreadableError("mislabelled", "it is an archive or another Office file: give it its true suffix")
    size = sum(part.file_size for part in parts)
    require_unpackable(size, path.stat().st_size, params)
    require_size(size, params.max_file_mb, "max_file_mb")


def _new_cells(sheet: Any, epoch: Any) -> Cells:
    sheet.reset_dimensions()  # many programs write them wrong
    cells: Cells = {}
    for row in sheet.iter_rows():
        for cell in row:
            if (value := cell.value) is None:
                continue
            if isinstance(value, str):
                text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value).replace("\r\n", "\n")
            else:
                number = to_excel(value, epoch) if isinstance(value, date | time | timedelta) else value
                text = display(number, LOCAL_FORMATS.get(cell.style_array.numFmtId, cell.number_format), epoch)
            cells.setdefault(cell.row - 1, {})[cell.column - 1] = text
    return cells


def _old_sheets(path: Path, left_out: list[Refusal]) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(path, io.StringIO(), use_mmap=False, formatting_info=True, ragged_rows=True)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise encrypted() from None
        if "Can't find workbook" in str(error):
            raise UnreadableError("mislabelled", "it is another Office file: rename it to .doc or .ppt") from None
        raise
    except (CompDocError, IndexError, struct.error):  # its sectors lead past its end
        raise cut_short("workbook") from None
    for sheet in book.sheets():
        if sheet.visibility:
            left_out.append(_hidden(sheet.name))
            continue
        rows = enumerate(sheet.get_rows())
        cells = {
            top: {left: _old_value(cell, book) for left, cell in enumerate(row) if cell.value != ""}
            for top, row in rows
        }
        yield Sheet(sheet.name, _rows(cells, sheet.merged_cells))


def _old_value(cell: Any, book: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return str(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    key = book.xf_list[cell.xf_index].format_key
    code = LOCAL_FORMATS.get(key) or getattr(book.format_map.get(key), "format_str", None) or "General"
    value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
    return display(value, code, MAC_EPOCH if book.datemode else WINDOWS_EPOCH)


def _hidden(name: str) -> Refusal:
    return Refusal("hidden_sheet", f"the sheet {name} is hidden, so it was left out: unhide it to have it read")


def _rows(cells: Cells, merges: list[Merge]) -> Iterator[Row]:
    filled = {top: {left: clean_cell(cell) for left, cell in row.items()} for top, row in cells.items() if row}
    height = max(filled, default=-1) + 1
    width = max((max(row) + 1 for row in filled.values()), default=0)
    merges = [merge for merge in merges if merge[0] < height and merge[2] < width]
    _require_few_cells(
        sum((min(bottom, height) - top) * (min(right, width) - left) for top, bottom, left, right in merges)
    )
    for top, bottom, left, right in merges:
        if value := filled.get(top, {}).get(left):
            covered = dict.fromkeys(range(left, min(right, width)), Covered(value)) | {left: value}
            is_caption = right - left > 1 and all(left <= column < right for column in filled[top])
            for number in range(top, top + 1 if is_caption else min(bottom, height)):
                filled.setdefault(number, {}).update(covered)
    _require_few_cells(len(filled) * width)
    for number in sorted(filled):
        yield Row(number + 1, [filled[number].get(column, "") for column in range(width)])


def _require_few_cells(count: int) -> None:
    if count > _MAX_CELLS:
        raise UnreadableError("too_large", f"a sheet spans over {_MAX_CELLS:,} cells: split it, or save it as CSV")
