import pytest
from support.filtering import CHINESE, ENGLISH, judge, make_record

from corpusmill.core import Block
from corpusmill.filter.lists import Lists


@pytest.mark.parametrize(
    "line",
    [
        "免责声明：本文内容仅供参考，不构成任何建议。",
        "【版权声明】本站文章未经许可不得转载。",
        "（责任编辑：小林）",
        "欢迎扫码关注我们的公众号",
        "© 2025 绿篱园艺 版权所有",
        "发自我的手机",
        "此致",
        "Best regards,",
        "This email and its attachments are confidential.",
    ],
)
def test_a_stock_line_is_removed_and_counted(line):
    kept = judge(make_record(CHINESE, line))
    assert [block.text for block in kept.blocks()] == [CHINESE]
    assert kept.metadata["removed_lines"] == {"boilerplate": 1}


def test_one_line_of_a_paragraph_goes_alone():
    assert judge(make_record(f"{ENGLISH}\nSent from my phone")).text == ENGLISH


@pytest.mark.parametrize(
    "part",
    [
        "版权所有人可以许可他人使用图片，并收取报酬。",
        "免责声明：应当放在合同首页，并用黑体字标出。",
        "Regards to the budget were raised twice.",
        Block("code", "Copyright 2025 Hedge Ltd. All rights reserved."),
        Block("heading", "免责声明", 2),
    ],
)
def test_content_with_the_same_words_stays(part):
    record = make_record(CHINESE, part)
    assert judge(record).text == record.text


@pytest.mark.parametrize("title", ["用户协议", "网站免责声明"])
def test_legal_terms_keep_their_disclaimer(title):
    assert "仅供参考" in judge(make_record(CHINESE, "免责声明：预报仅供参考。", title=title)).text


def test_the_users_lines_go_from_anywhere():
    filler = [f"第{number}号苗床已经浇水。" for number in range(12)]
    record = make_record(CHINESE, *filler[:3], "[内部] 第 3 版，请勿外传", *filler[3:])
    kept = judge(record, Lists(boilerplate_lines=("[内部]*请勿外传",)))
    assert [block.text for block in kept.blocks()] == [CHINESE, *filler]


def test_a_document_of_nothing_else_is_too_short():
    assert (
        judge(make_record("免责声明：本文内容仅供参考，不构成任何建议，据此操作风险自担。", "返回顶部")).reason
        == "too_short"
    )
