import io
import json
from random import Random

import pytest
from support.training import SENTENCES, chat_row, text_row, tokenizer_in, write_rows

from corpusmill.core import CorpusmillError, Message
from corpusmill.train import TrainParams
from corpusmill.train.examples import read_examples
from corpusmill.train.fitting import split_text, write_samples
from corpusmill.train.params import steps_of

LONG = "".join(SENTENCES) * 4


@pytest.fixture
def fit(tmp_path):
    def run(rows, **step):
        [step], ledger = steps_of(TrainParams(runs={"x": [{"cutoff_len": 100} | step]}), "x"), io.BytesIO()
        source, target = write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
        counts = write_samples(source, target, step, tokenizer_in(tmp_path), ledger)
        return counts, list(read_examples(target)), [json.loads(line) for line in ledger.getvalue().splitlines()]

    return run


@pytest.mark.parametrize("seed", range(20))
def test_pieces_fit_and_lose_nothing(tmp_path, seed):
    random, tokenizer = Random(seed), tokenizer_in(tmp_path)
    text = "".join(random.choices([*SENTENCES, "\n", "\n\n", "😀", "x" * 90, "𠀀", "e\u0301"], k=60))
    room = random.randint(8, 120)
    pieces = list(split_text(text, room, tokenizer))
    assert max(map(tokenizer.count, pieces)) <= room
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_long_text_is_split_at_sentences(fit):
    counts, samples, ledger = fit([{"text": LONG}, {"text": "短"}], stage="pt")
    assert (counts["rows"], counts["overlong"], counts["split"], ledger) == (2, 1, 1, [])
    assert "".join(sample.text for sample in samples) == LONG + "短"
    assert all(sample.text.endswith(("。", ". ")) for sample in samples[:-1])


def test_a_dropped_row_is_in_the_ledger(fit):
    counts, samples, [row] = fit([text_row(1) | {"text": LONG}, {"text": "短"}], stage="pt", overlong="drop")
    assert (counts["dropped"], len(samples)) == (1, 1)
    assert (row["id"], row["source"], row["reason"]) == ("t1", "manuals/1.md", "overlong")
    assert row["detail"]["tokens"] > row["detail"]["cutoff_len"] == 100


def test_a_conversation_is_split_between_exchanges_and_never_inside_an_answer(fit):
    rows = [chat_row(1, turns=["a", "b", "c", LONG, "e", "f"]), chat_row(2, turns=["g", LONG])]
    counts, samples, ledger = fit(rows, stage="sft")
    assert [[turn.content for turn in sample.turns] for sample in samples] == [["a", "b"], ["e", "f"]]
    assert [(row["id"], row["reason"]) for row in ledger] == [("c1", "overlong_turns"), ("c2", "overlong")]
    assert (counts["overlong"], counts["split"], counts["dropped"]) == (2, 1, 1)


def test_max_samples_draws_from_all_of_the_file(fit):
    counts, samples, _ = fit([{"text": str(number)} for number in range(1000)], stage="pt", max_samples=20)
    numbers = [int(sample.text) for sample in samples]
    assert (counts["rows"], counts["chosen"], numbers) == (1000, 20, sorted(numbers))
    assert numbers[0] < 250 < 750 < numbers[-1]


def test_alpaca_and_sharegpt_give_the_same_sample(fit):
    alpaca = {"instruction": "c", "input": "x", "output": "d", "history": [["a", "b"]], "system": "s"}
    _, (first, second), _ = fit([alpaca, chat_row(1, turns=["a", "b", "c\nx", "d"]) | {"system": "s"}], stage="sft")
    assert first == second
    assert (first.system, len(first.turns)) == ("s", 4)


@pytest.mark.parametrize(
    "line", ["{", "[]", "null", '{"text": " "}', '{"conversations": [{"from": "gpt", "value": "a"}]}']
)
def test_a_bad_row_is_named_by_its_line(tmp_path, line):
    (path := tmp_path / "rows.jsonl").write_bytes(b'\xef\xbb\xbf{"text": "a"}\r\n\r\n' + line.encode())
    with pytest.raises(CorpusmillError, match=r"rows\.jsonl, line 3"):
        list(read_examples(path))


def test_a_model_without_a_chat_template_gets_a_plain_one(tmp_path):
    parts = tokenizer_in(tmp_path, chat_template="").chat_parts("", [Message("user", "q"), Message("assistant", "a")])
    assert parts == ["Human: q<|im_end|>\nAssistant:", "a", "<|im_end|>\n"]
