import json
import random
import runpy
from pathlib import Path

import pytest
from support.filtering import CHINESE, ENGLISH, make_record

from corpusmill.core import Block, Drop, ShardWriter, fresh_folder
from corpusmill.profile import corpus, counting

USES = [
    "早上先给苗床铺{}再浇水。",
    "仓库里的{}已经用完。",
    "{}受潮以后容易发霉。",
    "新买{}要晒两天。",
    "别把{}堆在门口。",
    "这批{}质量不错。",
    "兰花喜欢{}，月季不挑。",
    "用{}盖住根部。",
]


def document(*parts, source="garden/a.md", language="zh"):
    return make_record(*parts, source=source, language=language, kind="article")


@pytest.fixture
def profile(workspace):
    def run(records, duplicates=(), shard_bytes=10**9, **lists):
        with ShardWriter(fresh_folder("data/deduped"), shard_bytes) as writer:
            writer.write(records)
        with ShardWriter(fresh_folder("data/ledger/dedup")) as writer:
            writer.write(Drop(f"{index:016x}", source, "duplicate", {}) for index, source in enumerate(duplicates))
        folder = fresh_folder("data/lists/profile")
        for name, text in lists.items():
            (folder / f"{name}.txt").write_text(text, "utf-8")
        runpy.run_path(str(Path(__file__).parents[2] / "stages/profile.py"), run_name="__main__")
        return json.loads(Path("data/profile/profile.json").read_text("utf-8"))

    return run


@pytest.fixture
def garden():
    """椰糠砖 is used freely; 蛭珍 only ever between the same two characters."""
    rng = random.Random(0)
    filler = ["".join(rng.sample(CHINESE, 60)) for _ in range(20)]
    uses = [sentence.format("椰糠砖") for sentence in USES] + ["他的蛭珍的。"] * 8
    return [document(*uses, *filler[:10]), document(*uses, *filler[10:], source="garden/b.md")]


def test_figures_count_prose_by_source(profile):
    records = [
        document(Block("heading", "温室", 1), "今天打开温室。明天关闭温室★", Block("code", "x = {} # 温室")),
        document("Water the beds. Close the vents at dusk.", source="en/a.md", language="en"),
    ]
    result = profile(records, duplicates=["garden/copy.md", "old/copy.md"])
    garden, english = result["sources"]["garden"], result["sources"]["en"]
    assert (garden["words"], garden["sentences"], garden["mean_sentence_words"]) == (7, 2, 3)
    assert garden["top_words"][0] == ["温室", 3]
    assert garden["top_characters"][:2] == [["室", 3], ["温", 3]]
    assert garden["symbol_share"] == 1 / 16
    assert garden["healthy"] == {"sentence_length": False, "symbol_share": False}
    assert (english["mean_sentence_words"], english["top_words"][0]) == (4, ["the", 2])
    assert [result["sources"][name]["duplicate_share"] for name in ("en", "garden", "old")] == [0, 0.5, 1]
    assert result["corpus"]["languages"] == {"en": 1, "zh": 1}


def test_keywords_leave_out_function_words_masks_and_stop_words(profile):
    records = [document(CHINESE, "温室的电话是[PHONE_MASKED]。"), document(ENGLISH, source="en/a.md", language="en")]
    words = [keyword["word"] for keyword in profile(records)["corpus"]["keywords"]]
    assert words[0] == "温室"
    assert {"the", "应当", "phone", "masked"}.isdisjoint(words)
    stopped = profile(records, stop_words="# 不要的词\n温室\n")["corpus"]["keywords"]
    assert stopped[0]["word"] == words[1]


def test_a_new_word_needs_varied_neighbours(profile, garden):
    [found] = profile(garden)["new_words"]
    assert (found["word"], found["count"]) == ("椰糠砖", 16)


@pytest.mark.filterwarnings("ignore")  # jieba's own source has outdated escapes
def test_jieba_loads_the_dictionary_and_then_cuts_the_word_whole(profile, garden, tmp_path):
    import jieba

    profile(garden)
    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = str(tmp_path)
    with Path("data/profile/new_words.txt").open("rb") as dictionary:
        tokenizer.load_userdict(dictionary)
    assert "椰糠砖" in tokenizer.lcut("仓库里的椰糠砖已经用完", HMM=False)


def test_an_adopted_word_is_a_keyword_and_no_longer_new(profile, garden):
    profile(garden)
    result = profile(garden, user_dict=Path("data/profile/new_words.txt").read_text("utf-8"))
    assert "椰糠砖" not in [new["word"] for new in result["new_words"]]
    assert "椰糠砖" in [keyword["word"] for keyword in result["corpus"]["keywords"]]


def test_shards_add_up_to_the_whole(profile, garden):
    assert profile(garden, shard_bytes=1) == profile(garden)


def test_distributions_add_up_to_their_totals(profile, garden):
    profile([*garden, document(ENGLISH, source="en/a.md", language="en")])
    metrics = json.loads(Path("metrics/profile.json").read_text("utf-8"))
    totals = {name: sum(counts.values()) for name, counts in metrics["distributions"].items()}
    assert totals == {"words": metrics["words"], "length": 3, "sources": 3, "languages": 3}
    assert len(metrics["distributions"]["words"]) == 101


@pytest.mark.parametrize("records", [[], [document(Block("code", "x = 1"))]], ids=["nothing", "no prose"])
def test_a_corpus_without_words_has_an_empty_profile(profile, records):
    result = profile(records)
    assert (result["corpus"]["words"], result["corpus"]["keywords"], result["new_words"]) == (0, [], [])


def test_a_second_run_reuses_the_join_and_keeps_the_tallies(profile, garden, monkeypatch):
    first = profile(garden)
    with monkeypatch.context() as patch:
        patch.setattr(corpus, "describe_corpus", lambda *_: pytest.fail("joined again"))
        assert profile(garden) == first
    monkeypatch.setattr(counting, "count_shard", lambda *_: pytest.fail("counted again"))
    assert profile(garden, duplicates=["garden/copy.md"])["corpus"]["duplicate_share"] == 0.3333
