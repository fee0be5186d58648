import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm, Pt
from support.office import saved
from support.reading import read

COVER, BULLETS, BLANK = 0, 1, 6


@pytest.fixture
def deck():
    return pptx.Presentation()


def add_slide(deck, layout, title=None):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    if title:
        slide.shapes.title.text = title
    return slide


def add_box(shapes, left, top, text, size=14):
    frame = shapes.add_textbox(Cm(left), Cm(top), Cm(8), Cm(2)).text_frame
    frame.text = text
    frame.paragraphs[0].runs[0].font.size = Pt(size)


def test_titles_bullets_notes_and_pages(tmp_path, deck):
    add_slide(deck, COVER, "泵房培训")
    slide = add_slide(deck, BULLETS, "启动")
    slide.placeholders[1].text = "检查油位\n不低于中线"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    slide.notes_slide.notes_text_frame.text = "现场演示一遍。"
    found = read(tmp_path / "a.pptx", saved(deck))
    assert found.texts == ["# 泵房培训\n\n## 启动\n\n- 检查油位\n    - 不低于中线\n\n备注：现场演示一遍。"]
    assert [block.page for block in found.documents[0].blocks] == [1, 2, 2, 2, 2]


def test_cards_are_read_one_by_one_whatever_order_they_were_drawn_in(tmp_path, deck):
    shapes = add_slide(deck, BLANK).shapes
    add_box(shapes, 12, 8, "关闭出口阀门以后再断电")
    add_box(shapes.add_group_shape().shapes, 1, 8, "确认油位正常以后再合闸")
    add_box(shapes, 12, 5, "停机")
    add_box(shapes, 1, 5, "启动")
    add_box(shapes, 1, 1, "操作要点", size=32)
    [text] = read(tmp_path / "a.pptx", saved(deck)).texts
    assert text.split("\n\n") == ["# 操作要点", "启动", "确认油位正常以后再合闸", "停机", "关闭出口阀门以后再断电"]


def test_tables_and_charts(tmp_path, deck):
    shapes = add_slide(deck, BLANK).shapes
    table = shapes.add_table(3, 2, Cm(1), Cm(1), Cm(9), Cm(4)).table
    for place, text in enumerate(["泵", "部件", "一号", "叶轮", "", "轴承"]):
        table.cell(*divmod(place, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    data = CategoryChartData(number_format="0%")
    data.categories = ["三月", "四月"]
    data.add_series("完好率", [0.9, 0.95])
    shapes.add_chart(XL_CHART_TYPE.LINE, Cm(1), Cm(9), Cm(9), Cm(4), data)
    assert read(tmp_path / "a.pptx", saved(deck)).texts == [
        "| 泵 | 部件 |\n| --- | --- |\n| 一号 | 叶轮 |\n| 一号 | 轴承 |\n\n"
        "|  | 完好率 |\n| --- | --- |\n| 三月 | 90% |\n| 四月 | 95% |"
    ]


def test_a_hidden_slide_gets_a_ledger_row(tmp_path, deck):
    add_slide(deck, COVER, "泵房培训")
    add_slide(deck, COVER, "底价").element.set("show", "0")
    found = read(tmp_path / "a.pptx", saved(deck))
    assert (found.texts, found.faults) == (["# 泵房培训"], [("hidden_slide", 0)])
