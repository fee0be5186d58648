from pathlib import Path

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
    expected = [
        "客服",
        "[NAME_MASKED]",
        "客服[NAME_MASKED]",
        "[NAME_MASKED]",
        "Support Agent",
        "[PHONE_MASKED]",
        "高管",
    ]
    assert [block.label for block in blocks] == expected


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
