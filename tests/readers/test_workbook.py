from datetime import date

import openpyxl
import pytest
import xlwt
from support.reading import read

ROWS = [
    ["配件价格"],
    ["单位：元", None, None, "2025年版"],
    ["类别", "名称", "单价", None, "生效"],
    [None, None, "零售", "批\n发"],
    ["天线", "吸盘", 1200.5, 0.125, date(2025, 3, 1)],
    [None, "棒状", "面议", None, date(2025, 4, 1)],
    ["价格均已含税"],
]
MERGES = ["A1:E1", "A3:A4", "B3:B4", "C3:D3", "E3:E4", "A5:A6", "C6:D6", "A7:E8"]
FORMATS = {2: "#,##0.00", 3: "0.0%", 4: 'yyyy"年"m"月"d"日"'}
EXPECTED = """# 配件价格

单位：元 2025年版

| 类别 | 名称 | 单价 零售 | 单价 批发 | 生效 |
| --- | --- | --- | --- | --- |
| 天线 | 吸盘 | 1,200.50 | 12.5% | 2025年3月1日 |
| 天线 | 棒状 | 面议 | 面议 | 2025年4月1日 |

价格均已含税"""


def workbook(path, rows, merges=(), change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    change(book)
    book.save(path)
    return path


def test_title_merges_and_formats(tmp_path):
    def set_formats(book):
        for row in book.active.iter_rows(min_row=5, max_row=6):
            for column, code in FORMATS.items():
                row[column].number_format = code

    assert read(workbook(tmp_path / "a.xlsx", ROWS, MERGES, set_formats)).texts == [EXPECTED]


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx"])
def test_the_old_format_gives_the_same(tmp_path, name):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for top, row in enumerate(ROWS):
        for left, value in enumerate(row):
            if value is not None:
                sheet.write(top, left, value, xlwt.easyxf(num_format_str=FORMATS.get(left, "General")))
    for left, top, right, bottom in map(openpyxl.utils.range_boundaries, MERGES):
        sheet.merged_ranges.append((top - 1, bottom - 1, left - 1, right - 1))
    book.save(tmp_path / name)
    assert read(tmp_path / name).texts == [EXPECTED]


def test_tables_below_and_beside_each_other(tmp_path):
    rows = [["a", "b"], [1, 1, None, "c", "d"], [2, 2, None, 3, 4], [], [], ["e", "f"], [5, 6]]
    [raw] = read(workbook(tmp_path / "a.xlsx", rows)).documents
    assert [block.text.replace("| --- | --- |\n", "") for block in raw.blocks] == [
        "| a | b |\n| 1 | 1 |\n| 2 | 2 |",
        "| c | d |\n| 3 | 4 |",
        "| e | f |\n| 5 | 6 |",
    ]


def test_each_sheet_is_records_or_a_table_or_hidden(tmp_path):
    def add_sheets(book):
        for name in ("价格", "底价"):
            for row in (["型号", "单价"], ["甲", 5]):
                (book[name] if name in book else book.create_sheet(name)).append(row)
        book["底价"].sheet_state = "hidden"

    rows = [["常见问题"], ["分类", "问题", "答案"], ["安装", "怎么装？", "拧紧。"], [None, "怎么拆？", "拧松。"]]
    found = read(workbook(tmp_path / "a.xlsx", rows, ["A1:C1", "A3:A4"], add_sheets))
    assert found.texts == [
        "用户：怎么装？\n\n客服：拧紧。",
        "用户：怎么拆？\n\n客服：拧松。",
        "# 价格\n\n| 型号 | 单价 |\n| --- | --- |\n| 甲 | 5 |",
    ]
    assert found.documents[1].fields == {"caption": "常见问题", "分类": "安装"}
    assert found.faults == [("hidden_sheet", 0)]


def test_formulas_without_a_value_are_reported(tmp_path):
    found = read(workbook(tmp_path / "a.xlsx", [["a", "b"], [1, "=A2*2"]]))
    assert (len(found.documents), found.faults) == (1, [("uncalculated", 0)])
    assert "B2" in found.refusals[0].message


def test_bad_workbooks_name_their_cause(tmp_path):
    whole = workbook(tmp_path / "a.xlsx", [[f"{row}{'x' * 30_000}"] for row in range(40)]).read_bytes()
    assert read(tmp_path / "a.xlsx", max_file_mb=1).faults == [("too_large", 0)]
    assert read(tmp_path / "a.xlsx", whole[:-200]).faults == [("truncated", 0)]
    assert read(tmp_path / "a.xls", "型号\t单价\n").faults == [("mislabelled", 0)]
