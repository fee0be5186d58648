import random

import pytest

from corpusmill.review.words import word_difference


def shown(old, new):
    marks = {"removed": "[-{}-]", "added": "{{+{}+}}"}
    return "".join(marks.get(part.op, "{}").format(part.text) for part in word_difference(old, new))


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("退款由财务部审批。", "退款由市场部审批。", "退款由[-财务部-]{+市场部+}审批。"),
        ("It restarts at night.", "It reconnects at night.", "It [-restarts-]{+reconnects+} at night."),
        ("保修1280元起", "保修1380元起", "保修[-1280-]{+1380+}元起"),
        (
            "见 [REF: 0123456789] [REF: abcdef0123]",
            "见 [REF: abcdef0123]",
            "见 [-[REF: 0123456789] -][REF: abcdef0123]",
        ),
        ("联系人张伟负责", "联系人[NAME_MASKED]负责", "联系人[-(not shown)-]{+[NAME_MASKED]+}负责"),
        ("一样", "一样", ""),
    ],
)
def test_edits_are_whole_words(old, new, wanted):
    assert shown(old, new) == wanted


def test_a_short_edit_gives_back_both_texts():
    rng, words = random.Random(3), ["网关", "固件", "升级", "，", "。", "\n", " reset ", "15", "的"]
    for _ in range(300):
        old = rng.choices(words, k=3)
        new = old.copy()
        new[rng.randrange(3) : rng.randrange(4)] = rng.choices(words, k=rng.randrange(3))
        if (old := "".join(old)) != (new := "".join(new)):
            parts = word_difference(old, new)
            assert "".join(part.text for part in parts if part.op != "added") == old
            assert "".join(part.text for part in parts if part.op != "removed") == new


def test_a_long_text_shows_its_first_edits_only():
    lines = [
        f"第{number}条 本条规定设备的保管责任和归还期限，借用人应当遵守，不得转借给任何其他单位或者个人。\n"
        for number in range(5000)
    ]
    text = shown("".join(lines), "".join(lines).replace("00条", "00款"))
    assert text.count("{+") == 4
    assert len(text) < 400
