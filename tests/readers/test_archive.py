import gzip
import tempfile
import zipfile

import pytest
from support.office import epub, par, word, zipped
from support.reading import read

from corpusmill.readers import base

TEXT = "水泵停机以后，应当先关闭出口阀门。"


def refused(found):
    return [(refusal.reason, refusal.member) for refusal in found.refusals]


def test_members_are_read_as_files_in_the_order_of_their_names(tmp_path):
    members = {"b/": "", "b/~$a.docx": "x", "b/a.docx": word(par(TEXT)), "a.zip": zipped({"c.txt": TEXT}), "d.exe": "x"}
    found = read(tmp_path / "a.zip", zipped(members))
    assert ([raw.member for raw in found.documents], found.texts) == (["a.zip/c.txt", "b/a.docx"], [TEXT] * 2)
    assert refused(found) == [("lock_file", "b/~$a.docx"), ("unsupported", "d.exe")]


def test_gbk_names(tmp_path):
    name = "制度\\運行規程.txt".encode("gbk")
    stand_in = "x" * len(name)
    [raw] = read(tmp_path / "a.zip", zipped({stand_in: TEXT}).replace(stand_in.encode(), name)).documents
    assert raw.member == "制度/運行規程.txt"


def test_a_name_is_masked(clean_file):
    records, drops = clean_file("a.zip", zipped({"13912345678.txt": TEXT, "13712345678.exe": "x"}))
    assert (records[0].metadata["member"], drops[0].detail["member"]) == ("[PHONE_MASKED].txt", "[PHONE_MASKED].exe")


def test_nothing_is_left_on_disk_or_written_outside(tmp_path, monkeypatch):
    (scratch := tmp_path / "in" / "scratch").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    found = read(tmp_path / "a.zip", zipped({"../../b.txt": TEXT, str(tmp_path / "c.txt"): TEXT}))
    assert found.texts == [TEXT] * 2
    assert {path.name for path in tmp_path.rglob("*")} == {"a.zip", "in", "scratch"}


@pytest.mark.parametrize(
    ("offset", "bits", "reason"), [(8, 1, "encrypted"), (10, 9, "unsupported"), (16, 1, "damaged")]
)
def test_a_bad_member_costs_itself_alone(tmp_path, offset, bits, reason):
    content = bytearray(zipped({"a.txt": TEXT, "b.txt": TEXT}, zipfile.ZIP_STORED))
    content[content.index(b"PK\x01\x02") + offset] ^= bits  # its flags, its method or its checksum
    found = read(tmp_path / "a.zip", bytes(content))
    assert (found.texts, refused(found)) == ([TEXT], [(reason, "a.txt")])


def test_nesting_is_limited(tmp_path):
    content = zipped({"a.txt": TEXT})
    for _ in range(2):
        content = zipped({"a.zip": content})
    assert read(tmp_path / "a.zip", content).texts == [TEXT]
    assert refused(read(tmp_path / "a.zip", zipped({"a.zip": content}))) == [("too_deep", "a.zip/a.zip/a.zip")]


def test_nested_archives_share_the_limit_on_size(tmp_path):
    inner = zipped({"a.bin": bytes(900_000)})
    found = read(tmp_path / "a.zip", zipped({f"{name}.zip": inner for name in "abc"}), max_unpacked_mb=2)
    assert refused(found)[-1] == ("too_large", "c.zip")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zipped({"a.jsonl": " " * 3_000_000})),
        ("a.zip", zipped({"a.jsonl.gz": gzip.compress(b" " * 3_000_000)})),
        ("a.docx", word("<p/>" * 800_000)),
    ],
    ids=["member", "packed member", "word"],
)
def test_what_unpacks_past_the_limit_is_refused(tmp_path, name, content):
    [refusal] = read(tmp_path / name, content, max_unpacked_mb=2).refusals
    assert (refusal.reason, "max_unpacked_mb" in refusal.message) == ("too_large", True)


@pytest.mark.parametrize("name", ["a.zip", "nested.zip", "a.jsonl.gz", "a.docx", "a.epub", "a.xlsx"])
def test_a_bomb_is_refused_long_before_the_limit_on_size(tmp_path, monkeypatch, name):
    monkeypatch.setattr(base, "_HARMLESS_BYTES", 1_000_000)
    filler = " " * 3_000_000
    content = {
        "a.zip": lambda: zipped({"a.jsonl": filler}),
        "nested.zip": lambda: zipped({f"{number}.zip": zipped({"a.bin": filler[:600_000]}) for number in range(2)}),
        "a.jsonl.gz": lambda: gzip.compress(filler.encode()),
        "a.docx": lambda: word(filler),
        "a.epub": lambda: epub({"a": filler}),
        "a.xlsx": lambda: zipped({"xl/workbook.xml": filler}),
    }[name]()
    refusal = read(tmp_path / name, content).refusals[-1]
    assert (refusal.reason, refusal.message.split()[-1]) == ("too_large", "clean.read.max_ratio")


def test_a_stream_is_judged_by_what_has_been_read_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(base, "_HARMLESS_BYTES", 1_000_000)
    content = gzip.compress(b" " * 50_000_000, 6) + gzip.compress(b" " * 1_000_000, 0)
    assert read(tmp_path / "a.json.gz", content).faults == [("too_large", 0)]
