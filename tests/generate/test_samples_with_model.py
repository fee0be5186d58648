from pathlib import Path

import pytest
from support.generating import chunk, read_lines, run_stage, said, samples, scripted_server, set_params, write_rows

from corpusmill.core import Block
from corpusmill.generate.review.verdicts import Verdict, Verdicts, text_key, transcript

TEXT = "P12 打印机的主机保修12个月，从签收之日算起。硒鼓属于耗材，不在保修范围内。"
PAIR = "Q: P12 打印机的主机保修多久？\nA: 主机保修12个月，从签收之日算起。"
VARIANT = "Q: P12 打印机的主机能保修多长时间？\nA: 自签收之日起，主机保修12个月。"
ENGLISH = "Q: How long is the P12 printer covered?\nA: For 12 months from delivery."


@pytest.fixture
def server(workspace):
    """Its `replies` maps words of a prompt's instructions to the reply."""

    def script(request):
        return next(reply for words, reply in server.replies.items() if words in request["messages"][0]["content"])

    with scripted_server(script) as server:
        server.replies = {"编写问答": PAIR}
        write_rows("data/scored", [chunk("a", [Block("paragraph", TEXT)])])
        yield server


def build(server, **params):
    set_params(llm=server.llm, samples=params)
    return run_stage("samples")


def test_a_good_pair_stays_and_an_invented_one_goes(server):
    server.replies["编写问答"] = f"好的，以下是问答：\n\n{PAIR}\n\n**问**：硒鼓保修多久？\n**答**：硒鼓保修3个月。"
    assert build(server)["removed"] == {"failed_check": 1}
    (sample,) = samples("qa")
    assert (said(sample)[1], sample.metadata["method"]) == ("主机保修12个月，从签收之日算起。", "model")
    assert read_lines("data/ledger/samples/shard.jsonl")[0]["detail"]["problems"][0]["reason"] == "invented_number"
    assert "[SECTION" not in server.requests[0]["prompt"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("主机保修12个月。", "no_pairs"),
        ("Q: 它保修多久？\nA: 保修12个月。", "unclear_question"),
        ("Q: 硒鼓保修多久？\nA: 有待补充。", "placeholder"),
        ("Q: 主机保修多久？\nA: 根据原文，保修12个月。", "retelling"),
    ],
)
def test_a_reply_with_no_good_pair_is_asked_for_twice(server, reply, reason):
    server.replies["编写问答"] = reply
    metrics = build(server)
    assert (metrics["failed_by_reason"], metrics["kinds"]["qa"], len(server.requests)) == ({reason: 1}, 0, 2)


@pytest.mark.parametrize(
    ("reply", "grade", "count"), [("4", 4, 2), ("评分：5分", 5, 2), ("很好", None, 2), ("2", 2, 0)]
)
def test_a_chunk_graded_low_gives_nothing(server, reply, grade, count):
    server.replies["打分"] = reply
    assert build(server, min_model_grade=3)["samples"] == count
    assert all(sample.metadata.get("model_grade") == grade for sample in samples())
    if not count:
        assert read_lines("data/ledger/samples/shard.jsonl")[0]["reason"] == "low_model_grade"
        assert len(server.requests) == 1


@pytest.mark.parametrize("way", ["back_translation", "synonyms", "reshape", "style"])
def test_a_variant_is_labelled_and_tied_to_its_original(server, way):
    server.replies |= {"English": ENGLISH, "一组问答": VARIANT}
    build(server, augment=[way])
    original, variant = samples("qa")
    assert said(variant)[1] == "自签收之日起，主机保修12个月。"
    assert variant.metadata == original.metadata | {"method": way, "original": original.id}
    assert len(server.requests) == (3 if way == "back_translation" else 2)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [(PAIR, "unchanged"), (VARIANT.replace("12个", "18个"), "invented_number"), (ENGLISH, "language")],
)
def test_a_bad_variant_goes(server, reply, reason):
    server.replies["一组问答"] = reply
    assert reason in build(server, augment=["synonyms"])["failed_by_reason"]
    assert len(samples("qa")) == 1


def test_a_pair_that_was_sent_back_gets_a_new_answer(server):
    build(server)
    verdicts = Verdicts()
    verdicts.add([Verdict(text_key("sample", transcript(samples("qa")[0].messages)), "regenerate")])
    verdicts.save()
    server.replies["只输出答案"] = "自签收之日起保修12个月。"
    build(server)
    assert said(*samples("qa")) == ["P12 打印机的主机保修多久？", "自签收之日起保修12个月。"]
    assert len(server.requests) == 2


def test_replies_in_use_are_an_out_from_which_a_rerun_asks_nothing(server):
    build(server)
    assert [row["reply"]["text"] for row in read_lines(*Path("data/replies/samples").glob("*"))] == [PAIR]
    Path(".corpusmill").rename("gone")
    assert build(server)["kinds"]["qa"] == 1
    assert len(server.requests) == 1
