import random

import pytest
from support.reading import read

from corpusmill.filter import FilterParams, filter_documents
from corpusmill.filter.lists import Lists
from corpusmill.readers import UnreadableError
from corpusmill.readers.decoding import decode_text

SIMPLIFIED = "水泵停机以后，应当先关闭第{}号出口阀门，再切断电源。"
TRADITIONAL = "水泵停機以後，應當先關閉第{}號出口閥門，再切斷電源。"
OPENING_BYTES = 1000  # the encoding is judged by these, and only UTF-8 is known in spite of a bad one
TEXTS = [(SIMPLIFIED, "utf-8"), (SIMPLIFIED, "gb18030"), (TRADITIONAL, "big5")]


@pytest.mark.parametrize(("sentence", "encoding"), TEXTS)
@pytest.mark.parametrize("seed", range(6))
def test_a_stray_or_lost_byte_harms_only_its_line(sentence, encoding, seed):
    chance = random.Random(seed)
    lines = [sentence.format(number) for number in range(chance.choice([30, 300]))]
    data = bytearray("\n\n".join(lines).encode(encoding))
    place = chance.randrange(0 if encoding == "utf-8" else OPENING_BYTES, len(data))
    data[place : place + seed % 2] = b"" if seed % 2 else b"\xff"
    assert len(set(lines) - set(decode_text(bytes(data)).split("\n"))) <= 1


@pytest.mark.parametrize(("sentence", "encoding"), TEXTS)
@pytest.mark.parametrize(("name", "head", "row"), [("a.csv", "text\n", "{}\n"), ("a.jsonl", "", '{{"text": "{}"}}\n')])
def test_each_record_that_an_export_cut_inside_a_character_costs_itself(tmp_path, sentence, encoding, name, head, row):
    rows = [row.format(sentence.format(number)).encode(encoding) for number in range(200)]
    stop = "。".encode(encoding)
    rows[25::50] = [damaged.replace(stop, stop[:-1]) for damaged in rows[25::50]]
    found = read(tmp_path / name, head.encode() + b"".join(rows))
    assert found.texts == [sentence.format(number) for number in range(200) if number % 50 != 25]
    assert found.faults == [("bad_bytes", number + 1 + bool(head)) for number in range(25, 200, 50)]


@pytest.mark.parametrize(("sentence", "encoding"), TEXTS[1:])
def test_a_file_misread_for_a_bad_byte_in_its_opening_goes_to_the_ledger(clean_file, sentence, encoding):
    content = "\n\n".join(sentence.format(number) for number in range(30)).encode(encoding)
    records, _ = clean_file("a.txt", content[:40] + b"\xff" + content[40:])
    assert [drop.reason for drop in filter_documents(records, FilterParams(), Lists()).drops] == ["garbled"]


def test_big5_as_windows_writes_it():
    text = "倉庫裏的水泵停機以後，應當先關閉出口閥門，再切斷電源。"
    assert decode_text(text.encode("cp950")) == text


@pytest.mark.parametrize("seed", range(5))
def test_noise_is_no_text(seed):
    with pytest.raises(UnreadableError, match="save it as UTF-8"):
        decode_text(random.Random(seed).randbytes(5000))


@pytest.mark.parametrize("seed", range(5))
def test_short_utf8_with_odd_characters_is_never_taken_for_another_encoding(seed):
    chance = random.Random(seed)
    for _ in range(40):
        text = "{}电话139{}1234{}5678".format(chance.choice(["", "a"]), *chance.choices("\u200b\xad\x07²①Ａ ", k=2))
        assert decode_text(text.encode()) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("请查收附件，谢谢！", "gbk"),
        ("設備已經重啟。", "big5"),
        ("It’s the “spare” pump.", "gbk"),
        ("Price £5", "cp1252"),
        ("Stop the pump.", "utf-16-le"),
        (SIMPLIFIED, "utf-32"),
    ],
)
def test_a_few_words(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(("sentence", "encoding"), [*TEXTS, ("Müller’s café, Größe {}", "cp1252")])
@pytest.mark.parametrize(("before", "after"), [(3, 0), (1000, 0), (1000, 300), (80_000, 9000)])
def test_one_line_among_much_ascii(tmp_path, sentence, encoding, before, after):
    text = "The pump runs.\n" * before + sentence + "\nThe pump stops." * after
    [raw] = read(tmp_path / "a.txt", text.encode(encoding)).documents
    assert raw.markup.split("\n")[before] == sentence
