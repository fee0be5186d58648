from support.quality import ROOT

from corpusmill.quality.keywords import Keywords, read_keywords


def test_lists_as_people_write_them(tmp_path):
    (tmp_path / "k.txt").write_text(
        "\ufeff# ours\r\n蜂王漿 12 n\n巢脾、继箱\n\n Tuning  Fork # tool\nC#\nISO 9001\n", "utf-8"
    )
    assert set(read_keywords(tmp_path / "k.txt")) == {"蜂王浆", "巢脾", "继箱", "tuning fork", "c#", "iso 9001"}


def test_the_list_that_ships_is_empty():
    assert read_keywords(ROOT / "data/lists/keywords.txt") == []


def test_weight_follows_density_and_rarity():
    keywords = Keywords(["巢脾", "问题"])
    assert keywords.weight("巢脾巢脾", 50) > keywords.weight("巢脾", 50) > keywords.weight("问题", 50) > 0
    assert keywords.weight("巢脾", 50) == keywords.weight("巢脾巢脾", 100)


def test_a_keyword_counts_once_and_only_as_a_whole_word():
    keywords = Keywords(["fork", "tuning fork"])
    assert keywords.weight("A Tuning Fork.", 50) == keywords.weight("用fork调音", 50) == 0.5
    assert keywords.weight("a forklift, a pitchfork", 50) == 0
