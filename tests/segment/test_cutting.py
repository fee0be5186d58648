"""If these fail after an upgrade of rjieba or jieba, their dictionaries or their rules have drifted apart."""

import random
from functools import cache
from itertools import pairwise

import pytest
import rjieba

from corpusmill.segment import cutting
from corpusmill.segment.cutting import UNLISTED, segment
from corpusmill.segment.dictionary import jieba_file

ODD = [*"哈的一人，。 \n\r\0ab1.+#&_%-γé１㐀𠀀😀\uffff", "\r\n", "T恤", "c++", "γ射线", "江南style", "1号店", "哈哈"]


@cache
def dictionary():
    rows = [line.split() for line in jieba_file("dict.txt").read_text("utf-8").splitlines()]
    return [word for word, _, _ in rows], [word for word, count, _ in rows if int(count) > 3000]


def assert_cut_as_by_rjieba(text):
    bounds, words = segment(text)
    tokens, spellings = [text[start:end] for start, end in pairwise(bounds.tolist())], {}
    assert tokens == rjieba.cut(text, False)
    for token, word in zip(tokens, words.tolist(), strict=True):
        assert word == UNLISTED or spellings.setdefault(word, token) == token
    return words


def test_every_word_of_the_dictionary_is_cut_as_by_rjieba():
    words = assert_cut_as_by_rjieba("\n".join(dictionary()[0]))
    assert (words == UNLISTED).mean() < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_random_text_is_cut_as_by_rjieba(seed):
    draw, (every, common) = random.Random(seed), dictionary()
    characters = draw.sample([word for word in common if len(word) == 1], 40)  # few, so that words overlap
    pools = draw.choices([every, common, characters, ODD], [1, 3, 1 + 3 * seed, 2], k=40_000)
    assert_cut_as_by_rjieba("".join(map(draw.choice, pools)))


@pytest.mark.parametrize(
    "text", ["\n", "a", "温室", "哈" * 7, "哈" * 5001, "研究生命起源" * 50, "一一" * 40 + "。一一一"]
)
def test_ties_floods_and_short_texts(text, monkeypatch):
    monkeypatch.setattr(cutting, "_LEAST_CHARS", 1)
    assert_cut_as_by_rjieba(text)


def test_no_text_has_no_tokens():
    assert [part.tolist() for part in segment("")] == [[0], []]
