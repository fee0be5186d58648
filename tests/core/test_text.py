import random

import pytest

from corpusmill.core.text import join_wrapped, matches_source, split_sentences, split_words


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        (["自动", "迁移"], "自动迁移"),
        (["is", "elected"], "is elected"),
        (["完成。", "Then"], "完成。Then"),
        (["安装", "TiDB"], "安装 TiDB"),
    ],
)
def test_wrapped_lines_join_with_a_space_only_where_one_belongs(lines, joined):
    assert join_wrapped(lines) == joined


@pytest.mark.parametrize(
    "sentences",
    [
        ["他说：“好。”", "然后呢？", "没有了"],
        ["Use v1.2, e.g. In tests. ", "Dr. Li agrees! ", "Done."],
        ["1. Open the lid.\n", "关上!", "结束"],
    ],
)
def test_sentences(sentences):
    assert split_sentences("".join(sentences)) == sentences


def test_sentences_join_back_exactly():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices("。！?.”) \nAa中1", k=rng.randint(0, 40)))
        assert "".join(split_sentences(text)) == text


def test_words_are_segmented():
    assert split_words("网关支持远程升级，OK now") == ["网关", "支持", "远程", "升级", "OK", "now"]


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [("web", True), ("web/", True), ("we", False), ("*.md", True), ("web/[新]/a.md", True), ("a.md", False)],
)
def test_source_patterns(pattern, matches):
    assert matches_source("web/[新]/a.md", pattern) is matches
