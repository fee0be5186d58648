from pathlib import Path

import docx
import pytest
from support.office import par, run, saved, word
from support.reading import read

from corpusmill.readers.office.numerals import numeral

SAMPLE = Path(__file__).parents[3] / "data/raw/policies/现场工程师岗位说明书.docx"
CELL = "<tc><tcPr>{}</tcPr>{}</tc>"


@pytest.fixture
def text_of(tmp_path):
    def text_of(body, files=None, **parts):
        found = read(tmp_path / "a.docx", word(body, files, **parts))
        assert found.faults == []
        return found.texts[0]

    return text_of


def level(depth, style, label):
    return f'<lvl ilvl="{depth}"><start val="1"/><numFmt val="{style}"/><lvlText val="{label}"/></lvl>'


def numbering(*levels):
    restart = '<lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride>'
    lists = (
        f'<num numId="{key}"><abstractNumId val="0"/>{more}</num>' for key, more in enumerate(("", "", restart), 1)
    )
    return f'<abstractNum abstractNumId="0">{"".join(levels)}</abstractNum>{"".join(lists)}'


def numbered(text, depth=0, key=1):
    return par(text, f'<numPr><ilvl val="{depth}"/><numId val="{key}"/></numPr>')


def field(code, result):
    begin, separate, end = (f'<r><fldChar fldCharType="{kind}"/></r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<r><instrText>{code}</instrText></r>{separate}{run(result)}{end}"


def test_the_sample():
    found = read(SAMPLE)
    assert found.documents[0].title == "现场工程师岗位说明书"
    for expected in ("\n## 二、主要职责\n", "\n4. 离场后", "\n| 交付 | 服务报告按时提交率 |"):
        assert expected in found.texts[0]


def test_the_styles_of_words_own_template(tmp_path):
    document = docx.Document()
    document.add_heading("泵房手册", 0)
    document.add_heading("启动", 1)
    for text, style in (("检查油位", "List Number"), ("打开阀门", "List Number"), ("全开", "List Bullet 2")):
        document.add_paragraph(text, style)
    document.add_heading("注意", 2)
    document.sections[0].header.paragraphs[0].text = "内部资料"
    assert read(tmp_path / "a.docx", saved(document)).texts == [
        "# 泵房手册\n\n## 启动\n\n1. 检查油位\n2. 打开阀门\n    - 全开\n\n### 注意"
    ]


def test_clauses_are_numbered_as_word_shows_them(text_of):
    levels = numbering(level(0, "chineseCounting", "第%1条"), level(1, "decimal", "(%2)"))
    body = [("先验电。", 0), ("戴手套。", 1), ("用验电笔。", 1), ("再接地。", 0), ("挂标牌。", 1)]
    assert text_of("".join(numbered(*entry) for entry in body), numbering=levels) == (
        "第一条 先验电。\n\n(1) 戴手套。\n(2) 用验电笔。\n\n第二条 再接地。\n\n(1) 挂标牌。"
    )


def test_a_list_counts_on_unless_it_is_restarted(text_of):
    body = "".join(numbered("开阀。", key=key) for key in (1, 2, 3, 3))
    assert text_of(body, numbering=numbering(level(0, "decimal", "%1."))).split(" 开阀。") == [
        "1.",
        "\n2.",
        "\n1.",
        "\n2.",
        "",
    ]


@pytest.mark.parametrize(
    ("number", "style", "shown"),
    [
        (12, "chineseCounting", "十二"),
        (105, "chineseCountingThousand", "一百零五"),
        (21, "chineseLegalSimplified", "贰拾壹"),
        (28, "lowerLetter", "bb"),
        (49, "upperRoman", "XLIX"),
        (11, "ideographTraditional", "11"),
        (112, "ordinal", "112th"),
    ],
)
def test_numerals(number, style, shown):
    assert numeral(number, style) == shown


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (par(f"{run('限')}<del>{run('三')}</del><ins>{run('五')}</ins>{run('天。')}"), "限五天。"),
        (par(f"<moveFrom>{run('先')}</moveFrom>{run('停机')}<moveTo>{run('后。')}</moveTo>"), "停机后。"),
        (par("先停机，", "<rPr><del/></rPr>") + par("再断电。"), "先停机，再断电。"),
        (par(run("底价", "<vanish/>") + run("面议。")), "面议。"),
        (par(run("10") + run("6", '<vertAlign val="superscript"/>') + run("次。")), "10^6次。"),
        (par(f"<r><ruby><rt>{run('bèng')}</rt><rubyBase>{run('泵')}</rubyBase></ruby></r>"), "泵"),
        (par(field(r"TOC \o", "总则 1")) + par(run("见") + field("REF a", "附录。")), "见附录。"),
        (f"<sdt><sdtPr><showingPlcHdr/></sdtPr>{par('单击输入')}</sdt><sdt>{par('已填写。')}</sdt>", "已填写。"),
        (par("<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den/></m:f></m:oMath>"), "$$\n\\frac{a}{}\n$$"),
        (
            "".join(par(run(line, '<rFonts ascii="Consolas"/>')) for line in ("if (on) {", "", "  stop();", "}")),
            "```\nif (on) {\n\n  stop();\n}\n```",
        ),
    ],
    ids=["changes", "move", "joined", "hidden", "raised", "ruby", "fields", "controls", "formula", "code"],
)
def test_text_as_it_shows(text_of, body, text):
    assert text_of(body) == text


