import pytest
from support.pdfs import SONG, Pdf

from corpusmill.core import render_markdown

BODY = "所有货物入库之前都要核对品名和数量，并由两名保管员共同在单据上签字确认。"


def test_headings_nest_by_size_and_then_by_number(tmp_path):
    pdf = Pdf(tmp_path).text(60, 200, "仓库手册", size=22).text(60, 240, "一、入库", size=14)
    pdf.text(60, 270, "（一）验收", size=14).text(60, 300, BODY).text(60, 340, "二、出库", size=14).text(60, 370, BODY)
    assert [(block.level, block.text) for block in pdf.blocks() if block.kind == "heading"] == [
        (1, "仓库手册"),
        (2, "一、入库"),
        (3, "（一）验收"),
        (2, "二、出库"),
    ]


def test_a_bold_line_is_a_heading_but_a_bold_sentence_is_not(tmp_path):
    pdf = Pdf(tmp_path).text(60, 200, "Returns", font="Helvetica-Bold").text(60, 225, "Goods come back within a week.")
    pdf.text(60, 260, "Never sign blank.", font="Helvetica-Bold").text(60, 290, "Ask the manager if you are in doubt.")
    assert [block.kind for block in pdf.blocks()] == ["heading", "paragraph", "paragraph", "paragraph"]


def test_lists_nest_by_indent(tmp_path):
    pdf = Pdf(tmp_path).text(60, 200, "1. Unload").text(80, 214, "• Boxes", "• Drums").text(60, 242, "2. Count")
    assert render_markdown(pdf.blocks()) == "1. Unload\n    - Boxes\n    - Drums\n2. Count"


def test_code_keeps_its_lines_and_indents(tmp_path):
    code = ["def total(rows):", "    count = 0", "", "    return count"]
    blocks = Pdf(tmp_path).text(60, 200, BODY).text(60, 230, *code, font="Courier").blocks()
    assert (blocks[1].kind, blocks[1].text) == ("code", "\n".join(code))


def test_a_typewritten_letter_is_not_code(tmp_path):
    lines = ["We thank you for the order, which left our", "depot this morning."]
    (block,) = Pdf(tmp_path).text(60, 200, *lines, font="Courier").blocks()
    assert (block.kind, block.text) == ("paragraph", " ".join(lines))


def test_a_formula_keeps_its_exponent(tmp_path):
    pdf = Pdf(tmp_path).text(60, 200, BODY).text(200, 240, "A =").text(220, 240, "π", font="Symbol")
    block = pdf.text(226, 240, "r").text(230, 236, "2", size=7).blocks()[1]
    assert (block.kind, block.text) == ("formula", "A = πr²")


def test_dot_leaders_shrink(tmp_path):
    pdf = Pdf(tmp_path).text(60, 300, "Receiving " + "." * 80 + " 3", "Shipping " + "." * 82 + " 7")
    assert pdf.texts() == ["Receiving … 3", "Shipping … 7"]


@pytest.mark.parametrize("shift", [0, 0.3, 0.9])
@pytest.mark.parametrize("step", [1, 3, 20])
def test_text_drawn_twice_is_read_once(tmp_path, shift, step):
    pdf, text = Pdf(tmp_path), "谢谢各位，请看看第1100号单据。"
    x = 60
    for start in range(0, len(text), step):
        piece = text[start : start + step]
        pdf.text(x, 300, piece, font=SONG).text(x + shift, 300 + shift / 2, piece, font=SONG)
        x += pdf.canvas.stringWidth(piece, SONG, 10)
    assert pdf.texts() == [text]


def test_han_characters_have_no_spaces_between_them(tmp_path):
    pdf = Pdf(tmp_path).text(60, 300, "仓 库 管理 制度。")
    for n, character in enumerate("入库须知"):
        pdf.text(60 + 30 * n, 200, character)
    assert pdf.texts() == ["入库须知", "仓库管理制度。"]


def test_chinese_in_columns_is_read_downwards_from_the_right(tmp_path):
    pdf = Pdf(tmp_path)
    for n, character in enumerate(BODY):
        pdf.text(400 - 16 * (n // 20), 300 + 10 * (n % 20), character, font=SONG)
    assert pdf.texts() == [BODY]


def test_bullets_from_a_symbol_font_make_no_formula(tmp_path):
    pdf = Pdf(tmp_path).text(60, 200, "•", "•", font="Symbol").text(68, 200, "GET", "PUT")
    assert render_markdown(pdf.blocks()) == "- GET\n- PUT"
