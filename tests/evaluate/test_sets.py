from collections import Counter
from random import Random

import pytest
from support.training import chat_row, text_row, write_rows

from corpusmill.clean import MaskParams
from corpusmill.evaluate.sets import HeldOut, groups_of, read_questions


def test_a_capped_sample_covers_small_groups_and_mostly_stays(tmp_path):
    def sample(rows):
        return list(HeldOut([write_rows(tmp_path / "rows.jsonl", rows)], 20))

    rows = [*map(text_row, range(500)), text_row(0, "laws"), *map(chat_row, range(3))]
    chosen = sample(rows)
    assert Counter(groups_of(row)["source"] for row in chosen) == {"manuals": 16, "support": 3, "laws": 1}
    assert sample(Random(0).sample(rows, len(rows))) == chosen
    assert sum(row not in chosen for row in sample([*rows, text_row(500)])) <= 1


def test_rows_that_were_trained_on_are_counted(tmp_path):
    same_text, same_document = {"text": text_row(1)["text"]}, text_row(2) | {"text": "another part"}
    pinned = write_rows(tmp_path / "pinned.jsonl", [same_text, same_document, text_row(3), {"text": "new"}])
    training = write_rows(tmp_path / "train.jsonl", [text_row(1), text_row(2), {"text": "no document"}])
    assert HeldOut([pinned], 0).count_in([training]) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_questions_are_read_as_people_save_them_and_masked(tmp_path, encoding):
    text = "# 注释\r\n发票抬头开错了，能重开吗？\r\n\r\n 请回电13812345678好吗？\r\n发票抬头开错了，能重开吗？"
    (path := tmp_path / "questions.txt").write_bytes(text.encode(encoding))
    questions = [question.text for question in read_questions(path, MaskParams())]
    assert questions == ["发票抬头开错了，能重开吗？", "请回电[PHONE_MASKED]好吗？"]
