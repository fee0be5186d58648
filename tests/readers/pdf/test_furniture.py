import pytest
from support.pdfs import Pdf
from support.reading import read

BODIES = ["货物到达后先核对数量。", "验收合格的货物当天入库。", "出库须凭主管签字的单据。", "每月最后一天盘点。"]


def book(tmp_path, decorate):
    pdf = Pdf(tmp_path)
    for page, body in enumerate(BODIES, 1):
        decorate(pdf, page)
        pdf.text(60, 120, body).next_page()
    return pdf.texts()


@pytest.mark.parametrize(
    "form", ["{}", "- {} -", "— {} —", "第 {} 页 共 4 页", "Page {} of 4", "{} / 4", "内部资料 {}"]
)
def test_running_headers_and_page_numbers_go(tmp_path, form):
    assert book(tmp_path, lambda pdf, n: pdf.text(60, 40, "远山仓储管理手册").text(280, 800, form.format(n))) == BODIES


def test_headers_that_differ_on_odd_and_even_pages_go(tmp_path):
    assert book(tmp_path, lambda pdf, n: pdf.text(60, 40, ["管理手册", "远山仓储"][n % 2])) == BODIES


@pytest.mark.parametrize(("form", "size"), [("第{}章 总则", 10), ("Step {}", 16), ("Section {}", 10)])
def test_section_titles_that_open_each_page_stay(tmp_path, form, size):
    texts = book(tmp_path, lambda pdf, n: pdf.text(60, 70, form.format(n), size=size))
    assert texts[::2] == [form.format(n) for n in range(1, 5)]


def test_a_title_stays_where_a_header_repeats_it(tmp_path):
    def decorate(pdf, page):
        pdf.text(60, 40, "入库流程", size=8)
        if page == 1:
            pdf.text(60, 90, "入库流程", size=16)

    assert book(tmp_path, decorate) == ["入库流程", *BODIES]


def test_a_slanted_watermark_goes(tmp_path):
    def stamp(pdf, page):
        pdf.canvas.saveState()
        pdf.canvas.rotate(40)
        pdf.text(300, 700, "严禁外传", size=50)
        pdf.canvas.restoreState()

    assert book(tmp_path, stamp) == BODIES
    assert read(tmp_path / "made.pdf").documents[0].fields == {"watermark_chars": 16}


def test_what_goes_from_the_margins_is_counted(tmp_path):
    book(tmp_path, lambda pdf, page: pdf.text(60, 40, "远山仓储").text(280, 800, str(page)))
    assert read(tmp_path / "made.pdf").documents[0].fields == {"margin_chars": 20}


def test_a_header_that_names_the_chapter_goes(tmp_path):
    def decorate(pdf, page):
        pdf.text(60, 40, f"Chapter {(page + 1) // 2}: Stock").text(520, 40, str(page))

    assert book(tmp_path, decorate) == BODIES
