from pathlib import Path

import pytest

from corpusmill.clean import CleanParams, load_rules
from corpusmill.clean.document import clean_document, clean_name
from corpusmill.core import Block
from corpusmill.readers import Parsed

RULES = load_rules(CleanParams(), None)


def texts(*blocks):
    return [block.text for block in clean_document(Parsed(list(blocks)), RULES)[0]]


def test_code_is_masked_but_not_normalised():
    blocks = (
        Block("paragraph", "請參閱Ａ"),
        Block("code", "  # 請撥１３９１２３４５６７８ Ａ\x07"),
        Block("item", "\u200b"),
    )
    assert texts(*blocks) == ["请参阅A", "  # 請撥[PHONE_MASKED] Ａ"]


def test_a_field_key_labels_its_values():
    fields = {
        "姓名": "高峰",
        "order_id": 13912345678,
        "ids": [13912345678, 13712345678.0, 7, True, None],
        "user": {"contactName": "Jane Doe", "phone": {"home": "555 0123"}, "地址": "示例市示例路8号"},
        "calls": {"13912345678": 1, "13712345678": 2},
    }
    _, metadata = clean_document(Parsed([Block("paragraph", "正文")], "a@example.com 的来信", fields), RULES)
    assert metadata == {
        "title": "[EMAIL_MASKED] 的来信",
        "fields": {
            "姓名": "[NAME_MASKED]",
            "order_id": 13912345678,
            "ids": ["[PHONE_MASKED]", "[PHONE_MASKED]", 7, True, None],
            "user": {"contactName": "[NAME_MASKED]", "phone": {"home": "[PHONE_MASKED]"}, "地址": "[ADDRESS_MASKED]"},
            "calls": {"[PHONE_MASKED]": 1, "[PHONE_MASKED] (2)": 2},
        },
        "masks": {"address": 1, "email": 1, "name": 2, "phone": 5},
    }


def test_a_labelled_name_is_masked_wherever_it_stands():
    blocks = Block("paragraph", "张三和王小明主张三方会谈。"), Block("paragraph", "参会人：张三、王小明")
    assert texts(*blocks)[0] == "[NAME_MASKED]和[NAME_MASKED]主张三方会谈。"


def test_a_question_labels_its_answer():
    lines = [
        "请问怎么称呼？",
        "李娜",
        "收货地址是哪里？",
        "示例市示例路8号",
        "请留个电话。",
        "55550123",
        "您的姓名？",
        "不方便",
    ]
    answers = texts(*(Block("turn", line, label="客服") for line in lines))[1::2]
    assert answers == ["[NAME_MASKED]", "[ADDRESS_MASKED]", "[PHONE_MASKED]", "不方便"]


def test_speakers_lose_their_names_and_keep_their_roles():
    labels = ["客服", "王小明", "客服小李", "Jane Doe", "Support Agent", "13912345678", "高管"]
    blocks, _ = clean_document(Parsed([Block("turn", "好的", label=label) for label in labels]), RULES)
    expected = ["客服", "发言人A", "客服B", "发言人C", "Support Agent", "发言人D", "高管"]
    assert [block.label for block in blocks] == expected


def speakers(*turns):
    blocks = [Block("turn", text, label=label, role=role) for label, role, text in turns]
    return [(block.label, block.role) for block in clean_document(Parsed(blocks), RULES)[0]]


def test_a_speaker_keeps_one_letter_and_the_role_that_a_notice_gives():
    chat = [("赵德柱", "", "面单是空白的"), ("陈丽华", "", "请检查热敏纸")]
    lettered = [("发言人A", ""), ("客服B", "assistant")]
    assert speakers(("系统", "system", "客服陈丽华已接入会话"), *chat, *chat)[1:] == lettered * 2


def test_english_speakers_get_english_titles_that_no_one_else_has():
    turns = ("Jane Doe", "", "It is blank."), ("Speaker A", "", "Why?"), ("John Smith", "user", "Mine too.")
    assert speakers(*turns) == [("Speaker B", ""), ("Speaker A", ""), ("User C", "user")]


def test_speakers_outlast_the_alphabet():
    assert len(set(speakers(*((f"139123456{number:02}", "", "你好") for number in range(60))))) == 60


@pytest.mark.parametrize(
    ("request_text", "answer", "expected"),
    [
        ("很抱歉。请提供一下您的收款卡号和开户人。", "6222021234567890123 李秀英", "[BANK_CARD_MASKED] [NAME_MASKED]"),
        ("请告诉我户名、卡号，我来退款。", "好的，高峰 6222021234567890123", "好的，[NAME_MASKED] [BANK_CARD_MASKED]"),
        ("麻烦留下微信和电话，稍后联系您。", "liu_yang1988，55550123", "[ACCOUNT_MASKED]，[PHONE_MASKED]"),
        ("Please send your card number and name.", "4000123412341235, Jane Doe", "[BANK_CARD_MASKED], [NAME_MASKED]"),
        ("请提供卡号和订单号，我来查询。", "2024031500012345", "2024031500012345"),
        (
            "请提供卡号和开户人。",
            "稍等，订单号 2024031500012345，1200000000元",
            "稍等，订单号 2024031500012345，1200000000元",
        ),
    ],
)
def test_a_request_for_several_particulars_labels_each(request_text, answer, expected):
    assert texts(Block("turn", request_text, label="客服"), Block("turn", answer, label="用户"))[1] == expected


def test_a_name_beside_a_phone_is_masked_where_it_comes_again():
    blocks = Block("paragraph", "王建国 139 1234 5601"), Block("paragraph", "好的王建国先生")
    assert texts(*blocks) == ["[NAME_MASKED] [PHONE_MASKED]", "好的[NAME_MASKED]先生"]


def test_links_are_masked_through_their_escapes():
    block = Block("paragraph", "见此", links=("a%20b.md", "/u?t=%2B86%20139%201234%205678", "mailto:a@example.com"))
    assert clean_document(Parsed([block]), RULES)[0][0].links == (
        "a%20b.md",
        "/u?t=[PHONE_MASKED]",
        "mailto:[EMAIL_MASKED]",
    )


def test_a_file_name_is_masked_and_nothing_more():
    assert clean_name("客戶Ａ/13912345678.2024.txt", RULES) == "客戶Ａ/[PHONE_MASKED].2024.txt"


def test_the_shipped_glossary_is_empty():
    assert load_rules(CleanParams(), Path(__file__).parents[2]).glossary == ()
