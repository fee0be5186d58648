import pytest
from reportlab.platypus import SimpleDocTemplate, Table
from support.pdfs import SONG, Pdf

from corpusmill.core import table_rows
from corpusmill.readers import ReadParams, read_file

ROWS = [["品名", "数量", "库位"], ["纸箱", "120", "东区"], ["胶带", "45", "西区"], ["托盘", "8", "北区"]]


def tables(blocks):
    return [table_rows(block) for block in blocks if block.kind == "table"]


@pytest.mark.parametrize("style", [{}, {"sides": False}, {"ruled": False, "height": 18}])
def test_a_table_keeps_its_cells_and_its_place(tmp_path, style):
    blocks = (
        Pdf(tmp_path).text(60, 400, "以上为三月库存。").table(200, ROWS, **style).text(60, 180, "库存如下：").blocks()
    )
    assert [block.kind for block in blocks] == ["paragraph", "table", "paragraph"]
    assert tables(blocks) == [ROWS]


def test_wrapped_cells_are_joined(tmp_path):
    rows = [["说明", "Note", "金额"], ["易碎物品单\n独存放", "Keep in the ware-\nhouse", "1,250,0\n00.00"]]
    assert tables(Pdf(tmp_path).table(200, rows).blocks())[0][1] == [
        "易碎物品单独存放",
        "Keep in the warehouse",
        "1,250,000.00",
    ]


@pytest.mark.parametrize("repeated", [ROWS[:1], []])
def test_a_table_goes_on_over_a_page(tmp_path, repeated):
    pdf = Pdf(tmp_path).table(700, ROWS[:2]).text(290, 810, "1").next_page()
    assert tables(pdf.table(60, repeated + ROWS[2:]).text(290, 810, "2").blocks()) == [ROWS]


def test_a_row_cut_by_the_page_is_made_whole(tmp_path):
    pdf = Pdf(tmp_path).table(700, [ROWS[0], ["加厚防潮的五层瓦", "120", "东区"]]).next_page()
    (table,) = tables(pdf.table(60, [["楞纸箱", "", ""], ROWS[2]]).blocks())
    assert table == [ROWS[0], ["加厚防潮的五层瓦楞纸箱", "120", "东区"], ROWS[2]]


def test_merged_cells_reach_each_row_and_a_header_of_two_rows_becomes_one(tmp_path):
    rows = [["库区", "数量", ""], ["", "入库", "出库"], ["东区", "5", "3"], ["", "7", "2"]]
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (0, 2), (0, 3))]
    style = [*spans, ("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, -1), SONG)]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Table(rows, colWidths=80, style=style)])
    (document,) = read_file(tmp_path / "a.pdf", ReadParams())
    assert tables(document.blocks) == [[["库区", "数量 入库", "数量 出库"], ["东区", "5", "3"], ["东区", "7", "2"]]]


def test_a_table_that_is_printed_sideways_is_read(tmp_path):
    pdf = Pdf(tmp_path)
    pdf.canvas.translate(842, 0)
    pdf.canvas.rotate(90)
    assert tables(pdf.table(100, ROWS).blocks()) == [ROWS]


def test_a_frame_around_text_is_no_table(tmp_path):
    (block,) = Pdf(tmp_path).table(200, [["注意防潮。"]]).blocks()
    assert (block.kind, block.text) == ("paragraph", "注意防潮。")
