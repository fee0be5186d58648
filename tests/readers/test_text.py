import gzip
import random
import textwrap

import pytest
from support.reading import read

from corpusmill.core import render_markdown
from corpusmill.readers.text import parse_text

CHINESE = "水泵停机以后，应当先关闭出口阀门，再切断电源。检修人员挂好警示牌，确认叶轮完全静止，才可以拆开泵盖。" * 3
ENGLISH = (
    "Close the outlet valve before you cut the power. Hang a tag on the switch, so that nobody starts the pump while "
    "you work. Once the rotor is still, take off the cover and look for stones. Small ones do little harm. Larger ones "
    "chip the blades, which then have to be replaced as a set."
)


def cleaned(text):
    return render_markdown(parse_text(text).blocks)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
def test_encodings(tmp_path, encoding):
    assert read(tmp_path / "a.txt", f"{CHINESE}\r\n".encode(encoding)).texts == [CHINESE]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("水泵停機以後，應當先關閉出口閥門，再切斷電源。", "big5"),
        ("The café’s pump costs €40 – a naïve guess.", "cp1252"),
    ],
)
def test_other_code_pages(tmp_path, text, encoding):
    assert read(tmp_path / "a.txt", text.encode(encoding)).texts == [text]


def test_one_bad_byte_costs_one_character(tmp_path):
    content = gzip.compress(f"{CHINESE}\n\n{CHINESE}".encode() + b"\xe6")
    assert read(tmp_path / "a.log.gz", content).texts == [f"{CHINESE}\n\n{CHINESE}\ufffd"]


def test_binary_and_oversized(tmp_path):
    assert read(tmp_path / "a.txt", random.Random(1).randbytes(3000)).faults == [("not_text", 0)]
    assert read(tmp_path / "a.txt", "word " * 300_000, max_document_mb=1).faults == [("too_large", 0)]


@pytest.mark.parametrize("width", range(14, 50, 3))
def test_wrapped_prose_is_joined_at_any_margin(width):
    assert cleaned("\n".join(textwrap.wrap(CHINESE, width))) == CHINESE
    assert cleaned(textwrap.fill(ENGLISH, 2 * width + 10)) == ENGLISH


def test_wrapped_paragraphs_without_empty_lines():
    assert cleaned("\n".join(textwrap.wrap(CHINESE, 35) * 2)) == f"{CHINESE}\n\n{CHINESE}"


@pytest.mark.parametrize(
    "text",
    [
        "泵房夜静，\n灯火微明。",
        "安装地点：东区二号泵房地下一层配电间\n联系电话：见值班表第二页的通讯录。",
        "东区二号泵房地下一层配电间甲柜\n西区三号泵房地下二层配电间乙柜\n南区一号泵房",
        "09:30 开会\n2025-03-01 10:00 验收",
        "客户：东区水厂\n客服：三组",
        "1.5 米以上的水位需要报警。",
        "-5℃以下应当排空。",
        "total = first_reading + second_reading\nprint(total, 'in all. Done')",
    ],
)
def test_lines_that_were_meant_stay(text):
    assert cleaned(text) == text


def test_headings_and_lists():
    parsed = parse_text(
        "泵房守则\n\n第一章 总则\n第一条 本守则适用于所有泵房。\n第二章 巡检\n"
        "一、准备\n1、带好工具\n  • 万用表\n"
        "2. 检查出口阀门是否已经完全关闭并且挂\n   好警示牌。\n"
        "二、记录\n（一）水位\n（二）电流\n三、不得代签，不得补记。\n"
    )
    assert parsed.title == "泵房守则"
    assert render_markdown(parsed.blocks) == (
        "# 泵房守则\n\n## 第一章 总则\n\n第一条 本守则适用于所有泵房。\n\n## 第二章 巡检\n\n### 一、准备\n\n"
        "1. 带好工具\n    - 万用表\n2. 检查出口阀门是否已经完全关闭并且挂好警示牌。\n\n### 二、记录\n\n"
        "（一）水位\n\n（二）电流\n\n三、不得代签，不得补记。"
    )


def test_contents_are_no_headings():
    blocks = parse_text("第一章 总则\n第二章 巡检\n\n第一章 总则\n正文。").blocks
    assert [block.kind for block in blocks] == ["paragraph", "paragraph", "heading", "paragraph"]


def test_code_keeps_its_indent():
    code = "for pump in pumps:\n    pump.stop()"
    assert (
        cleaned(f"例如：\n\n{code}\n\n```sh\n# 注释\n\nls\n```")
        == f"例如：\n\n```\n{code}\n```\n\n```sh\n# 注释\n\nls\n```"
    )


@pytest.mark.parametrize(
    "stamp",
    ["2025-03-01 09:00:01,250", "[2025/3/1 9:00:01]", "2025-03-01T09:00:01.5+08:00", "Mar  1 09:00:01", "[09:00:01]"],
)
def test_log_entries_lose_time_and_colour_and_stay_apart(stamp):
    entry = "the pump on the east side did not answer. Trying again"
    parsed = parse_text(f"{stamp} \x1b[33mWARN\x1b[0m {entry}\n{stamp} {entry}\n")
    assert ([block.text for block in parsed.blocks], parsed.fields) == ([f"WARN {entry}", entry], {"log_entries": 2})


@pytest.mark.parametrize(
    "layout",
    [
        "{}：{}\n",
        "{}: {}\n\n",
        "【{}】{}\n",
        "[09:00:01] {}：{}\n",
        "{} 2025-03-01 09:00:01\n{}\n\n",
        "2025-03-01 09:00:01 {}\n{}\n",
    ],
)
def test_a_transcript_becomes_turns(layout):
    turns = [("访客7", "user", "水泵不转了，怎么办？"), ("客服", "assistant", "请看面板。\n注意：先断电。")]
    blocks = parse_text("".join(layout.format(speaker, said) for speaker, _, said in turns)).blocks
    assert [(block.label, block.role, block.text) for block in blocks] == turns


def test_people_who_take_turns():
    blocks = parse_text("甲方：几点到？\n乙方：九点到。\n甲方：带工具吗？\n乙方：带。").blocks
    assert [(block.kind, block.label) for block in blocks] == [("turn", "甲方"), ("turn", "乙方")] * 2


def test_repeated_labels_are_no_people():
    text = (
        "现象：水泵不转。\n原因：电源缺相。\n处理：检查进线。\n\n现象：水压过低。\n原因：滤网堵塞。\n处理：清洗滤网。"
    )
    assert {block.kind for block in parse_text(text).blocks} == {"paragraph"}


@pytest.mark.parametrize("seed", range(30))
def test_no_word_is_lost(seed):
    chance = random.Random(seed)
    openings = [
        "",
        "",
        "  ",
        "\u3000\u3000",
        "一、",
        "第一章 ",
        "- ",
        "1. ",
        "客服：",
        "用户：",
        "# ",
        "\n",
        "[09:00:01] ",
    ]
    lines = [
        chance.choice(openings) + "泵" * chance.randint(0, 30) + chance.choice(["", "。", "，"]) for _ in range(40)
    ]
    assert cleaned("\n".join(lines)).count("泵") == "".join(lines).count("泵")


def test_a_page_that_was_saved_as_text(tmp_path):
    assert read(tmp_path / "a.txt", f"<!DOCTYPE html><html><body><p>{CHINESE}</p></body></html>\n").texts == [CHINESE]