def test_notes_and_text_boxes_follow_their_paragraph_once(text_of):
    box = f"<txbxContent>{par('当心触电。')}</txbxContent>"
    drawn = f"<r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></r>"
    body = par(f'{run("先")}<r><footnoteReference id="2"/></r>{drawn}{run("停机。")}') + par("再断电。")
    notes = f'<footnote id="2">{par("急停除外。")}</footnote>'
    assert text_of(body, footnotes=notes) == "先停机。\n\n急停除外。\n\n当心触电。\n\n再断电。"


def test_a_merged_cell_reaches_each_row(text_of):
    rows = [
        [("", "类别"), ("", "指标")],
        [('<vMerge val="restart"/>', "交付"), ("", "验收")],
        [("<vMerge/>", ""), ("", "报告")],
    ]
    table = "".join(f"<tr>{''.join(CELL.format(merge, par(text)) for merge, text in row)}</tr>" for row in rows)
    assert text_of(f"<tbl>{table}</tbl>") == "| 类别 | 指标 |\n| --- | --- |\n| 交付 | 验收 |\n| 交付 | 报告 |"


def test_headings_by_their_looks(text_of):
    prose = par("值班员每两个小时巡检一次，并记下压力和温度。")
    body = (
        par(run("泵房制度", '<sz val="44"/>'))
        + par(run("一、巡检", "<b/>"))
        + prose
        + par(run("二、交接", "<b/>"))
        + prose
    )
    assert [line for line in text_of(body).split("\n") if line.startswith("#")] == [
        "# 泵房制度",
        "## 一、巡检",
        "## 二、交接",
    ]


def test_a_page_that_a_web_system_inserted(text_of):
    files = {"page": ("page.html", "<h2>启动</h2><p>检查油位。</p>")}
    assert text_of('<altChunk r:id="page"/>', files) == "## 启动\n\n检查油位。"


def test_only_pictures(tmp_path):
    [refusal] = read(tmp_path / "a.docx", word("<p/>", {"image": ("a.png", "")})).refusals
    assert (refusal.reason, "OCR" in refusal.message) == ("empty", True)


def test_personal_data_across_runs_and_paragraphs_is_masked(clean_file):
    key = ["-----BEGIN PRIVATE KEY-----", "Zq3" * 20, "Kp8" * 20, "-----END PRIVATE KEY-----"]
    [record], _ = clean_file("a.docx", word(par(run("电话139") + run("12345678", "<b/>")) + "".join(map(par, key))))
    assert record.text.split("\n\n") == ["电话[PHONE_MASKED]", key[0], "[SECRET_MASKED]", key[-1]]
