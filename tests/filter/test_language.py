import pytest
from support.filtering import CHINESE, ENGLISH, FRENCH, JAPANESE, RUSSIAN, judge, make_record

from corpusmill.core import Block, table_block


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ([CHINESE], "zh"),
        ([ENGLISH], "en"),
        ([ENGLISH.upper()], "en"),
        ([FRENCH], "fr"),
        ([JAPANESE], "ja"),
        ([RUSSIAN], "ru"),
        (["用 Kubernetes Operator 部署 Prometheus 和 Grafana，再配置 Alertmanager。"], "zh"),
        (["运行下面的脚本即可。", Block("code", f"# {ENGLISH}\nrun()")], "zh"),
        ([table_block([["品种", "数量"], ["月季", "120"], ["兰花", "45"]])], "zh"),
        ([table_block([["1", "2"], ["30", "40"], ["500", "600"]])], "und"),
    ],
)
def test_documents_are_tagged_even_with_the_rule_off(parts, code):
    assert judge(make_record(*parts), language={"enabled": False}).metadata["language"] == code


def test_an_unwanted_language_is_dropped_until_it_is_listed():
    drop = judge(make_record(FRENCH))
    assert drop.reason == "language"
    assert drop.detail == {"value": 0, "limit": 0.3, "param": "filter.language.keep", "language": "fr"}
    assert judge(make_record(FRENCH), language={"keep": ["fr"]}).text == FRENCH


def test_a_mixed_document_loses_only_its_unwanted_paragraphs():
    code = Block("code", f"// {FRENCH}")
    kept = judge(make_record(CHINESE, JAPANESE, ENGLISH, FRENCH, code))
    assert [block.text for block in kept.blocks()] == [CHINESE, ENGLISH, code.text]
    assert kept.metadata["removed_lines"] == {"language": 2}
    assert kept.metadata["languages"] == {"zh": 0.59, "en": 0.41}


def test_paragraphs_stay_when_their_removal_is_off():
    assert FRENCH in judge(make_record(ENGLISH, FRENCH), language={"remove_paragraphs": False}).text


def test_a_quotation_stays():
    long_text = ["".join(CHINESE[step::7]) + CHINESE[step * 9 :] for step in range(7)]
    assert JAPANESE in judge(make_record(*long_text, JAPANESE), repetition={"enabled": False}).text
