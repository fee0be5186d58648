import random
import textwrap

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph
from support.pdfs import SONG, Pdf

from corpusmill.readers import ReadParams, read_file

CHINESE = (
    "仓库每月盘点一次，盘点结果由主管签字确认后交给财务部门存档，发现差异的应当在三个工作日内查明原因并写出书面说明。"
)
ENGLISH = (
    "The warehouse counts its stock once a month, and the manager signs the result before it goes to the accounts "
    "office, which keeps it for five years and checks each difference against the delivery notes."
)
WORDS = ENGLISH.lower().replace(",", "").rstrip(".").split()


def test_wrapped_lines_join_with_a_space_only_in_english(tmp_path):
    pdf = Pdf(tmp_path).text(60, 200, *textwrap.wrap(CHINESE, 22)).text(60, 300, *textwrap.wrap(ENGLISH, 70))
    assert pdf.texts() == [CHINESE, ENGLISH]


def test_an_indent_or_a_short_last_line_parts_paragraphs(tmp_path):
    first, second = textwrap.wrap("　　" + CHINESE, 29, drop_whitespace=False), textwrap.wrap(CHINESE, 29)
    assert Pdf(tmp_path).text(60, 200, *first, *first, *second).text(60, 400, *second).texts()[-1] == CHINESE
    assert Pdf(tmp_path).text(60, 200, *textwrap.wrap(CHINESE, 22) * 2).texts() == [CHINESE, CHINESE]


def test_a_sentence_goes_on_past_a_footnote_and_a_page_break(tmp_path):
    lines = textwrap.wrap(ENGLISH, 60)
    pdf = Pdf(tmp_path).text(60, 640, *lines[:2]).text(60, 700, "Counted by two people.", size=7).next_page()
    blocks = pdf.text(60, 80, *lines[2:]).text(60, 200, "A new matter.").blocks()
    assert [(block.text, block.page) for block in blocks] == [
        (ENGLISH, 1),
        ("Counted by two people.", 1),
        ("A new matter.", 2),
    ]


@pytest.mark.parametrize(
    ("head", "tail", "joined"),
    [
        ("ware-", "house", "warehouse"),
        ("well-", "known", "well-known"),
        ("fork-", "lift", "fork-lift"),
        ("Anglo-", "French", "Anglo-French"),
        ("2019-", "2024", "2019-2024"),
        ("pre-", "and post-sale", "pre- and post-sale"),
        ("https://example.org/stock-", "list", "https://example.org/stock-list"),
    ],
)
def test_a_hyphen_goes_only_where_it_broke_a_word(tmp_path, head, tail, joined):
    opening = "Each fork-lift, and each driver, is listed under"
    assert Pdf(tmp_path).text(60, 200, f"{opening} {head}", f"{tail} today.").texts() == [f"{opening} {joined} today."]


def test_fields_stay_on_lines_of_their_own(tmp_path):
    fields = ["甲方：远山仓储有限公司华东分公司第二仓库", "乙方：青禾运输有限公司", "日期：2024年3月1日"]
    assert Pdf(tmp_path).text(60, 200, *fields).texts() == fields


def test_line_numbers_stay_out_of_the_sentence(tmp_path):
    lines = textwrap.wrap(CHINESE, 20)
    assert Pdf(tmp_path).text(80, 200, *lines).text(40, 214, "15").texts() == [CHINESE, "15"]


def random_paragraph(chance, chinese):
    def sentence():
        if chinese:
            return (
                "，".join("".join(chance.choices("仓库每月盘点结果主管签字", k=chance.randint(5, 14))) for _ in "ab")
                + "。"
            )
        return " ".join(chance.choices(WORDS, k=chance.randint(6, 18))).capitalize() + "."

    return ("" if chinese else " ").join(sentence() for _ in range(chance.randint(2, 6)))


@pytest.mark.parametrize("seed", [*range(24), 92, 103])
def test_typeset_text_comes_back_whole_and_in_order(tmp_path, seed):
    chance = random.Random(seed)
    chinese, columns, size = seed % 2, seed % 3 + 1, chance.choice([9, 10, 11])
    style = ParagraphStyle(
        "body",
        fontName=SONG if chinese else "Times-Roman",
        fontSize=size,
        leading=size * chance.choice([1.2, 1.5, 1.8]),
        firstLineIndent=2 * size,
        spaceAfter=chance.choice([0, 8]),
        alignment=chance.choice([0, 4]),
        wordWrap="CJK" if chinese else None,
    )

    def furnish(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(60, 800, "Stock rules")
        canvas.drawString(290, 35, str(document.page))

    frames = [Frame(50 + n * 500 / columns, 60, 500 / columns - 6, 720) for n in range(columns)]
    paragraphs = [random_paragraph(chance, chinese) for _ in range(45)]
    path = tmp_path / "set.pdf"
    document = BaseDocTemplate(str(path), pageTemplates=[PageTemplate(frames=frames, onPage=furnish)])
    document.build([Paragraph(text, style) for text in paragraphs])
    (read,) = read_file(path, ReadParams())
    assert [block.text for block in read.blocks] == paragraphs


def test_a_signature_and_its_date_stay_apart(tmp_path):
    pdf = (
        Pdf(tmp_path)
        .text(60, 200, *textwrap.wrap(CHINESE, 40))
        .text(360, 260, "远山仓储有限公司董事会", "2024年3月1日")
    )
    assert pdf.texts()[1:] == ["远山仓储有限公司董事会", "2024年3月1日"]
