import base64
import json
from urllib.parse import quote

import pytest
from support.filtering import CHINESE, ENGLISH, FRENCH, JAPANESE, RUSSIAN, verdict

from corpusmill.core import Block, table_block

MOJIBAKE = CHINESE.encode().decode("cp1252", "ignore")
MISREADINGS = [
    *(("utf-8", name) for name in ("cp1252", "gbk", "big5", "cp932", "cp949", "cp437", "cp1251", "mac-roman", "ascii")),
    *(("gbk", name) for name in ("latin-1", "utf-8", "big5", "cp932", "cp949", "cp1251", "utf-16-le")),
    ("utf-16-le", "utf-16-be"),
]


@pytest.mark.parametrize(("written", "read"), MISREADINGS)
def test_text_read_in_the_wrong_encoding_is_garbled(written, read):
    assert verdict(CHINESE.encode(written).decode(read, "replace")) == "garbled"


@pytest.mark.parametrize(
    "text",
    [
        CHINESE.encode("gbk").decode("utf-8", "replace").encode().decode("gbk", "replace"),
        CHINESE.encode("ascii", "replace").decode(),
        CHINESE.encode("ascii", "xmlcharrefreplace").decode(),
        ENGLISH.encode().decode("utf-16-le", "ignore"),
        base64.b64encode(CHINESE.encode()).decode(),
        json.dumps(CHINESE),
        quote(CHINESE),
        "".join(f"(cid:{ord(character) % 997})" for character in CHINESE),
    ],
    ids=["twice", "question marks", "entities", "english as utf-16", "base64", "escapes", "percent", "glyph numbers"],
)
def test_lost_and_undecoded_text_is_garbled(text):
    assert verdict(text) == "garbled"


@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        JAPANESE,
        RUSSIAN,
        "온실의 환기구는 매일 아침에 열고 바람이 강해지면 닫습니다. 모종은 젖은 흙을 싫어합니다.",
        "溫室的通風口每天清晨打開，午後視風力大小決定是否關閉。發現葉片捲曲，應當把病株移到棚外。",
        "方用黄芪、茯苓、薏苡仁、菟丝子、枸杞、芡实，佐以蒺藜、栀子，水煎服；忌与吡啶、噻唑类药物同用。",
        "当α取0.05时，置信区间为μ±1.96σ；样品在25℃下静置，浓度不得高于5μg/mL，电阻约为10kΩ。",
        CHINESE + "导出的文件里偶尔出现“锟斤拷”，原因是编码不一致。",
    ],
)
def test_unusual_but_real_text_is_not_garbled(text):
    assert verdict(text, language={"enabled": False}) == "kept"


def test_mojibake_quoted_in_code_or_a_table_does_not_condemn_the_prose():
    assert verdict(CHINESE, Block("code", MOJIBAKE * 3)) == "kept"
    assert verdict(CHINESE * 2, table_block([["错误示例"], [MOJIBAKE]])) == "kept"


def test_a_sheet_that_is_all_mojibake_is_garbled():
    assert verdict(table_block([[MOJIBAKE[:20]], [MOJIBAKE[20:]]])) == "garbled"


def test_ornaments_are_symbols():
    assert verdict("★☆★ 好 ◆◇◆ ～～！！ @#%& 😀😀🎉🎉 看 →→←← ※※ ¤¤ §§ ++ 哈") == "symbols"


def test_blanks_in_a_form_and_inline_code_are_not_symbols():
    assert verdict("申请人：" + "_" * 30, "所在部门：" + "_" * 30, "请假事由及起止日期：" + "." * 40) == "kept"
    assert verdict("可选值：`debug`、`info`、`warn`、`error`、`fatal`。") == "kept"
