from corpusmill.segment.dictionary import jieba_file
from corpusmill.segment.rarity import UNKNOWN_IDF, idfs


def test_rarity_is_what_the_whole_table_says():
    table = dict(map(str.split, jieba_file("analyse/idf.txt").read_text("utf-8").splitlines()))
    words = [*table, *(f"{word}蜂" for word in table if len(word) > 4), "", "bee", "蜜蜂\0", "蜜蜂 8", "\ud800"]
    assert idfs(words) == [float(table.get(word, UNKNOWN_IDF)) for word in words]


def test_a_caller_chooses_what_an_unlisted_word_gets():
    assert idfs(["bee", "蜜蜂"], -1) == [-1, *idfs(["蜜蜂"])]
