import bz2
import gzip
import json
import lzma
import random

import pytest
import zstandard
from support.reading import json_lines, read

from corpusmill.readers import json_cursor

TEXTS = [f"第{number}台水泵在夜间停机，值班员到场后复位了热继电器。" for number in range(3)]
RECORDS = [{"text": text} for text in TEXTS]
LINES = json_lines(*RECORDS)
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard.compress}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "A.NDJSON"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\n" + LINES.replace("\n", "\r\n\r\n"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "".join(json.dumps(record, indent=1) + "\n" for record in RECORDS),
        json.dumps({"code": 0, "data": {"items": RECORDS}}),
        json.dumps(dict(zip("abc", RECORDS, strict=True))),
        *(LINES.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "gb18030")),
    ],
    ids=range(10),
)
def test_layouts_and_encodings(tmp_path, name, content):
    found = read(tmp_path / name, content)
    assert (found.texts, found.faults) == (TEXTS, [])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b'{"text": "cut', "invalid_json"),
        (b'{"text": "a\xffb"}', "bad_bytes"),
        (b"[" * 100_000, "too_deep"),
        (b"12", "no_text"),
        (b'{"text": "%s"}' % (b"x" * 2_100_000), "too_large"),
    ],
    ids=range(5),
)
def test_a_bad_line_costs_itself_alone(tmp_path, bad, reason):
    found = read(tmp_path / "a.jsonl", b"%s%s\n%s" % (LINES.encode(), bad, LINES.encode()), max_document_mb=1)
    assert (found.texts, found.faults) == (TEXTS * 2, [(reason, 4)])


@pytest.mark.parametrize(("indent", "line"), [(None, 1), (2, 5)])
def test_a_bad_item_costs_itself_alone(tmp_path, indent, line):
    content = json.dumps(RECORDS, ensure_ascii=False, indent=indent).replace("第1台", '第"1"台')
    found = read(tmp_path / "a.json", content)
    assert (found.texts, found.faults) == (TEXTS[::2], [("invalid_json", line)])


def test_an_array_that_is_cut_short_keeps_its_start(tmp_path):
    found = read(tmp_path / "a.json", json.dumps(RECORDS)[:-1])
    assert (found.texts, found.faults) == (TEXTS, [("truncated", 1)])


@pytest.mark.parametrize("seed", range(10))
def test_the_buffer_may_end_anywhere(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(json_cursor, "BUFFER_BYTES", chance.randint(1, 40))
    values = [True, None, -1.5e-7, "😀\\\n]", [{}], 10**20]
    records = [{"text": "泵" * chance.randint(1, 30), "value": chance.choice(values)} for _ in range(50)]
    found = read(tmp_path / "a.json", json.dumps(records, indent=chance.choice([None, 1])))
    assert [{"text": raw.markup} | raw.fields for raw in found.documents] == records
    assert not found.refusals


def test_fields_are_json_values(tmp_path):
    [raw] = read(tmp_path / "a.jsonl", '{"text": "甲\t乙", "score": NaN}').documents
    assert (raw.markup, raw.fields) == ("甲\t乙", {"score": None})


def test_a_record_with_unknown_text_is_no_wrapper(tmp_path):
    found = read(tmp_path / "a.jsonl", json_lines({"article": "长文" * 200, "comments": RECORDS}))
    assert (found.texts, found.faults) == ([], [("no_text", 1)])


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_in_several_parts(tmp_path, suffix):
    assert read(tmp_path / f"a.jsonl.{suffix}", PACKERS[suffix](LINES.encode()) * 2).texts == TEXTS * 2


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_truncated_download_keeps_its_start(tmp_path, suffix):
    pack = PACKERS[suffix]
    found = read(tmp_path / f"a.jsonl.{suffix}", pack(LINES.encode() * 300) + pack(LINES.encode())[:-25])
    assert len(found.documents) > 850
    assert found.faults == [("truncated", 0)]


def test_unpacked_size_is_limited(tmp_path):
    [refusal] = read(tmp_path / "a.json.gz", gzip.compress(b" " * 5_000_000), max_unpacked_mb=2).refusals
    assert refusal.reason == "too_large"
    assert "max_unpacked_mb" in refusal.message


WRAPPERS = {
    "nested": lambda records: {"code": 10**20, "data": {"tags": ["a"], "items": records, "more": {}}, "total": 1.5},
    "two lists": lambda records: {"train": records[:1], "empty": [], "test": records[1:]},
    "by id": lambda records: {f"k{number}": record for number, record in enumerate(records)},
    "by id, nested": lambda records: {"data": {f"k{number}": record for number, record in enumerate(records)}},
}


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_wrapper_is_never_held_whole(tmp_path, wrap):
    records = [{"text": f"{number} " + "pump " * 2000} for number in range(400)]
    found = read(tmp_path / "a.json", json.dumps(wrap(records)), max_file_mb=2)
    assert ([raw.markup for raw in found.documents], found.faults) == ([record["text"] for record in records], [])


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        *(wrap(RECORDS) for wrap in WRAPPERS.values()),
        {"id": 7, "text": TEXTS[0], "comments": RECORDS, "author": {"team": "泵房"}},
        {"messages": [{"role": "user", "content": text} for text in TEXTS]},
        {"question": TEXTS[0], "answer": TEXTS[1]},
        {"article": "长文" * 200, "comments": RECORDS},
    ],
    ids=range(8),
)
def test_an_object_gives_the_same_when_it_is_walked(tmp_path, monkeypatch, value, indent):
    def result():
        found = read(tmp_path / "a.json", json.dumps(value, indent=indent))
        return found.texts, [(raw.key, raw.fields) for raw in found.documents], found.faults

    at_once = result()
    for size in (1, 7, 50):
        monkeypatch.setattr(json_cursor, "BUFFER_BYTES", size)
        assert result() == at_once


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(("bad", "reason"), [(b'"', "invalid_json"), (b"\xff", "bad_bytes")])
def test_a_bad_record_in_a_wrapper_costs_itself_alone(tmp_path, indent, bad, reason):
    content = json.dumps({"total": 3, "data": RECORDS}, ensure_ascii=False, indent=indent).encode()
    found = read(tmp_path / "a.json", content.replace(b"1", bad))
    assert (found.texts, [refusal.reason for refusal in found.refusals]) == (TEXTS[::2], [reason])


def test_a_wrapper_that_is_cut_anywhere_keeps_its_start_and_says_so(tmp_path):
    content = json.dumps({"data": {"items": RECORDS}}, ensure_ascii=False)
    for end in range(1, len(content)):
        found = read(tmp_path / "a.json", content[:end])
        assert (found.texts, len(found.refusals)) == (TEXTS[: content[:end].count("}")], 1)
