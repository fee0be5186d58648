"""The workbook that a reviewer fills in."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from openpyxl import Workbook, load_workbook  # type: ignore[import-untyped]
from openpyxl.cell import WriteOnlyCell  # type: ignore[import-untyped]
from openpyxl.styles import Alignment, Font  # type: ignore[import-untyped]
from openpyxl.worksheet.datavalidation import DataValidation  # type: ignore[import-untyped]

from corpusmill.core import UsageError
from corpusmill.generate.markdown import headings
from corpusmill.generate.review.items import Item
from corpusmill.generate.review.verdicts import Choice, Verdict, as_shown, read_transcript, text_key

_WIDTHS = {"verdict": 13, "text": 70, "source text": 70, "source": 28, "method": 12, "key": 30}
_CELL_CHARS = 16_000  # Excel holds 32,767 UTF-16 units, and a character may take two
_CUT = "\n[…]"
_KEY = re.compile(r"(page|sample)-[0-9a-f]{20}")
_SPELLINGS: dict[Choice, str] = {
    "accept": "accept accepted yes ok 接受 通过 采纳",
    "reject": "reject rejected no 拒绝 不通过 驳回",
    "regenerate": "regenerate redo 重新生成 重写",
    "edit": "edit edited 修改 编辑",
}
_CHOICES = {word: choice for choice, words in _SPELLINGS.items() for word in words.split()}
_HELP = "Pick a verdict, or correct the text in place. Leave both alone to skip the row. Don't change the key."


def write_workbook(path: Path, items: Sequence[Item]) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("review")
    for letter, width in zip("ABCDEF", _WIDTHS.values(), strict=True):
        sheet.column_dimensions[letter].width = width
    sheet.freeze_panes = "B2"
    wrapped, plain = Alignment(wrap_text=True, vertical="top"), Font(size=11)

    def cell(text: str, font: Font = plain) -> WriteOnlyCell:
        text = as_shown(text)
        made = WriteOnlyCell(sheet, text if len(text) <= _CELL_CHARS else text[:_CELL_CHARS] + _CUT)
        # Text that starts with "=" is no formula, now or after the reviewer has edited it.
        made.data_type, made.quotePrefix = "s", text.startswith(tuple("=+-@"))
        made.alignment, made.font = wrapped, font
        return made

    sheet.append([cell(name, Font(size=11, bold=True)) for name in _WIDTHS])
    for item in items:
        sheet.append([None, *map(cell, (item.text, item.source_text, item.source, item.method, item.key))])
    choices = DataValidation("list", f'"{",".join(_SPELLINGS)}"', showInputMessage=True, prompt=_HELP)
    choices.add(f"A2:A{len(items) + 2}")
    sheet.data_validations.append(choices)
    book.save(path)


def read_workbook(path: Path, mask: Callable[[str], str]) -> list[tuple[str, Verdict]]:
    """Every verdict after its place, or an error that names the first unclear row. Edits go through `mask`."""
    verdicts: dict[str, tuple[str, Verdict]] = {}
    for place, row in _rows(path):
        try:
            verdict = _verdict(row, mask)
            if verdict and verdicts.setdefault(verdict.key, (place, verdict))[1].verdict != verdict.verdict:
                raise ValueError("an earlier row gives the same text another verdict")
        except ValueError as error:
            raise UsageError(f"{path}, {place}: {error}; nothing was imported") from None
    return list(verdicts.values())


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows below the header of each sheet that has one, wherever that and its columns have been moved."""
    try:
        book = load_workbook(path, data_only=True)
    except OSError:
        raise
    except Exception:  # a zip, XML or format error, of many types
        raise UsageError(f"{path} is not a workbook: save it as .xlsx") from None
    found = False
    for sheet in book.worksheets:
        header: list[str] = []
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = ["" if value is None else as_shown(str(value)) for value in values]
            names = [" ".join(cell.lower().split()) for cell in cells]
            if {"verdict", "text", "key"} <= set(names):
                header, found = names, True
            elif header:
                yield f"sheet {sheet.title}, row {number}", dict(zip(header, cells, strict=True))
    if not found:
        raise UsageError(f"{path} has no columns verdict, text and key: start from `corpusmill review export`")


def _verdict(row: dict[str, str], mask: Callable[[str], str]) -> Verdict | None:
    word, text, key, source = row["verdict"].lower(), row["text"], row["key"].lower(), row.get("source", "")
    if not _KEY.fullmatch(key):
        if word in _CHOICES:
            raise ValueError("its key is missing or was changed")
        return None
    if word and word not in _CHOICES:
        raise ValueError(f"the verdict must be one of {', '.join(_SPELLINGS)}")
    kind: Literal["page", "sample"] = "page" if key.startswith("page") else "sample"
    choice = _CHOICES.get(word)
    edited = text_key(kind, text) != key and not text.endswith(_CUT)
    if choice in ("reject", "regenerate") or (choice == "accept" and not edited):
        return Verdict(key, choice, mask(source))
    if not edited:
        if choice:
            raise ValueError("the verdict is edit, but the text is unchanged, or too long to edit here")
        return None
    if kind == "sample" and not read_transcript(text):
        raise ValueError("an edited sample must keep its [Q] and [A] marks, in turn and at the starts of lines")
    if kind == "page" and not (text.startswith("# ") and [level for level, _ in headings(text)].count(1) == 1):
        raise ValueError("an edited page must start with its one `# ` title")
    return Verdict(key, "edit", mask(source), mask(text))
